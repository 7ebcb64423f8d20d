import pytest

from tests.bundles.making import is_stored_anywhere

VALUE = "plain-words-that-no-pattern-finds"


def run(agent, command, output=""):
    step = {"kind": "tool", "tool": "Bash", "command": command, "input": command, "output": output}
    agent.upload({"exchange": "1", "key": "1", **step})


@pytest.mark.parametrize(
    "command",
    [
        "cat .env|sort",
        "cat .env*",
        "cat<prod.env;ls",
        "docker run --env-file=.env app env",
        "true\n" * 500 + "cat .env",
    ],
    ids=lambda command: command[-30:],
)
def test_the_output_of_a_command_that_names_one_is_withheld(luna, command):
    run(luna, command, f"WORD={VALUE}")
    assert not is_stored_anywhere(VALUE)


@pytest.mark.parametrize(
    "command",
    [f"echo WORD={VALUE} >> .env", f"cat >'app/.env' <<EOF\nWORD={VALUE}\nEOF", f"echo {VALUE} | tee -a a.key"],
)
def test_a_command_that_writes_one_is_withheld(luna, command):
    run(luna, command, VALUE)
    assert not is_stored_anywhere(VALUE)


@pytest.mark.parametrize(
    "command", ["grep -rn process.env src", "rg 'import.meta.env'", "jq '.key' a.json", "cat .env.example > notes.txt"]
)
def test_code_is_not_taken_for_such_a_file(luna, command):
    run(luna, command, VALUE)
    assert is_stored_anywhere(VALUE)
    assert is_stored_anywhere(command)
