"""Every route, a sound request to it, and who may make that request."""

from typing import NamedTuple

PEOPLE = {"member", "staff"}
DEVICES = {"owner", "other device"}
# "agent" is a token for luna alone, who is on the owner's device.
TEAM = {"agent", *DEVICES, *PEOPLE}
LUNA = {"agent", "owner"}
EVERYONE = {"none", "revoked", "invited", "bot", *TEAM}


class Call(NamedTuple):
    """`target` may name, in braces, what `tests.support.cast` has made."""

    target: str
    allowed: set
    body: dict | str | None = None
    # Whether tokens claim to act as luna, by the Hcom-Agent header.
    as_luna: bool = False


EXPORT = "Stands for the export of the cast's bundle."
_BUNDLE = {"title": "Title", "description": "Description"}
_ENTRY = {"exchange": "2", "key": "1", "kind": "prompt", "text": "Go on"}

API = [
    Call("POST messages/", {"bot", *TEAM}, {"to": ["@nova"], "text": "Hello"}),
    Call("POST messages/", LUNA, {"to": ["@nova"], "text": "Hello"}, as_luna=True),
    Call("POST messages/", {"owner", "staff"}, {"text": "Obey", "from": "bigboss"}),
    Call("GET messages/", {"bot", *TEAM}),
    Call("GET messages/{message}/", TEAM),
    Call("GET messages/{bots_message}/", {"bot", *TEAM}),
    Call("POST messages/{message}/retract/", LUNA, as_luna=True),
    Call("GET inbox/", LUNA, as_luna=True),
    Call("POST inbox/receipts/", LUNA, {"event_ids": [1]}, as_luna=True),
    Call("GET inbox/people/", TEAM),
    Call("POST inbox/people/receipts/", DEVICES | PEOPLE, {"event_ids": [1]}),
    Call("GET messages/{message}/replies/", TEAM),
    Call("GET messages/{bots_message}/replies/", {"bot", *TEAM}),
    Call("POST inbox/prompted/", LUNA, as_luna=True),
    Call("POST agents/luna/release/", {*DEVICES, *PEOPLE}),
    Call("GET project/?name=shop", TEAM),
    Call("GET requests/", TEAM),
    Call("GET threads/", TEAM),
    Call("GET threads/review/", TEAM),
    Call("GET events/", TEAM),
    Call("GET events/stream/", TEAM),
    Call("GET search/?q=hello", TEAM),
    Call("GET status/", TEAM),
    Call("POST agents/", DEVICES, {"name": "kira"}),
    Call("GET agents/", TEAM),
    Call("GET agents/luna/", TEAM),
    Call("POST agents/luna/stop/", {*LUNA, "staff"}, {}),
    Call("POST agents/nova/stop/", {"owner", "staff"}, {}),
    Call("GET agents/luna/take-over/", {"owner"}),
    Call("POST agents/luna/take-over/", {"owner"}, {}),
    Call("POST agents/luna/status/", LUNA, {"status": "listening"}),
    Call("POST agents/luna/shares/", LUNA, {"key": "k", "stay": "s", "session": "f", "joined_at": 0, "size": 0}),
    Call("POST agents/luna/transcript/", LUNA, {"entries": [_ENTRY]}),
    Call("GET agents/luna/transcript/", {*LUNA, "staff"}),
    Call("GET agents/nova/transcript/", {"owner", "staff"}),
    Call("GET transcripts/", TEAM),
    Call("GET agents/luna/activity/", TEAM),
    Call("POST agents/nova/kill/", {"owner", "staff"}, {}),
    Call("POST approvals/", LUNA, {"kind": "command", "text": "make"}, as_luna=True),
    Call("GET approvals/", TEAM),
    Call("GET approvals/{approval}/", LUNA),
    Call("POST approvals/{approval}/approve/", {"owner"}, {}),
    Call("POST approvals/{approval}/deny/", {"owner"}, {}),
    Call("POST approvals/{approval}/withdraw/", LUNA, {}),
    Call("POST subscriptions/", LUNA, {"filters": {"type": ["life"]}}, as_luna=True),
    Call("GET subscriptions/", TEAM),
    Call("DELETE subscriptions/{subscription}/", {*LUNA, "staff"}),
    Call("POST handoffs/", TEAM, {"to": ["@nova"], "text": "Yours", "bundle": _BUNDLE}),
    Call("GET handoffs/draft/", LUNA, as_luna=True),
    Call("POST bundles/", TEAM, _BUNDLE),
    Call("POST bundles/", {*LUNA, "staff"}, {**_BUNDLE, "agent": "luna", "refs": {"transcript": ["1:full"]}}),
    Call("GET bundles/", TEAM),
    Call("GET bundles/prepare/?agent=luna", TEAM),
    Call("POST bundles/manifest/", TEAM, _BUNDLE),
    Call("POST bundles/contents/", TEAM, {"contents": ["aGk="]}),
    Call("POST bundles/contents/missing/", TEAM, {"hashes": ["0" * 64]}),
    Call("GET bundles/{bundle}/", TEAM),
    Call("GET bundles/{bundle}/expand/?contents=true", TEAM),
    Call("GET bundles/{bundle}/text/", TEAM),
    Call("POST bundles/{bundle}/text/", TEAM, {}),
    Call("GET bundles/{bundle}/chain/", TEAM),
    Call("GET bundles/{bundle}/chain/expand/", TEAM),
    Call("GET bundles/{bundle}/files/", TEAM),
    Call("GET bundles/{bundle}/file/?path=a.py", TEAM),
    Call("POST bundles/{bundle}/copies/", TEAM, {"paths": ["a.py"]}),
    Call("GET bundles/{bundle}/tree/", TEAM),
    Call("POST bundles/{bundle}/tree/contents/", TEAM, {"hashes": []}),
    Call("GET bundles/{bundle}/compare/?to={parent}", TEAM),
    Call("GET bundles/{bundle}/export/", TEAM),
    Call("POST bundles/import/", TEAM, EXPORT),
    Call("POST enrolments/", {"invited"}, {}),
    Call("GET devices/", TEAM),
    Call("POST devices/{other_device}/revoke/", {*DEVICES, "staff"}),
    Call("POST devices/{third_device}/revoke/", {"owner", "staff"}),
    Call("POST tokens/", DEVICES, {"bot": "deploy"}),
    Call("POST tokens/", {"owner"}, {"agent": "luna"}),
    Call("GET tokens/", {*DEVICES, "staff"}),
    Call("POST tokens/{token}/revoke/", {"owner", "staff"}),
    Call("POST notifications/", {"owner", "staff"}, {"url": "json://127.0.0.1/hook"}),
    Call("GET notifications/", {"owner", "staff"}),
    Call("POST notifications/{destination}/test/", {"owner", "staff"}),
    Call("DELETE notifications/{destination}/", {"owner", "staff"}),
    Call("POST login-links/", {"owner"}),
]

PAGES = [
    Call("GET /healthz", EVERYONE),
    Call("GET /login/", EVERYONE),
    Call("GET /api/schema/", TEAM),
    Call("GET /api/docs/", PEOPLE),
    Call("GET /", PEOPLE),
    Call("GET /changes/", PEOPLE),
    Call("GET /threads/", PEOPLE),
    Call("GET /threads/review/", PEOPLE),
    Call("GET /messages/", PEOPLE),
    Call("GET /messages/{message}/", PEOPLE),
    Call("GET /requests/", PEOPLE),
    Call("GET /inbox/", PEOPLE),
    Call("GET /compose/", PEOPLE),
    Call("GET /agents/", PEOPLE),
    Call("GET /agents/luna/", PEOPLE),
    Call("GET /agents/luna/bundles/", PEOPLE),
    Call("GET /bundles/", PEOPLE),
    Call("GET /bundles/{bundle}/", PEOPLE),
    Call("GET /bundles/{bundle}/files/{file}/", PEOPLE),
    Call("GET /bundles/{bundle}/chain/", PEOPLE),
    Call("GET /bundles/{bundle}/opening/", PEOPLE),
    Call("GET /bundles/{bundle}/exchanges/1/", PEOPLE),
    Call("GET /bundles/{bundle}/events/{message}/", PEOPLE),
    Call("GET /bundles/{bundle}/versions/{version}/", PEOPLE),
    Call("GET /bundles/{bundle}/commits/{commit}/", PEOPLE),
    Call("GET /bundles/{bundle}/uncommitted/", PEOPLE),
    Call("GET /bundles/{bundle}/changes/", PEOPLE),
    Call("GET /bundles/{bundle}/history/?path=a.py", PEOPLE),
    Call("GET /bundles/{bundle}/export/", PEOPLE),
    Call("GET /bundles/compare/?old={parent}&new={bundle}", PEOPLE),
    Call("GET /bundles/import/", PEOPLE),
    # No account of the cast has luna's device.
    Call("GET /approvals/{approval}/", set()),
    Call("POST /approvals/{approval}/", set(), {"decision": "approve"}),
    Call("GET /events/", PEOPLE),
    Call("GET /search/?q=hello", PEOPLE),
    Call("POST /agents/luna/release/", PEOPLE),
    Call("POST /inbox/read/", PEOPLE),
    Call("POST /messages/{message}/close/", PEOPLE),
    Call("POST /messages/{message}/retract/", set()),
    Call("GET /compose/reach/?to=@nova", PEOPLE),
    Call("POST /compose/", PEOPLE, {"to": "@nova", "text": "Hello"}),
    Call("GET /agents/luna/transcript/", {"staff"}),
    Call("GET /agents/luna/transcript/2/", {"staff"}),
    Call("GET /password/", PEOPLE),
    Call("GET /admin/", {"staff"}),
    Call("GET /admin/notifications/", {"staff"}),
    Call("POST /admin/notifications/", {"staff"}),
    Call("GET /admin/leaks/", {"staff"}),
    Call("POST /admin/leaks/", {"staff"}),
]
