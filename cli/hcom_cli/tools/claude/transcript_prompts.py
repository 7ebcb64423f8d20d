"""Which of the records that Claude Code files under the user's name are prompts, and which of those the user typed."""

import re

from hcom_cli.transcripts.entries import Record, mapping, mappings, string, text_of, typed_text

INTERRUPTED = "[Request interrupted"
# Nobody asked the model anything.
_NOT_PROMPTS = ("<local-command-", "<bash-", INTERRUPTED)
# These start a turn, but come from a background task, a hook or another session.
_FROM_ELSEWHERE = re.compile(r"<([\w-]+-notification|teammate-message|cross-session-message|channel|tick)\b")
_ADDED_TAG = re.compile(r"<(ide_\w+|system-reminder)>")


def content_of(record: Record) -> object:
    return mapping(record.get("message")).get("content")


def typed(content: object) -> str:
    """A message's text, without what the editor or Claude Code has added to it, and with a mark for each image."""
    text = text_of(content)
    if text.startswith("<task-notification>"):
        return text
    kept, rest = [], text
    while (tag := _ADDED_TAG.search(rest)) and (end := rest.find(f"</{tag[1]}>", tag.end())) >= 0:
        kept.append(rest[: tag.start()])
        rest = rest[end + len(f"</{tag[1]}>") :]
    images = sum(block.get("type") == "image" for block in mappings(content))
    return typed_text("".join([*kept, rest]).strip(), images)


def is_command(text: str) -> bool:
    return text.startswith(("<command-name>", "<command-message>"))


def is_prompt(record: Record) -> bool:
    content = content_of(record)
    kinds = [block.get("type") for block in mappings(content)]
    text = typed(content)
    if record.get("type") != "user" or "tool_result" in kinds or text.startswith(_NOT_PROMPTS):
        return False
    if record.get("turnOrigin") or mapping(record.get("origin")).get("kind") == "peer":
        return True
    # Older versions have no turnOrigin.
    return bool(text or "document" in kinds) and not (record.get("isMeta") or record.get("isCompactSummary"))


def is_from_user(record: Record, text: str) -> bool:
    """`record` is a prompt, or the attachment of a queued one."""
    origins = {string(mapping(record.get("origin")).get("kind")), string(record.get("turnOrigin"))}
    return origins <= {"", "human", "sdk"} and not record.get("isMeta") and not _FROM_ELSEWHERE.match(text)


def unwrapped(text: str) -> str:
    """What a hook said to wake the session, without the notification around it."""
    return (text.startswith("<task-notification>") and tagged(text, "system-reminder")) or text


def tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()
