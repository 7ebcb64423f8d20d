"""Which parts of a session's file a client may upload. It asks before it sends, so the rest never leaves its machine.

The client measures the file first, and asks second. If the stay still lasts, all that it measured was written during
the stay, and no clock has a say.
"""

import secrets

from hcom_cli.shared.wire.agents import ShareJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.models import Agent
from messaging.models.stays import ServerIdentity, Share


def server_id() -> str:
    if (identity := ServerIdentity.objects.first()) is None:
        with writing():
            identity = ServerIdentity.objects.first() or ServerIdentity.objects.create(id=secrets.token_hex(8))
    return identity.id


def new_stay() -> str:
    return f"{server_id()}.{secrets.token_hex(8)}"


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
