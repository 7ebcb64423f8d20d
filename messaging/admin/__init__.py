from messaging.admin import access, actions, records

__all__ = ["access", "actions", "records"]
