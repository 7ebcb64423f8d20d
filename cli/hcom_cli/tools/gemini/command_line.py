"""What the arguments that a user typed for Gemini CLI ask of it."""

from typing import NamedTuple
from uuid import UUID

OPTIONS_WITH_A_VALUE = frozenset(
    "-e -i -m -o -p -r -w --admin-policy --allowed-mcp-server-names --allowed-tools --approval-mode "  # noqa: SIM905
    "--delete-session --extensions --include-directories --model --output-format --policy --prompt "
    "--prompt-interactive --resume --session-file --session-id --worktree".split()
)
COMMANDS = ("mcp", "extensions", "extension", "skills", "skill", "hooks", "hook", "gemma", "models")
PRINTING_OPTIONS = frozenset(
    "-h -l -v --delete-session --help --list-extensions --list-models --list-sessions --version".split()  # noqa: SIM905
)


class CommandLine(NamedTuple):
    operands: list[str]
    # Each option's name, with its value or "".
    options: list[tuple[str, str]]

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names]

    def items(self, *names: str) -> list[str]:
        """The values of an option that takes a list."""
        return [item.strip() for value in self.values(*names) for item in value.split(",")]

    @property
    def starts_session(self) -> bool:
        return not self.values(*PRINTING_OPTIONS) and not any(word in COMMANDS for word in self.operands[:1])

    @property
    def has_prompt(self) -> bool:
        return bool(self.operands or self.values("-p", "--prompt", "-i", "--prompt-interactive"))

    @property
    def resumed_session(self) -> str | None:
        """The session's id, or "" for a number or "latest", which only Gemini CLI can look up."""
        if not (given := self.values("-r", "--resume")):
            return None
        try:
            return str(UUID(given[-1]))
        except ValueError:
            return ""


def read(arguments: list[str]) -> CommandLine:
    line, words, awaits_value = CommandLine([], []), iter(arguments), False
    for word in words:
        if word == "--":
            line.operands.extend(words)
        elif word.startswith("-"):
            name, _, value = word.partition("=")
            line.options.append((name, value))
        elif awaits_value:
            line.options[-1] = (line.options[-1][0], word)
        else:
            line.operands.append(word)
        awaits_value = word in OPTIONS_WITH_A_VALUE
    return line
