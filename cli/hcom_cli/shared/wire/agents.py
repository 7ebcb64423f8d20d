from typing import TypedDict

from hcom_cli.shared.wire import Time


class AgentJSON(TypedDict):
    name: str
    address: str
    base_name: str
    tag: str | None
    device: str
    parent_name: str | None
    status: str
    status_context: str
    status_detail: str
    status_age_seconds: int
    unread_count: int
    tool: str
    directory: str
    session_id: str | None
    wakeable: bool
    muted: bool
    created_at: Time


class ServerJSON(TypedDict):
    version: str
    database: str
    device: str
    agent: str | None
    last_event_id: int
