"""Taking over an agent's work, which needs nothing from that agent.

All that can be refused comes first, in `prepare_take_over`, which stops nobody and changes no checkout.
"""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from hcom_cli import tools
from hcom_cli.bundles.api import Bundles
from hcom_cli.bundles.tree.lineage import tree_of
from hcom_cli.bundles.tree.merging import WORKTREE_HINT
from hcom_cli.bundles.views import applied_text, attention_text
from hcom_cli.client import Client, agent_path
from hcom_cli.errors import CliError
from hcom_cli.sessions import bindings, farewells, leaving
from hcom_cli.sessions.briefing import Briefing, briefing_from
from hcom_cli.sessions.record import locked
from hcom_cli.sessions.stays import stay_of
from hcom_cli.shared.text.agents import successor_of
from hcom_cli.shared.text.terminal import age_text, safe_line, safe_text
from hcom_cli.shared.text.trees import first_of
from hcom_cli.transcripts.bindings import bind_transcript, close_transcripts
from hcom_cli.transcripts.past_sessions import FoundSession, newest_session
from hcom_cli.transcripts.upload import upload_transcripts

if TYPE_CHECKING:
    from hcom_cli.shared.wire.agents import AgentJSON


class TakenOver(NamedTuple):
    # The successor, as `Client.start` gives it.
    agent: AgentJSON
    # The briefing's notice has all that the user is to be told.
    briefing: Briefing


@dataclass
class TakeOver:
    """A handoff that has been made, and that is known to apply in the successor's folder."""

    here: Bundles
    old: AgentJSON
    bundle_id: str
    needs_apply: bool
    notes: list[str]

    def carry_out(self, name: str | None = None, **fields: Any) -> TakenOver:
        """In place of `Client.start`, with the same arguments. If this raises, nobody was stopped."""
        agent = self._replace({"name": name, **fields})
        self.here.client.agent = agent["name"]
        outcome = self._apply() if self.needs_apply else ""
        heading = f"hcom: @{agent['name']} takes over from @{self.old['name']}, with the handoff {self.bundle_id}."
        try:
            text = briefing_from(self.here, self.bundle_id).text
        except CliError:
            text = f"Read the handoff with `hcom bundle cat {self.bundle_id}`. Its text is its author's."
        tree = outcome or "There is nothing to apply: go on in this folder."
        text = f"You take over from {self.old['name']}, who has been stopped. {tree}\n\n{text}"
        return TakenOver(agent, Briefing(text, safe_text("\n".join(filter(None, [*self.notes, heading, outcome])))))

    def _replace(self, successor: dict[str, Any]) -> AgentJSON:
        client, name, stay = self.here.client, self.old["name"], self.old["stay"] or ""
        # The old session's hooks wait for this lock, so none reads the mail of a successor that has the same name.
        with locked(name) as record:
            upload_transcripts(client, name)
            body = {"stay": stay, "bundle": self.bundle_id, "successor": successor}
            agent: AgentJSON = client.post(agent_path(name, "take-over/"), body)
            session_id = self.old["session_id"] or ""
            if bindings.agent_of(session_id) == name:
                farewells.leave_for(session_id, name, agent["name"])
            if record and record.stay == stay:
                leaving.leave(record)
        leaving.leave_stay(name, stay)
        return agent

    def _apply(self) -> str:
        """The old agent has been stopped by now, so a failure is for the successor to hear of."""
        try:
            applied = self.here.apply(self.bundle_id)
        except (CliError, OSError) as error:
            return f"Its working tree is not here yet: run `hcom bundle apply {self.bundle_id}`. {error}"
        return f"{applied_text(applied)}\n{attention_text(applied)}".strip()


def prepare_take_over(client: Client, name: str | None, folder: str | Path | None = None) -> TakeOver:
    """`folder` is where the successor will work. With no name, the newest session of that checkout is taken."""
    here = Bundles(client, folder)
    leaving.end_dead_sessions()
    if name is not None:
        return _prepare(here, _agent_to_take(client, name), [])
    if not (session := newest_session(here.checkout.root)):
        raise CliError(
            f"No session of {tools.any_title()} has worked in {here.checkout.root}.",
            "Run this in the checkout of that session, or name an agent with --take-over.",
        )
    notes = [_session_text(session)]
    if joined := _agent_of(client, session):
        return _prepare(here, _agent_to_take(client, joined), notes)
    facts = {"tool": session.tool, "directory": os.fsencode(session.facts.directory).decode(errors="replace")}
    stand_in: AgentJSON = client.post("agents/", facts)
    try:
        # Closed at once, so that nothing which the session writes from now on is uploaded.
        for path in (*session.facts.earlier, session.path):
            bind_transcript(stand_in["name"], stay_of(stand_in), session.tool, str(path), joined_at=0)
        close_transcripts(stand_in["name"])
        client.post(agent_path(stand_in["name"], "status/"), {"status": "inactive"})
        return _prepare(here, stand_in, notes, session.facts.started_at)
    finally:
        with suppress(CliError):
            client.stop(stand_in["name"], "it stood for a session that had not joined")


def _agent_to_take(client: Client, name: str) -> AgentJSON:
    """If an earlier take-over ended in a launch that failed, its successor has the mail, and is taken in turn."""
    agent: AgentJSON = client.get(agent_path(name, "take-over/"))
    if not (successor := successor_of(agent["status"], agent["status_context"], agent["status_detail"])):
        return agent
    upload_transcripts(client, successor)
    if client.find_agent(successor)["status"] == "stopped" and not any(client.transcript(successor, limit=1)):
        return _agent_to_take(client, successor)
    hint = f"To go on from there, use `--take-over {successor}`."
    raise CliError(f"{agent['name']} has been taken over already, by {successor}.", hint, code="taken_over")


def _agent_of(client: Client, session: FoundSession) -> str | None:
    """The agent whose latest session this is, on this server."""
    if name := bindings.agent_of(session.facts.id) or farewells.agent_of(session.facts.id):
        try:
            agent = client.find_agent(name)
        except CliError as error:
            if error.code == "unknown_agent":
                return None
            raise
        if agent["session_id"] == session.facts.id:
            return name
    return None


def _session_text(session: FoundSession) -> str:
    title, age = tools.adapter_for(session.tool).title, age_text(datetime.fromtimestamp(session.written_at, UTC))
    text = f"Taking the session {safe_line(session.facts.id)} of {title}, last used {age} ago"
    return f"{text}: {safe_line(session.first_prompt[:1000], 100)}" if session.first_prompt else f"{text}."


def _prepare(here: Bundles, old: AgentJSON, notes: list[str], started_at: datetime | None = None) -> TakeOver:
    there = Bundles(here.client, old["directory"] or here.checkout.directory)
    made = there.hand_off(agent=old["name"], started_at=started_at)
    bundle_id = made["bundle_id"]
    needs_apply = there.checkout.root != here.checkout.root and tree_of(here.client, bundle_id) is not None
    if needs_apply:
        _check_apply(here, bundle_id, old)
    return TakeOver(here, old, bundle_id, needs_apply, [*notes, *(f"Warning: {one}" for one in made["warnings"])])


def _check_apply(here: Bundles, bundle_id: str, old: AgentJSON) -> None:
    way_out = (
        f"{old['name']} was not taken over. This also works in {old['directory']}, "
        f"or in the folder that `hcom bundle apply {bundle_id} --worktree DIR` makes."
    )
    try:
        conflicts = here.apply(bundle_id, dry_run=True).conflicts
    except CliError as error:
        hint = error.hint.removesuffix(WORKTREE_HINT).strip()
        raise CliError(error.detail, f"{hint}\n{way_out}".strip(), code=error.code) from None
    if conflicts:
        detail = f"Nothing was changed: the work of {old['name']} conflicts with yours, in {first_of(conflicts)}."
        raise CliError(detail, way_out, code="conflicts")
