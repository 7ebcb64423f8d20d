"""Tells a session, once, that its work was taken over. It is off the bus by then, so no mail could reach it."""

from __future__ import annotations

import time

from hcom_cli.sessions.files import file_for, read_all
from hcom_cli.shared import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hcom_cli.hooks.event import Event

FOLDER = "farewells"
# For a session that is resumed later. The tools delete their own files at about this age.
KEPT_SECONDS = 30 * 86400


def leave_for(session_id: str, agent: str, successor: str) -> None:
    for file, farewell in read_all(FOLDER).items():
        if time.time() - farewell["left_at"] > KEPT_SECONDS:
            state.remove(file)
    state.write_json(file_for(FOLDER, session_id), {"agent": agent, "successor": successor, "left_at": time.time()})


def agent_of(session_id: str) -> str | None:
    """The agent that the session was, if it has not gone on since."""
    return state.read_json(file_for(FOLDER, session_id)).get("agent")


def show(event: Event) -> None:
    """Not at the end of a turn, where text would make the turn go on, nor to a subagent."""
    file = file_for(FOLDER, event.session_id)
    if event.moment not in ("prompt", "after_tool") or not (farewell := state.read_json(file)):
        return
    if event.tool.can_show(event) and not event.text("agent_id"):
        from hcom_cli.shared.text.notices import HCOM_SPEAKS

        news = f"another session has taken over this work, as @{farewell['successor']}"
        event.show(
            f"{HCOM_SPEAKS}: {news}. You are no longer {farewell['agent']} on hcom, and its mail and requests are not "
            "yours. Do no more of that work, unless your user asks for it."
        )
        event.display(f"hcom: {news}. This session has left the bus.")
        event.answer()
        state.remove(file)
