from typing import TypedDict

from hcom_cli.shared.wire import Time


class AgentJSON(TypedDict):
    name: str
    address: str
    base_name: str
    tag: str | None
    device: str
    parent_name: str | None
    is_worker: bool
    spawned_by: str | None
    status: str
    status_context: str
    status_detail: str
    status_age_seconds: int
    unread_count: int
    # How much of the unread mail the brake has paused.
    paused_count: int
    project: str | None
    tool: str
    directory: str
    branch: str
    session_id: str | None
    # The id of its latest time on the bus: the server's id, a dot, and a part that is new at each start.
    stay: str | None
    wakeable: bool
    muted: bool
    created_at: Time


class ShareJSON(TypedDict):
    stay_lasts: bool
    # The bytes of the session's file that may be uploaded, each as a start and an end. The last is this share's.
    ranges: list[list[int]]


class ServerJSON(TypedDict):
    version: str
    server_id: str
    # When a backup was last restored. If this changes, ids and uploads from before may be gone.
    restored_at: Time | None
    database: str
    device: str
    agent: str | None
    last_event_id: int
