"""What the arguments that a user typed for Codex ask of it."""

from typing import NamedTuple
from uuid import UUID

OPTIONS_WITH_A_VALUE = frozenset(
    "-a -c -C -m -o -p -s --add-dir --ask-for-approval --base --cd --color --commit --config --disable "  # noqa: SIM905
    "--enable --env --local-provider --model --output-last-message --output-schema --profile --remote "
    "--remote-auth-token-env --sandbox --title".split()
)
OPTIONS_WITH_MANY_VALUES = ("-i", "--image")
HEADLESS_COMMANDS = ("exec", "e", "review")
# These take a thread's id or name, or --last, or else show a picker.
THREAD_COMMANDS = ("resume", "fork")
SESSION_COMMANDS = (*HEADLESS_COMMANDS, *THREAD_COMMANDS, "agents")
OTHER_COMMANDS = frozenset(
    "app app-server archive completion debug delete doctor exec-server features help login logout mcp "  # noqa: SIM905
    "migrate-nfs-db migrate-rollouts plugin queue remote-control sandbox unarchive update".split()
)
PRINTING_OPTIONS = ("-h", "--help", "-V", "--version")


class CommandLine(NamedTuple):
    # Such as ["exec", "resume"].
    commands: list[str]
    operands: list[str]
    # Each option's name, with its value or "".
    options: list[tuple[str, str]]

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.options)

    @property
    def starts_session(self) -> bool:
        return OTHER_COMMANDS.isdisjoint(self.commands) and not self.has(*PRINTING_OPTIONS)

    @property
    def is_headless(self) -> bool:
        return any(command in HEADLESS_COMMANDS for command in self.commands)

    @property
    def resumed_thread(self) -> str | None:
        """The thread's id, or "" if only Codex can tell which it is."""
        if self.commands[-1:] not in (["resume"], ["agents"]):
            return None
        try:
            return "" if self.has("--last") else str(UUID(self.operands[0]))
        except (IndexError, ValueError):
            return ""

    @property
    def has_room_for_a_prompt(self) -> bool:
        """Whether one more operand would be taken for the first prompt."""
        if self.commands[-1:] in (["review"], ["agents"]):
            return False
        names_a_thread = any(command in THREAD_COMMANDS for command in self.commands) and not self.has("--last")
        return len(self.operands) == (1 if names_a_thread else 0)


def read(arguments: list[str]) -> CommandLine:
    line, words, takes_more = CommandLine([], [], []), iter(arguments), False
    for word in words:
        if word == "--":
            line.operands.extend(words)
        elif word.startswith("-") and word != "-":
            name, _, value = word.partition("=")
            line.options.append((name, next(words, "") if word in OPTIONS_WITH_A_VALUE else value))
            takes_more = word in OPTIONS_WITH_MANY_VALUES
        elif not takes_more:
            (line.commands if _is_command(word, line) else line.operands).append(word)
    return line


def _is_command(word: str, before: CommandLine) -> bool:
    if before.commands in (["exec"], ["e"]):
        return not before.operands and word in (*THREAD_COMMANDS, "review", "help")
    return not before.operands and not before.commands and (word in SESSION_COMMANDS or word in OTHER_COMMANDS)
