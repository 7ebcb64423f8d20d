from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from hcom_cli.shared.text.terminal import indented, safe_line

if TYPE_CHECKING:
    from hcom_cli.shared.wire.transcripts import ExchangeJSON, TodoJSON, ToolJSON

_MARGIN = "    "


def exchange_text(exchange: ExchangeJSON, heading: str = "") -> str:
    """Shows as much as the exchange holds; the server has cut it to its level of detail."""
    heading = heading or f"#{exchange['position']}"
    lines = [f"{heading} (undone: the user rewound this turn)" if exchange.get("undone") else heading]
    lines += [f"  {label}: {indented(text, _MARGIN)}" for label, text in said_to_agent(exchange)]
    lines.append(f"  Action: {indented(exchange['action'], _MARGIN)}")
    if exchange["tools"]:
        lines.append(f"  Tools: {', '.join(map(_tool_label, exchange['tools']))}")
    lines += _notes(exchange)
    if exchange["detail"] == "detailed":
        lines += _details(exchange)
    return "\n".join(lines)


def said_to_agent(exchange: ExchangeJSON) -> Iterator[tuple[str, str]]:
    """The prompt and the user's other words, each with a label that says whose it is."""
    if "mail" in exchange:
        yield "Mail", exchange["mail"]
    elif "notice" in exchange:
        yield "Notice", exchange["notice"]
    elif exchange["user"] or "words" not in exchange:
        yield "User", exchange["user"]
    for words in exchange.get("words", ()):
        yield f"User ({safe_line(words['about'])})" if "about" in words else "User", words["text"]


def todos_text(todos: Iterable[TodoJSON]) -> str:
    return "\n".join(safe_line(f"[{todo['status'].replace('_', ' ') or 'changed'}] {todo['text']}") for todo in todos)


def unread_text(unread: Iterable[str]) -> str:
    return safe_line(", ".join(f"{what} ({count})" for what, count in Counter(unread).items()))


def _notes(exchange: ExchangeJSON) -> Iterator[str]:
    for plan in exchange.get("plans", ()):
        yield _block(f"Plan ({plan['status']}):", plan["text"])
    tasks: list[TodoJSON] = [
        {"text": f"#{task['id']} {task['text']}", "status": task["status"]} for task in exchange.get("tasks", ())
    ]
    if todos := [*exchange.get("todos", ()), *tasks]:
        yield _block("Todos:", todos_text(todos))
    if "summary" in exchange:
        yield _block("Summary, by the model:", exchange["summary"])
    for question in exchange.get("questions", ()):
        yield _block("Asked, with no answer:", question)
    if "unread" in exchange:
        yield f"  Could not be read: {unread_text(exchange['unread'])}"


def _tool_label(tool: ToolJSON) -> str:
    file = tool.get("file", "").rpartition("/")[2]
    return safe_line(f"{tool['name']}({file})" if file else tool["name"])


def _block(title: str, *texts: str) -> str:
    return "\n".join([f"  {safe_line(title)}", *(_MARGIN + indented(text, _MARGIN) for text in texts if text)])


def _details(exchange: ExchangeJSON) -> Iterator[str]:
    for tool in exchange["tools"]:
        failure = " (failed)" if tool["is_error"] else ""
        if tool["is_error"] and "exit_code" in tool:
            failure = f" (failed, exit code {tool['exit_code']})"
        command = f"$ {tool['command']}" if "command" in tool else ""
        title = f"Call: {tool['name']} {tool.get('file', '')}{failure}"
        yield _block(title, command, tool.get("input", ""), tool.get("output", ""))
    for edit in exchange.get("edits", ()):
        yield _block(f"Diff: {edit['file']}", edit["diff"])
    for text in exchange.get("injected", ()):
        yield _block("Injected:", text)
    for error in exchange.get("errors", ()):
        if not error["tool"]:
            yield _block("Error:", error["content"])
