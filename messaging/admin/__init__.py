from messaging.admin import access, actions, approvals, projects, records

__all__ = ["access", "actions", "approvals", "projects", "records"]
