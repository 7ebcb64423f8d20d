"""Mail in pages, for a model whose tool cuts long output. A long message goes on from where its last page ended."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hcom_cli.sessions.files import file_for
from hcom_cli.shared import state
from hcom_cli.shared.text.mail import BODY_MARGIN, mail_header
from hcom_cli.shared.text.terminal import indented

if TYPE_CHECKING:
    from hcom_cli.sessions.record import SessionRecord
    from hcom_cli.shared.wire.messages import MailJSON

BOOKMARKS = "bookmarks"
# For the lines that say what remains.
NOTES_BYTES = 400
# A long message does not start in less room than this, but waits for the next page.
LEAST_PART_BYTES = 1000
MOST_MESSAGES = 99
_GAP = "\n\n"


class Page(NamedTuple):
    text: str
    # The messages of which it holds any part, and those whose end it holds.
    shown: list[int]
    whole: list[int]
    # For each message that is unfinished, how many bytes of it will have been shown.
    progress: dict[str, int]


def next_page(
    reader: str,
    mail: Sequence[MailJSON],
    room_bytes: int,
    how: str,
    *,
    has_more: bool = False,
    ahead: Mapping[str, int] = {},
) -> Page:
    """`how` tells the model how to get the next page.

    Nothing is stored until the page is confirmed. `ahead` is the progress of earlier pages that still wait for that.
    """
    record = record_behind(reader)
    session = record.session_id if record else ""
    stored = {**state.read_json(file_for(BOOKMARKS, reader.lower())), **ahead}
    bookmarks = {message["event_id"]: _bookmark(session, message) for message in mail}
    progress = {bookmark: stored[bookmark] for bookmark in bookmarks.values() if bookmark in stored}
    texts, shown, whole = list[str](), list[int](), list[int]()
    room = full_room = room_bytes - NOTES_BYTES
    # New mail goes first, or one long message would hold up all that follows it.
    for message in sorted(mail, key=lambda message: bookmarks[message["event_id"]] in progress):
        bookmark = bookmarks[message["event_id"]]
        start = progress.get(bookmark, 0)
        text, end = part_of(message, reader, start, room)
        if end is not None:
            fits_a_page = part_of(message, reader, start, full_room)[1] is None
            if room >= LEAST_PART_BYTES and not fits_a_page:
                progress[bookmark] = end
                shown.append(message["event_id"])
                texts.append(f"{text}\n[{unfinished_text(message, end)}, and stays unread. For the next page, {how}.]")
            break
        texts.append(text)
        shown.append(message["event_id"])
        whole.append(message["event_id"])
        progress.pop(bookmark, None)
        room -= len(text.encode()) + len(_GAP)
    if (left := len(mail) - len(texts)) or has_more:
        texts.append(f"[{left}{'+' if has_more else ''} more unread. To read on, {how}.]")
    return Page(_GAP.join(texts), shown, whole, progress)


def save_progress(reader: str, progress: dict[str, int]) -> None:
    file = file_for(BOOKMARKS, reader.lower())
    state.write_json(file, progress) if progress else state.remove(file)


def part_of(message: MailJSON, reader: str | None, start: int, room_bytes: int) -> tuple[str, int | None]:
    """The header and the body from a byte on, and the byte at which the next part starts, if one is needed."""
    body, line_break = _body(message), f"\n{BODY_MARGIN}"
    continued = " (continued)" if body.endswith(line_break.encode(), 0, start) else " (continued in mid-line)"
    header = mail_header(message, reader) + (continued if start else "") + line_break
    part, end = cut(body, start, room_bytes - len(header.encode()), line_break)
    return header + part, end


def cut(text: bytes, start: int, room_bytes: int, line_break: str = "\n") -> tuple[str, int | None]:
    """What fits from `start` on, and where the rest starts. It ends with a line, unless that wastes half the room."""
    room_bytes = max(room_bytes, 0)
    if len(text) - start <= room_bytes:
        return text[start:].decode(errors="ignore"), None
    # The break may reach past the room, so that a page never ends inside one.
    found = text.rfind(line_break.encode(), start + room_bytes // 2, start + room_bytes + len(line_break))
    part = text[start : found if found > start else start + room_bytes].decode(errors="ignore")
    end = start + len(part.encode()) + (len(line_break) if found > start else 0)
    return part, end if end < len(text) else None


def unfinished_text(message: MailJSON, end: int) -> str:
    return f"#{message['event_id']} has {len(_body(message)) - end:,} more bytes"


def record_behind(agent: str) -> SessionRecord | None:
    """The record of the session in which an agent or a subagent runs."""
    from hcom_cli.sessions.record import all_records, load

    return load(agent) or next((record for record in all_records() if agent in record.subagents.values()), None)


def _body(message: MailJSON) -> bytes:
    return indented(message["text"], BODY_MARGIN).encode()


def _bookmark(session: str, message: MailJSON) -> str:
    """Another session has not seen the earlier pages, and a text that was redacted has other pages."""
    return f"{session} {message['event_id']} {zlib.crc32(message['text'].encode())}"
