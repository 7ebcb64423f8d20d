"""Claude Code: ~/.claude/projects/<folder>/<session id>.jsonl, one record for each message block."""

from collections.abc import Iterator
from pathlib import Path

from hcom_cli.tools.claude import transcript_queue as queue
from hcom_cli.tools.claude.transcript_calls import calls, results, subagent_edits
from hcom_cli.tools.claude.transcript_prompts import (
    INTERRUPTED,
    content_of,
    is_command,
    is_from_user,
    is_prompt,
    tagged,
    typed,
    unwrapped,
)
from hcom_cli.tools.claude.transcript_rewinds import follow_branch
from hcom_cli.transcripts.entries import Entry, Record, State, mapping, mappings, step, string, text_of
from hcom_cli.transcripts.lines import Line


def recognises(record: Record) -> bool:
    is_message = record.get("type") in ("user", "assistant") and "message" in record
    return is_message or ("sessionId" in record and "type" in record)


def ends_turn(record: Record) -> bool:
    text = text_of(content_of(record))
    return record.get("type") == "user" and not record.get("isSidechain") and text.startswith(INTERRUPTED)


def subagent_files(path: Path, state: State) -> list[Path]:
    beside = [path.with_name(name) for name in state.get("subagents", ())]
    return [*beside, *sorted(path.with_suffix("").glob("subagents/**/agent-*.jsonl"))]


def read(record: Record, line: Line, state: State) -> Iterator[Entry]:
    if record.get("isSidechain") or record.get("type") == "progress":
        yield from subagent_edits(record, line, state)
    if record.get("isSidechain"):
        return
    record_id = string(record.get("uuid")) or line.id
    yield from follow_branch(record, line, state)
    match record.get("type"):
        case "user":
            yield from _user(record, record_id, line, state)
        case "assistant":
            yield from _assistant(record, record_id, line, state)
        case "attachment":
            yield from _attachment(record, record_id, state)
        case "queue-operation":
            yield from queue.operate(record, line.id, state)
        case "system" if record.get("subtype") == "local_command":
            _slash_command(record, record_id, string(record.get("content")), state)
    if "exchange" in state:
        for command in state.pop("local_commands", ()):
            yield command | {"exchange": state["exchange"], "key": command["exchange"], "kind": "words"}


def _user(record: Record, record_id: str, line: Line, state: State) -> Iterator[Entry]:
    content = content_of(record)
    text = typed(content)
    if any(block.get("type") == "tool_result" for block in mappings(content)):
        yield from _after_calls(record, record_id, line, state)
    elif is_command(text) or text.startswith("<local-command-stdout>"):
        _slash_command(record, record_id, text, state)
    elif text.startswith("<bash-"):
        yield from _shell(record, record_id, text, state)
    elif record.get("isCompactSummary"):
        yield step(state.setdefault("exchange", record_id), record_id, "summary", record, text)
    elif is_prompt(record):
        yield from _open_exchange(_prompt(record, record_id, text, is_from_user(record, text)), state)
    elif text.startswith(INTERRUPTED) and state.keys() & {"exchange", "command"}:
        if "command" in state:
            yield from _open_exchange(state.pop("command"), state)
        yield step(state["exchange"], record_id, "aborted", record)
    elif text.startswith("Stop hook feedback") and "exchange" in state:
        yield step(state["exchange"], record_id, "context", record, text)


def _after_calls(record: Record, record_id: str, line: Line, state: State) -> Iterator[Entry]:
    """The results, and what the user wrote beside them on allowing a call."""
    if "exchange" not in state:
        return
    yield from results(record, record_id, line, state)
    # Some versions keep all sessions' subagents in the project's folder.
    subagent = string(mapping(record.get("toolUseResult")).get("agentId"))
    if subagent.isalnum() and len(subagent) < 64 and line.path.with_name(name := f"agent-{subagent}.jsonl").is_file():
        state["subagents"] = sorted({*state.get("subagents", ()), name})
    text = typed(content_of(record))
    if text.startswith(INTERRUPTED):
        yield step(state["exchange"], record_id, "aborted", record)
    elif text and not record.get("isMeta") and is_from_user(record, text):
        yield step(state["exchange"], record_id, "words", record, text)


def _slash_command(record: Record, record_id: str, text: str, state: State) -> None:
    """A command, or its output. It is an exchange only if the model goes on to answer it: /review is, /model is not."""
    _close_command(state)
    if is_command(text):
        words = f"{tagged(text, 'command-name')} {tagged(text, 'command-args')}".strip()
        state["command"] = step(record_id, "prompt", "prompt", record, words)


def _close_command(state: State) -> None:
    """The model did not answer it, but what follows its name, as in `/compact keep the API`, is the user's."""
    if " " in (command := state.pop("command", {})).get("text", ""):
        state["local_commands"] = [*state.get("local_commands", ()), command]


def _shell(record: Record, record_id: str, text: str, state: State) -> Iterator[Entry]:
    """A `!command`, or its output."""
    if text.startswith("<bash-input>"):
        state["shell"] = record_id
        entry = step(state.setdefault("exchange", record_id), record_id, "words", record)
        yield entry | {"command": tagged(text, "bash-input")}
    elif key := state.pop("shell", None):
        output = "\n".join(filter(None, (tagged(text, tag) for tag in ("bash-stdout", "bash-stderr"))))
        yield step(state["exchange"], key, "words", record) | {"output": output}


def _prompt(record: Record, record_id: str, text: str, by_user: bool) -> Entry:
    entry = step(record_id, "prompt", "prompt", record, unwrapped(text) or "[attachment]")
    return entry if by_user else entry | {"by_user": False}


def _open_exchange(prompt: Entry, state: State) -> Iterator[Entry]:
    yield from queue.arrived(prompt.get("text", ""), state)
    _close_command(state)
    state["exchange"] = prompt["exchange"]
    yield prompt


def _assistant(record: Record, record_id: str, line: Line, state: State) -> Iterator[Entry]:
    # Claude Code writes "No response requested." under this model's name.
    is_filler = mapping(record.get("message")).get("model") == "<synthetic>" and not record.get("isApiErrorMessage")
    if is_filler and text_of(content_of(record)).startswith("No response requested"):
        return
    if "command" in state:
        yield from _open_exchange(state.pop("command"), state)
    exchange = state.setdefault("exchange", record_id)
    if (text := text_of(content_of(record))).strip():
        yield step(
            exchange, record_id, "error" if is_filler or record.get("isApiErrorMessage") else "text", record, text
        )
    yield from calls(record, record_id, line, state)


def _attachment(record: Record, record_id: str, state: State) -> Iterator[Entry]:
    attachment = mapping(record.get("attachment"))
    if attachment.get("type") == "queued_command" and (text := typed(attachment.get("prompt"))):
        by_user = attachment.get("commandMode", "prompt") == "prompt" and is_from_user(attachment, text)
        if by_user:  # Typed while the model was working.
            yield from _open_exchange(_prompt(record, record_id, text, by_user), state)
        elif "exchange" in state:
            yield from queue.arrived(text, state)
            yield step(state["exchange"], record_id, "context", record, unwrapped(text))
    elif attachment.get("type") == "hook_additional_context" and "exchange" in state:
        yield step(state["exchange"], record_id, "context", record, text_of(attachment.get("content")))
