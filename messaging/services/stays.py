"""Which parts of a session's file a client may upload. It asks before it sends, so the rest never leaves its machine.

The client measures the file first, and asks second. If the stay still lasts, all that it measured was written during
the stay, and no clock has a say.
"""

import re
import secrets
from datetime import datetime

from django.utils import timezone

from hcom_cli.shared.wire.agents import ShareJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.models import Agent
from messaging.models.stays import ServerIdentity, Share

# The server's id, the time of the start in milliseconds, and a random part.
_STAY = re.compile(r"([0-9a-f]{16})\.([0-9a-f]{11})[0-9a-f]{5}")


def server_identity() -> ServerIdentity:
    if (identity := ServerIdentity.objects.first()) is None:
        with writing():
            identity = ServerIdentity.objects.first() or ServerIdentity.objects.create(id=secrets.token_hex(8))
    return identity


def note_restore() -> None:
    with writing():
        ServerIdentity.objects.update(restored_at=timezone.now())


def new_stay() -> str:
    return f"{server_identity().id}.{_milliseconds(timezone.now()):011x}{secrets.randbits(20):05x}"


def check_lost_stay(agent: Agent, stay: str) -> None:
    """Only a stay that began after the restored backup was made can be taken up, and not once it has been ended."""
    identity, began = server_identity(), _start_of(stay)
    is_lost = (
        identity.restored_at is not None
        and stay.startswith(f"{identity.id}.")
        and _start_of(agent.stay) < began < _milliseconds(identity.restored_at)
        and not (agent.stopped_at and agent.stopped_at > identity.restored_at)
    )
    if not is_lost:
        check_stay(agent, stay)


def _start_of(stay: str) -> int:
    return int(found[2], 16) if (found := _STAY.fullmatch(stay)) else 0


def _milliseconds(when: datetime) -> int:
    return int(when.timestamp() * 1000)


def check_stay(agent: Agent, stay: str) -> None:
    """A session that names its stay cannot act for a later one under the same name."""
    if stay and not agent.is_in_stay(stay):
        raise Refused("agent_stopped", f"That stay of {agent.name} has ended.", status=409)


def check_may_upload(caller: Caller, agent: Agent) -> None:
    if caller.user or not caller.controls(agent):
        raise Refused("forbidden", f"This credential cannot write the transcript of {agent}.", status=403)


def share_session(
    caller: Caller,
    agent: Agent,
    *,
    key: str,
    stay: str,
    session: str,
    joined_at: int,
    size: int,
    with_past: bool = True,
    stay_outlasted: bool = False,
) -> ShareJSON:
    """Record how far a session has come, and answer with the byte ranges that may be uploaded."""
    check_may_upload(caller, agent)
    with writing():
        agent.refresh_from_db()
        shares = list(Share.objects.filter(session=session, agent__device=agent.device_id).order_by("pk"))
        if (share := Share.objects.filter(agent=agent, key=key).first()) is None:
            # Only a first joining gives the session's past: any later one would give what it did while it was away.
            start = 0 if with_past and not shares else joined_at
            share = Share.objects.create(agent=agent, key=key, session=session, start=start, end=start)
        lasts = agent.is_in_stay(stay)
        if (lasts or stay_outlasted) and size > share.end:
            share.end = size
            share.save(update_fields=["end"])
    earlier = [one for one in shares if one.pk < share.pk]
    # Under a new name, a session brings along what it shared under the others.
    is_new_name = all(one.agent_id != agent.pk for one in earlier)
    ranges = [[one.start, one.end] for one in [*(earlier if is_new_name else []), share]]
    return {"stay_lasts": lasts, "ranges": ranges}
