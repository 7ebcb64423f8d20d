from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hcom_cli.shared.text.notices import MAIL_WAITS
from hcom_cli.shared.text.terminal import duration_text, safe_line

if TYPE_CHECKING:
    from hcom_cli.shared.wire.agents import AgentJSON

_STATUS_ICONS = {
    "active": "▶",
    "listening": "◉",
    "blocked": "■",
    "failed": "!",
    "inactive": "○",
    "stopped": "×",
    "people": "☺",
    "external": "◇",
}
_DETAIL_WIDTH, _FOLDER_WIDTH = 100, 40
# The status context of an agent that was taken over, and how its detail starts. Both last until its name is used again.
TAKEN_OVER, TAKEN_OVER_BY = "taken over", "taken over by "


def successor_of(status: str, context: str, detail: str) -> str | None:
    return detail.removeprefix(TAKEN_OVER_BY) if (status, context) == ("stopped", TAKEN_OVER) else None


def status_icon(status: str) -> str:
    """A newer server may have a status that this release does not know."""
    return _STATUS_ICONS.get(status, "?")


def agents_text(agents: Sequence[AgentJSON], *, verbose: bool = False) -> str:
    if not agents:
        return "No agents. `hcom start` starts one."
    names = [f"{one['address']} +{one['unread_count']}" if one["unread_count"] else one["address"] for one in agents]
    width = max(map(len, names))
    lines: dict[str | None, list[str]] = {project: [] for project, _ in agents_by_project(agents)}
    for name, agent in zip(names, agents, strict=True):
        facts = [_doing_text(agent, verbose), agent["tool"], place_text(agent, whole=verbose), waking_text(agent)]
        facts.append(paused_text(agent))
        facts.append("muted" if agent["muted"] else "")
        lines[agent.get("project")].append(
            f"{status_icon(agent['status'])} {name:<{width}}  {safe_line(', '.join(filter(None, facts)))}"
        )
    if len(lines) > 1:
        for project, group in lines.items():
            group.insert(0, f"Project {safe_line(project)}:" if project else "No project:")
    return "\n".join(line for group in lines.values() for line in group)


def agents_by_project(agents: Sequence[AgentJSON]) -> list[tuple[str | None, list[AgentJSON]]]:
    """By the projects' names, and those with none last. An older server knows no projects."""
    groups: dict[str | None, list[AgentJSON]] = {}
    for agent in agents:
        groups.setdefault(agent.get("project"), []).append(agent)
    return sorted(groups.items(), key=lambda group: (not group[0], group[0]))


def paused_text(agent: AgentJSON) -> str:
    count = agent.get("paused_count")
    return f"{count} paused in a loop (`hcom release {agent['address']}`)" if count else ""


def _doing_text(agent: AgentJSON, whole: bool) -> str:
    doing = agent["status"]
    if detail := detail_text(agent):
        doing += f": {safe_line(detail, None if whole else _DETAIL_WIDTH)}"
    return f"{doing} ({duration_text(agent['status_age_seconds'])})"


def detail_text(agent: AgentJSON) -> str:
    """What it is doing or asking, or why it failed or stopped. With no detail, the tool that it runs says something."""
    context = agent["status_context"]
    if context == MAIL_WAITS:
        return "interrupted, so the mail of that turn waits for the next"
    return agent["status_detail"] or (context.removeprefix("tool:") if context.startswith("tool:") else "")


def place_text(agent: AgentJSON, *, whole: bool = False) -> str:
    folder = agent["directory"]
    if len(folder) > _FOLDER_WIDTH and not whole:
        folder = f"...{folder[3 - _FOLDER_WIDTH :]}"
    # An older server does not know the branch.
    return f"{folder} on {branch}".lstrip() if (branch := agent.get("branch")) else folder


def waking_text(agent: AgentJSON) -> str:
    """Nothing is said of a stopped agent, nor of a busy one that has no trouble ahead."""
    if agent["status"] == "stopped":
        return ""
    if agent["status"] == "inactive" or not agent["wakeable"]:
        return "mail cannot wake it"
    return "mail wakes it" if agent["status"] in ("listening", "failed") else ""
