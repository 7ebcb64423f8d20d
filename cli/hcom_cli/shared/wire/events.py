from typing import Any, TypedDict

from hcom_cli.shared.wire import Time


class EventJSON(TypedDict):
    id: int
    timestamp: Time
    type: str
    instance: str
    data: dict[str, Any]


class SubscriptionJSON(TypedDict):
    id: str
    agent: str
    filters: dict[str, list[str]]
    once: bool
