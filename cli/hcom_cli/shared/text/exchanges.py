from collections.abc import Iterator, Mapping
from typing import Any

from hcom_cli.shared.text.terminal import indented, safe_line

_MARGIN = "    "


def exchange_text(exchange: Mapping[str, Any], heading: str = "") -> str:
    """Shows as much as the exchange holds; the server has cut it to its level of detail."""
    lines = [
        heading or f"#{exchange['position']}",
        f"  User: {indented(exchange['user'], _MARGIN)}",
        f"  Action: {indented(exchange['action'], _MARGIN)}",
    ]
    if exchange["tools"]:
        lines.append(f"  Tools: {', '.join(map(_tool_label, exchange['tools']))}")
    if exchange["detail"] == "detailed":
        lines += _details(exchange)
    return "\n".join(lines)


def _tool_label(tool: Mapping[str, Any]) -> str:
    file = tool.get("file", "").rpartition("/")[2]
    return safe_line(f"{tool['name']}({file})" if file else tool["name"])


def _block(title: str, *texts: str) -> str:
    return "\n".join([f"  {safe_line(title)}", *(_MARGIN + indented(text, _MARGIN) for text in texts if text)])


def _details(exchange: Mapping[str, Any]) -> Iterator[str]:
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
