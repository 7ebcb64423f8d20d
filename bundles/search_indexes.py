from messaging.lib.search_index import Index

BUNDLES = Index("search_bundles", "bundles_bundle", "event_id", ("title", "description"))
FILE_NAMES = Index("search_file_names", "bundles_bundlefile", "id", ("path",))
CHANGE_NAMES = Index("search_change_names", "bundles_bundlechange", "id", ("path",))
CONTENTS = Index("search_contents", "bundles_contentwords", "id", ("words",))

OF_BUNDLES = (BUNDLES, FILE_NAMES, CHANGE_NAMES, CONTENTS)
