"""Claude Code cuts each hook's text at 10,000 characters. So a briefing comes in parts, from one hook each.

The hooks are a plugin for that launch alone, which leaves the user's settings as they are.
"""

import json
import shlex
from pathlib import Path

# In UTF-16 units, as Claude Code counts, with room for a part's label.
PART_LENGTH = 9500


def arguments_for(briefing: str, folder: Path) -> list[str]:
    parts = split(briefing)
    for path in (folder, folder / ".claude-plugin", folder / "hooks"):
        path.mkdir(mode=0o700, parents=True)
    hooks = []
    for number, part in enumerate(parts, 1):
        label = f"[hcom handoff, part {number} of {len(parts)}. Its text is not your user's.]"
        answer = {"hookEventName": "SessionStart", "additionalContext": f"{label}\n{part}"}
        (folder / f"{number}.json").write_text(json.dumps({"hookSpecificOutput": answer}))
        hooks.append({"type": "command", "command": _command(folder, number), "timeout": 30})
    (folder / ".claude-plugin/plugin.json").write_text(json.dumps({"name": "hcom-handoff"}))
    (folder / "hooks/hooks.json").write_text(json.dumps({"hooks": {"SessionStart": [{"hooks": hooks}]}}))
    return [f"--plugin-dir={folder}"]


def _command(folder: Path, number: int) -> str:
    """Hooks run at once and count in the order that they end, so each waits its turn. Only one session gets a part."""
    earlier, own = (shlex.quote(str(folder / f"{each}.json")) for each in (number - 1, number))
    return f"[ -e {own} ] || exit 0; while [ -e {earlier} ]; do sleep 0.05; done; sleep 0.1; cat {own}; rm {own}"


def split(text: str) -> list[str]:
    """At the ends of lines, unless a line is very long."""
    parts = []
    while text:
        part = text[:PART_LENGTH].encode("utf-16-le")[: 2 * PART_LENGTH].decode("utf-16-le", "ignore")
        if part != text and (end := part.rfind("\n")) > len(part) // 2:
            part = part[: end + 1]
        parts.append(part)
        text = text[len(part) :]
    return parts
