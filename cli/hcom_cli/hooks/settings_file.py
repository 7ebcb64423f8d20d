"""Changes the "hooks" member of a settings file and leaves every other byte as it was."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyjson5

from hcom_cli.errors import CliError
from hcom_cli.shared.atomic import atomic_write

Hooks = dict[str, Any]

# Gemini CLI allows comments in its settings.
TOKEN = re.compile(r'(?P<comment>//[^\r\n]*|/\*.*?\*/)|"(?:\\.|[^"\\])*"|[^\s\ufeff]', re.DOTALL)
EMPTY = "{\n}\n"


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.text = path.read_bytes().decode() if path.exists() else ""
            if not self.text.strip("\ufeff \t\r\n"):
                self.text = EMPTY
            self.settings = pyjson5.decode(self.text.removeprefix("\ufeff"))
        except UnicodeDecodeError:
            raise self._refusal("it is not saved as UTF-8") from None
        except pyjson5.Json5Exception as error:
            raise self._refusal(f"it is not valid JSON ({error.args[0]})") from None
        if not isinstance(self.settings, dict) or not isinstance(self.settings.get("hooks", {}), dict):
            raise self._refusal('the file and its "hooks" must each be a JSON object')
        self.hooks: Hooks = self.settings.get("hooks", {})

    def save(self, hooks: Hooks) -> None:
        text = self._with(hooks)
        expected = {key: value for key, value in {**self.settings, "hooks": hooks}.items() if key != "hooks" or hooks}
        if not _means(text, expected):
            raise self._refusal("its syntax goes beyond JSON with comments")
        # A dotfile manager's link must stay a link.
        target = self.path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(target, keep_mode=True) as file:
            file.write(text.encode())

    def _with(self, hooks: Hooks) -> str:
        text, members = self.text, list(_members(self.text))
        newline = "\r\n" if "\r\n" in text else "\n"
        indent = found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "
        member = '"hooks": ' + json.dumps(hooks, indent=indent, ensure_ascii=False).replace("\n", newline + indent)
        ours = next((tokens for tokens in members if tokens[1][0] == '"hooks"'), None)
        if ours is None:
            # At the front, where no comment or trailing comma can be in the way.
            start = next(token for token in TOKEN.finditer(text) if token[0] == "{").end()
            return f"{text[:start]}{newline}{indent}{member}{',' if members else ''}{text[start:]}"
        before, key, *_, last, after = ours
        if any(token["comment"] for token in TOKEN.finditer(text, key.start(), last.end())):
            raise self._refusal('the comments inside its "hooks" would be lost')
        if hooks:
            return text[: key.start()] + member + text[last.end() :]
        head = text[: key.start()].rstrip(" \t")
        # The line break stays if it is all that ends a comment.
        head = head if text[before.end() : key.start()].strip() else head.removesuffix(newline)
        if after[0] == ",":
            return head + text[last.end() : after.start()] + text[after.end() :]
        comma = before.start() if before[0] == "," else len(head)
        return head[:comma] + head[comma + 1 :] + text[last.end() :]

    def _refusal(self, cause: str) -> CliError:
        return CliError(f"Cannot use {self.path}: {cause}. It was left as it is.")


def _members(text: str) -> Iterator[list[re.Match[str]]]:
    """The tokens of each top-level member, with the brace or comma on either side of it."""
    depth = 0
    tokens: list[re.Match[str]] = []
    for token in TOKEN.finditer(text):
        if token["comment"]:
            continue
        tokens.append(token)
        if token[0] in "{[":
            depth += 1
        elif token[0] in "}]":
            depth -= 1
        if depth == 0 or (depth == 1 and token[0] == ","):
            if len(tokens) > 2:
                yield tokens
            tokens = [token]


def _means(text: str, settings: dict[str, Any]) -> bool:
    try:
        return bool(pyjson5.decode(text.removeprefix("\ufeff")) == settings)
    except pyjson5.Json5Exception:
        return False
