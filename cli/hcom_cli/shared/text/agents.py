from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hcom_cli.shared.text.terminal import duration_text, safe_line

if TYPE_CHECKING:
    from hcom_cli.shared.wire.agents import AgentJSON

_STATUS_ICONS = {"active": "▶", "listening": "◉", "blocked": "■", "inactive": "○", "stopped": "×", "people": "☺"}


def status_icon(status: str) -> str:
    """A newer server may have a status that this release does not know."""
    return _STATUS_ICONS.get(status, "?")


def agents_text(agents: Sequence[AgentJSON], *, verbose: bool = False) -> str:
    if not agents:
        return "No agents. `hcom start` starts one."
    names = [f"{one['address']} +{one['unread_count']}" if one["unread_count"] else one["address"] for one in agents]
    width = max(map(len, names))
    lines = []
    for name, agent in zip(names, agents, strict=True):
        facts = [f"{agent['status']} {duration_text(agent['status_age_seconds'])}", agent["tool"]]
        facts += ["muted" if agent["muted"] else "", agent["directory"] if verbose else ""]
        if agent["status"] in ("active", "blocked") and agent["status_detail"]:
            facts.append(safe_line(agent["status_detail"], 60))
        lines.append(f"{status_icon(agent['status'])} {name:<{width}}  {safe_line(', '.join(filter(None, facts)))}")
    return "\n".join(lines)
