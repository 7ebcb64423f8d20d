"""What a session's file says that no hook does: a failed request, and a compression."""

import mmap
import re
from pathlib import Path

from hcom_cli.tools.gemini.transcript import api_error
from hcom_cli.transcripts.entries import seconds_of
from hcom_cli.transcripts.session_file import last_records

RATE_LIMIT = re.compile(r"\b429\b|RESOURCE_EXHAUSTED|quota|rate.?limit|exhausted your", re.IGNORECASE)
SUMMARY_MARK = b"<state_snapshot>"


def failure_since(transcript: str, since: float) -> str:
    for record in last_records(transcript):
        if (error := api_error(record)) and seconds_of(record) >= since:
            return "rate limit" if RATE_LIMIT.search(error) else error.partition("\n")[0].removesuffix("]")
    return ""


def lacks_last_answer(transcript: str) -> bool:
    """The hook at a turn's end cannot tell this: it gives all of the turn's text, even if the last request failed."""
    speakers = (record["type"] for record in last_records(transcript) if record.get("type") in ("user", "gemini"))
    return next(speakers, None) == "user"


def place_of_last_summary(transcript: str) -> int:
    """Where in the file the latest compression's summary is, or -1."""
    try:
        with Path(transcript).open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return content.rfind(SUMMARY_MARK)
    except (OSError, ValueError):  # It is missing, or empty.
        return -1
