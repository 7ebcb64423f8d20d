"""All that is particular to one coding tool is in its folder here. A new tool is a new folder, and a name below."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hcom_cli.tools.adapter import Adapter

NAMES = ("claude", "codex", "gemini")


def adapter_for(name: str) -> Adapter:
    found: Adapter = import_module(f"hcom_cli.tools.{name}.adapter").ADAPTER
    return found


def adapters() -> list[Adapter]:
    return [adapter_for(name) for name in NAMES]


def innermost_first() -> list[Adapter]:
    """A tool that runs in another's shell inherits its variables, so a command may see those of both."""
    return sorted(adapters(), key=lambda tool: tool.precedence, reverse=True)


def any_title() -> str:
    """For a sentence: "A, B or C"."""
    *others, last = (tool.title for tool in adapters())
    return f"{', '.join(others)} or {last}"
