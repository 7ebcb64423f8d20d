from contextlib import suppress

import pytest

from hcom_cli.commands.dispatch import acts_as_agent, commands_in, run
from hcom_cli.commands.table import COMMANDS, subcommands
from hcom_cli.errors import CliError


@pytest.mark.parametrize("key", COMMANDS)
def test_each_command_has_its_own_help_which_lists_its_subcommands(capsys, key):
    with suppress(SystemExit):
        run(["help", *key.split()])
    shown = capsys.readouterr().out
    assert shown.startswith(f"usage: hcom {key}")
    assert "examples:" in shown or key == "hook"
    assert all(command.summary in shown for command in subcommands(key).values())


@pytest.mark.parametrize(("typed", "meant"), [("sned", "send"), ("bundle restor", "restore"), ("tokens lst", "list")])
def test_a_mistyped_command_gets_a_suggestion(typed, meant):
    with pytest.raises(CliError, match=f"Did you mean {meant}"):
        run(typed.split())


@pytest.mark.parametrize(
    ("shell_command", "keys"),
    [
        ("hcom bundle", {"bundle list"}),
        ("hcom bundle --last 3", {"bundle list"}),
        ("hcom bundle --json Bundle:A1", {"bundle show"}),
        ("hcom bundle --name luna --json create x", {"bundle create"}),
        ("hcom tokens --all", {"tokens list"}),
        ("hcom events sub list", {"events sub list"}),
        ("hcom transcript luna", {"transcript"}),
        ("cd x && A=1 /bin/hcom --name=luna 'start'; echo $(hcom whoami)", {"start", "whoami"}),
        ("hcom \\\n  send --name $(cat name) -- Hi\nhcom list", {"send", "list"}),
        ("echo hcom send; hcom-server stop", set()),
    ],
)
def test_a_shell_command_is_read_as_the_command_line_would_be(shell_command, keys):
    assert commands_in(shell_command) == keys


@pytest.mark.parametrize("words", ["send @a -- Hi", "handoff @a", "retract 7", "requests", "events sub --once"])
def test_a_command_that_speaks_as_an_agent_is_guarded(words):
    assert acts_as_agent(f"hcom list | head; hcom {words}")


@pytest.mark.parametrize("words", ["list", "help send", "bundle cat a1", "events sub list", "search send", "sendx"])
def test_a_command_that_only_reads_what_all_can_read_is_not_guarded(words):
    assert not acts_as_agent(f"hcom {words}")
