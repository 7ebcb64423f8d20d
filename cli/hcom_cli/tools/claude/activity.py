"""What a Claude Code process says of itself in an undocumented file: that it is idle, busy, or waiting at a dialog."""

import json

from hcom_cli.tools.adapter import folder_from


def since(activity: str, host: int) -> float:
    """When that activity began. 0 during another, and if the file cannot be read."""
    try:
        session = json.loads((folder_from("CLAUDE_CONFIG_DIR", ".claude") / "sessions" / f"{host}.json").read_bytes())
        return float(session["statusUpdatedAt"]) / 1000 if session["status"] == activity else 0
    except (OSError, ValueError, LookupError, TypeError):
        return 0
