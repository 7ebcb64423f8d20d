"""All that is particular to one coding tool is in its folder here."""

NAMES = ("claude", "codex", "gemini")
