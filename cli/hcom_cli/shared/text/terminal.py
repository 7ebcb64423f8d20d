"""Showing other people's text so that it cannot drive a terminal or pass for ours."""

import json
import re
from datetime import UTC, datetime
from typing import Any

_COLOUR = re.compile(r"\x1b\[[0-9;:]*m")
# Control codes, line separators and the marks that reverse the order of text. Tab and newline are harmless.
_HARMFUL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NOT_PLAIN = re.compile(r"[^\t\n -~]")
# Python calls these printable. They are fillers, joiners and selectors, which draw nothing.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def _escape(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def safe_text(text: str) -> str:
    """Drops colours, reads a carriage return as a new line, and spells out every other control code."""
    if not _HARMFUL.search(text):
        return text
    return _HARMFUL.sub(_escape, _COLOUR.sub("", text).replace("\r\n", "\n").replace("\r", "\n"))


def safe_line(text: str, width: int | None = None) -> str:
    line = " ".join(safe_text(text).split())
    return line if width is None or len(line) <= width else f"{line[: width - 3]}..."


def exact_text(text: str) -> str:
    """For what a person approves. Nothing is dropped, and each character that could not be seen is spelled out."""
    return _NOT_PLAIN.sub(lambda found: found[0] if _is_evident(found[0]) else _escape(found), text)


def _is_evident(character: str) -> bool:
    return character.isprintable() and not _BLANK.match(character)


def exact_line(text: str) -> str:
    return exact_text(text).replace("\n", "\\n")


def indented(text: str, margin: str) -> str:
    """The text with a margin before each line but the first."""
    return safe_text(text).rstrip("\n").replace("\n", f"\n{margin}")


def json_text(value: Any, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _HARMFUL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def date_text(timestamp: str | datetime) -> str:
    return f"{_as_datetime(timestamp):%Y-%m-%d}"


def duration_text(seconds: float) -> str:
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= length:
            return f"{int(seconds // length)}{unit}"
    return f"{max(0, int(seconds))}s"


def age_text(timestamp: str | datetime) -> str:
    """How long ago: 5s, 10m, 3h, 2d."""
    return duration_text(seconds_since(timestamp))


def seconds_since(timestamp: str | datetime) -> float:
    return (datetime.now(UTC) - _as_datetime(timestamp)).total_seconds()


def _as_datetime(timestamp: str | datetime) -> datetime:
    return datetime.fromisoformat(timestamp) if isinstance(timestamp, str) else timestamp
