from messaging.admin import access, actions, approvals, records

__all__ = ["access", "actions", "approvals", "records"]
