from bundles.admin import actions, records

__all__ = ["actions", "records"]
