"""How a thread's last turn ended, by its session file. An API error fires no hook."""

from functools import lru_cache
from pathlib import Path

from hcom_cli.tools.codex.transcript import ends_turn
from hcom_cli.transcripts.entries import Record, mapping, seconds_of, string
from hcom_cli.transcripts.session_file import last_records


def failure_since(rollout: str, since: float) -> str:
    end = _last_end(rollout)
    error = mapping(mapping(end.get("payload")).get("error"))
    if not error or seconds_of(end) < since:
        return ""
    # A word, or an object whose one key is the word.
    kind = error.get("codex_error_info")
    statuses = [mapping(details).get("http_status_code") for details in mapping(kind).values()]
    if 429 in statuses or kind in ("usage_limit_exceeded", "rate_limit_exceeded"):
        return "rate limit"
    return string(error.get("message")) or "API error"


def reads_its_queue(rollout: str) -> bool:
    """Not before its first prompt, nor from Esc until its user has started another turn, even after a resume."""
    try:
        return bool(rollout) and not _was_interrupted(rollout, Path(rollout).stat().st_size)
    except OSError:
        return False


@lru_cache(maxsize=1)
def _was_interrupted(rollout: str, size: int) -> bool:
    """`size` is for the cache: the watcher asks several times a second."""
    return mapping(_last_end(rollout).get("payload")).get("type") == "turn_aborted"


def _last_end(rollout: str) -> Record:
    return next(filter(ends_turn, last_records(rollout)), {})
