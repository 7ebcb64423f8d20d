from typing import TypedDict

from hcom_cli.shared.wire import Time


class DeviceJSON(TypedDict):
    id: str
    name: str
    is_owner: bool
    # Who may answer its approvals in the browser.
    account: str | None
    created_at: Time
    revoked_at: Time | None


class TokenJSON(TypedDict):
    id: int
    device: str
    agent: str | None
    bot: str | None
    label: str
    # Whether it is the one that this request came with.
    is_current: bool
    created_at: Time
    revoked_at: Time | None


class NewTokenJSON(TokenJSON):
    token: str


class LoginLinkJSON(TypedDict):
    url: str
    expires_in_seconds: int
