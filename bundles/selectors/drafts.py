"""`bundle prepare`: an agent's recent work, as a bundle to trim."""

import posixpath
import shlex
from collections.abc import Iterable
from pathlib import PurePosixPath

from django.db.models import QuerySet

from bundles import limits
from bundles.refs import Span, spans_of
from hcom_cli.shared.text.exchanges import said_to_agent
from hcom_cli.shared.text.terminal import indented
from hcom_cli.shared.wire.drafts import DraftRefsJSON, PreparedJSON
from hcom_cli.shared.wire.transcripts import ExchangeJSON
from messaging.callers import Caller, address
from messaging.lib.errors import Refused
from messaging.models import Agent, Delivery, Event, EventType
from messaging.selectors.agents import find_agent
from messaging.selectors.events import event_rows, present_events
from messaging.selectors.transcripts import present_exchanges

_TITLE, _DESCRIPTION = "Bundle Title Here", "detailed description text here"
_NOTE = "Write title and description, trim refs, then run `hcom bundle create --bundle-file FILE`. Only refs go in."


def prepare(
    caller: Caller, *, agent_name: str | None = None, last_transcript: int, last_events: int, directory: str = ""
) -> PreparedJSON:
    """An agent's recent context. Paths under `directory` are written relative to it."""
    agent = find_agent(caller, agent_name) if agent_name else caller.agent
    if agent is None:
        raise Refused("no_agent", "There is no agent to prepare a bundle for.", "Pass --for AGENT, or --name NAME.")
    may_read = caller.controls(agent)
    exchanges = present_exchanges(
        list(agent.exchanges.order_by("-position")[: last_transcript * may_read])[::-1], "normal"
    )
    events = {
        category: present_events(event_rows(Event.objects.filter(pk__in=ids).order_by("id")), caller.device_id)
        for category, ids in recent_events(agent, 0, last_events).items()
    }
    edited = [path for exchange in exchanges for path in exchange["files"]]
    edited += [event["data"]["detail"] for event in events["file_operations"]]
    span = Span(exchanges[0]["position"], exchanges[-1]["position"]) if exchanges else None
    refs: DraftRefsJSON = {
        "events": event_refs(event["id"] for some in events.values() for event in some),
        "files": relative_paths(edited, agent, directory)[-limits.FILES :],
        "transcript": [f"{span}:normal"] if span else [],
    }
    name = address(agent.name, agent.device_id, caller.device_id)
    text = "\n\n".join(map(_exchange_preview, exchanges)) if may_read else "(readable only on its own device)"
    return {
        "title": _TITLE,
        "description": _DESCRIPTION,
        "refs": refs,
        "agent": name,
        "transcript": {"text": text, "range": str(span) if span else None},
        "events": events,
        "files": refs["files"],
        "template_command": _create_command(caller, refs, name if agent != caller.agent else None),
        "note": _NOTE,
    }


def recent_events(agent: Agent, after: int, most: int) -> dict[str, list[int]]:
    def latest(events: QuerySet[Event]) -> list[int]:
        return list(events.filter(pk__gt=after).order_by("-id").values_list("id", flat=True)[:most])

    own = Event.objects.filter(actor=agent.name, agent=agent)
    received = Delivery.objects.filter(agent=agent, message__gt=after).order_by("-message")
    return {
        "messages_to": list(received.values_list("message", flat=True)[:most]),
        "messages_from": latest(own.filter(type=EventType.MESSAGE)),
        "file_operations": latest(Event.objects.filter(agent=agent, is_edit=True)),
        "lifecycle": latest(own.filter(type=EventType.LIFE)),
    }


def event_refs(ids: Iterable[int]) -> list[str]:
    return [str(span) for span in spans_of(ids)]


def relative_paths(edited: Iterable[str], agent: Agent, directory: str) -> list[str]:
    paths = (PurePosixPath(posixpath.normpath(posixpath.join(agent.directory, path))) for path in dict.fromkeys(edited))
    shown = (
        str(path.relative_to(directory) if directory and path.is_relative_to(directory) else path) for path in paths
    )
    return list(dict.fromkeys(f"./{path}" if path.startswith(("-", "~")) else path for path in shown))


def _exchange_preview(exchange: ExchangeJSON) -> str:
    when = exchange["timestamp"][:16].replace("T", " ")
    heading = f"#{exchange['position']} | {when}{' | undone' if exchange.get('undone') else ''}"
    said = [*said_to_agent(exchange), ("Action", exchange["action"])]
    return "\n".join([heading, *(f"{label}: {indented(text, '  ')}" for label, text in said)])


def _create_command(caller: Caller, refs: DraftRefsJSON, other_agent: str | None) -> str:
    identity = f" --name {shlex.quote(caller.agent.name)}" if caller.agent and not caller.agent.stopped_at else ""
    if caller.agent and not identity:
        other_agent = other_agent or caller.agent.name
    # A value that names one existing file is not split at its commas.
    files = [",".join(path for path in refs["files"] if "," not in path), *(p for p in refs["files"] if "," in p)]
    flags = [("--for", other_agent if refs["transcript"] else None), ("--transcript", ",".join(refs["transcript"]))]
    flags += [("--events", ",".join(refs["events"])), *(("--files", value) for value in files)]
    lines = [f'hcom bundle create "{_TITLE}"{identity}', f'--description "{_DESCRIPTION}"']
    return " \\\n  ".join([*lines, *(f"{flag} {shlex.quote(value)}" for flag, value in flags if value)])
