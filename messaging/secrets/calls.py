"""Finding the secret files that a tool call names, in a shell command or under any key of its input."""

import json
import re
from collections.abc import Iterator
from typing import Any

from messaging.secrets.files import is_secret_file

_WORD = re.compile(r"[^\s'\"`;<>|&()\[\]=,{}*?:@#]+")
_CHOICES = re.compile(r"(?<![\w.])([\w.]{0,40})\{([\w.,]{1,80})\}")
# Code that reads like the name of a .env or key file. Any other such word is taken for one, to be safe.
_ATTRIBUTE = re.compile(r"(?:(?:process|import\.meta|Deno|Bun|os|self|this)\.env|(?:self|this|e|event|item)?\.key)\b")
_KEY_GLOB = re.compile(r"\*\.key\b")

_REDIRECTED = re.compile(rf"(?:(?<![=-])>\|?|\b(?:tee|sponge) (?:-a |--append )?) ?['\"]?({_WORD.pattern})")
_BETWEEN_COMMANDS = re.compile(r"[\n;|&]")
_ONLY_USES_FILES = re.compile(
    r"[\s(]*(?:(?:sudo|if|then|do|(?:ba|z)?sh -l?c) ['\"]?)*"
    r"(?:cat|head|tail|less|wc|diff|grep|rg|find|ls|stat|test|\[\[?|source|\.|cp|mv|rm|ln|touch|chmod|git|scp|hcom"
    r"|(?:export|env) \$\((?:cat|grep)) "
)
_FILE_OPTION = re.compile(r"(?:--[\w-]{0,20}(?:env|var|key|cert)[\w-]{0,20}|\bssh -i)[ =]\S+")
_CARRIES_TEXT = re.compile(r"['\"=<]|\b(?:sed|perl|set)\b|File: ", re.IGNORECASE)

# Under these keys each word may be a file. Under others, only the whole value: a plan that mentions .env names none.
_KEY_OF_WORDS = re.compile(r"cmd|command|script|code|arg|chars|glob|include|path|file", re.IGNORECASE)
_ONE_PATH = re.compile(r"\S{1,4096}|(?:[/~]|\./|[A-Za-z]:[\\/])[^\n]{1,4096}")


def secret_file_in(text: str) -> str | None:
    """The first word of a command, path or glob that names a secret file."""
    text = _CHOICES.sub(lambda found: " ".join(found[1] + choice for choice in found[2].split(",")), text)
    words = dict.fromkeys(_WORD.findall(_KEY_GLOB.sub("any.key", text)))
    return next((word for word in words if is_secret_file(word) and not _ATTRIBUTE.match(word)), None)


def secret_file_written_by(command: str) -> str | None:
    """A secret file whose new text the command may hold, as `echo`, `sed -i` or a script would."""
    if not secret_file_in(command):
        return None
    parts = (_FILE_OPTION.sub("", part) for part in _BETWEEN_COMMANDS.split(command))
    editing = [part for part in parts if _CARRIES_TEXT.search(part) and not _ONLY_USES_FILES.match(part)]
    return secret_file_in(" ".join([*_REDIRECTED.findall(command), *editing]))


def input_names_secret_file(tool_input: str) -> bool:
    try:
        return any(map(secret_file_in, _possible_paths(json.loads(tool_input), "")))
    except (ValueError, RecursionError):  # a script, or JSON that was clipped
        return secret_file_in(tool_input) is not None


def _possible_paths(value: Any, key: str) -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield name
            yield from _possible_paths(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _possible_paths(item, key)
    elif isinstance(value, str) and (_KEY_OF_WORDS.search(key) or _ONE_PATH.fullmatch(value)):
        yield value
