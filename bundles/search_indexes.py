from messaging.lib.search_index import Index

BUNDLES = Index("search_bundles", "bundles_bundle", "event_id", ("title", "description"))
