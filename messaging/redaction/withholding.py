"""Keeping a redacted text out when a client sends it again. The store holds only its fingerprints."""

import hashlib
import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from messaging.lib.statements import Prepared
from messaging.models import Fingerprint
from messaging.redaction.forms import Span, bare, occurrences, spans_in_original, with_marks
from messaging.redaction.leak import Leak
from messaging.selectors.messages import REDACTION_MARK

# Hashing at every position would be too slow. A search for the outline picks the few positions that are worth it.
_TO_OUTLINE = bytes(b"0123"[byte % 4] for byte in range(256))
_OUTLINE_LENGTH = 8
_RANGE = re.compile(r"[\d-]+(:[a-z]+)?")
# Keys whose values are ids, times, or one of a few fixed words.
_STRUCTURE = {
    "key",
    "exchange",
    "bundle_id",
    "extends",
    "timestamp",
    "type",
    "kind",
    "status",
    "author_kind",
    "git_status",
    "omitted",
    "head",
    "commit_id",
    "parents",
    "blob",
    "mode",
}
_TEXT_FORMS = (Fingerprint.Form.EXACT, Fingerprint.Form.BARE)


def remember_leak(leak: Leak, agent_id: int | None = None) -> None:
    """Call inside `writing()`. With an agent, the text is withheld from its transcript alone."""
    for form, data in zip(_TEXT_FORMS, (leak.exact, leak.bare), strict=True):
        outline = data[_outline_offset(len(data)) :][:_OUTLINE_LENGTH].translate(_TO_OUTLINE).decode()
        facts = {"form": form, "length": len(data), "outline": outline, "agent_id": agent_id}
        if not any(one.digest == _digest(one.salt, data) for one in Fingerprint.objects.filter(**facts)):
            salt = secrets.token_hex(16)
            Fingerprint.objects.create(**facts, salt=salt, digest=_digest(salt, data))


def remember_files(hashes: Iterable[str]) -> None:
    """Call inside `writing()`, with the SHA-256 of each file or diff."""
    new = set(hashes)
    digests = [_file_digest(sha256) for sha256 in new - withheld_files(new)]
    Fingerprint.objects.bulk_create(Fingerprint(form=Fingerprint.Form.FILE, digest=digest) for digest in digests)


def forget(fingerprint: Fingerprint) -> None:
    Fingerprint.objects.filter(pk=fingerprint.pk).delete()


def withheld_files(hashes: Iterable[str]) -> set[str]:
    """Those of these hashes whose file or diff a moderator has redacted."""
    by_digest = {_file_digest(sha256): sha256 for sha256 in hashes}
    known = Fingerprint.objects.filter(digest__in=by_digest).values_list("digest", flat=True)
    return {by_digest[digest] for digest in known}


def withhold(value: Any, agent_id: int | None = None) -> Any:
    """A string, or lists and dicts that hold some, with a mark in place of each text that has been redacted.

    Give `agent_id` for that agent's transcript or status.
    """
    fingerprints = _fingerprints(agent_id)
    return map_strings(value, lambda text: _redact(text, fingerprints)[0]) if fingerprints else value


def withhold_and_count(text: str) -> tuple[str, int]:
    fingerprints = _fingerprints(None)
    return _redact(text, fingerprints) if fingerprints else (text, 0)


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """A copy in which each string is changed, but for keys and the values that code must still understand."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    if isinstance(value, dict):
        return {key: item if _is_structure(key, item) else map_strings(item, change) for key, item in value.items()}
    return value


def _is_structure(key: str, value: Any) -> bool:
    if key in ("events", "transcript"):
        # A bundle's refs, which are ranges of numbers.
        return isinstance(value, list) and all(isinstance(item, str) and _RANGE.fullmatch(item) for item in value)
    if key == "detail":
        return value in ("normal", "detailed")
    return key in _STRUCTURE


@Prepared
def _text_fingerprints(agent_id: Any) -> QuerySet[Fingerprint, Any]:
    rows = Fingerprint.objects.filter(Q(agent=None) | Q(agent=agent_id), form__in=[form.value for form in _TEXT_FORMS])
    return rows.values_list("form", "outline", "length", "salt", "digest")


def _fingerprints(agent_id: int | None) -> list[Sequence[Any]]:
    return _text_fingerprints.rows(agent_id or 0)


def _redact(text: str, fingerprints: list[Sequence[Any]]) -> tuple[str, int]:
    data = text.encode()
    spans = spans_in_original(data, list(_matches(bare(data), Fingerprint.Form.BARE, fingerprints)))
    spans += _matches(data, Fingerprint.Form.EXACT, fingerprints)
    return with_marks(data, spans, REDACTION_MARK) if spans else (text, 0)


def _matches(data: bytes, wanted_form: str, fingerprints: list[Sequence[Any]]) -> Iterator[Span]:
    outlined = data.translate(_TO_OUTLINE)
    for form, outline, length, salt, digest in fingerprints:
        if form == wanted_form and length <= len(data):
            end = 0
            for place in occurrences(outlined, outline.encode()):
                start = place - _outline_offset(length)
                if end <= start <= len(data) - length and _digest(salt, data[start : start + length]) == digest:
                    end = start + length
                    yield start, end


def _outline_offset(length: int) -> int:
    """The middle, because many texts begin or end alike: with `https://`, or with a row of dashes."""
    return max(length - _OUTLINE_LENGTH, 0) // 2


def _digest(salt: str, data: bytes) -> str:
    return hashlib.sha256(salt.encode() + data).hexdigest()


def _file_digest(sha256: str) -> str:
    return _digest("file", sha256.encode())
