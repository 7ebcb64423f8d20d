import json

import pytest

from messaging.models import Step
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


@pytest.mark.parametrize(
    "command",
    [
        f"sed -i 's/A=.*/A={VALUE}/' .env",
        f"sed -i 's|A=.*|A={VALUE}|' app/.dev.vars && make",
        f"perl -pi -e s/old/{VALUE}/ x.auto.tfvars",
        f"python - <<EOF\nword = '{VALUE}'\nopen('.env', 'a').write(word)\nEOF",
        f"dotenv -f .env set WORD {VALUE}",
        f"apply_patch <<EOF\n*** Add File: .env\n+WORD={VALUE}\nEOF",
    ],
)
def test_a_command_that_edits_one_is_withheld(luna, command):
    run(luna, command)
    assert not is_stored_anywhere(VALUE)


@pytest.mark.parametrize(
    "command",
    ["source .env && pytest -k 'a'", "node --env-file=.env -e 'run()'", "git commit -m 'Ignore .env'", "cp a.txt .env"],
)
def test_a_command_that_only_uses_one_is_kept(luna, command):
    run(luna, command)
    assert is_stored_anywhere(command)


@pytest.mark.parametrize(
    "arguments",
    [
        {"pattern": "WORD", "path": ".env"},
        {"pattern": "WORD", "glob": ".env*"},
        {"include": "**/*.{txt,pem}"},
        {"glob": "*.key"},
        {"file_path": "/app/.dev.vars"},
        {"file_path": "x.auto.tfvars"},
        {"paths": ["README.md", "C:\\My App\\.env"]},
        {"anything": {"at": ["file:///app/.env"]}},
        {"files": {".env": f"WORD={VALUE}"}},
        {"cmd": "git show HEAD:.env | head"},
    ],
    ids=json.dumps,
)
def test_one_is_withheld_under_any_key_even_if_the_result_comes_later(luna, arguments):
    step = {"exchange": "1", "key": "1", "kind": "tool"}
    luna.upload({**step, "tool": "Any", "input": json.dumps(arguments)})
    luna.upload({**step, "output": f"WORD={VALUE}"})
    assert not is_stored_anywhere(VALUE)


def test_a_plan_that_mentions_one_is_kept(luna):
    plan = json.dumps({"plan": f"{VALUE}, then read the port from prod.env"})
    luna.upload({"exchange": "1", "key": "1", "kind": "tool", "tool": "Plan", "input": plan})
    assert is_stored_anywhere(VALUE)


@pytest.mark.parametrize(
    "output",
    [
        f"./app/.env:3:WORD={VALUE}\na.py:1:kept = 1",
        f".env-4-WORD={VALUE}\na.py:kept = 1",
        f"--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-WORD=\n+WORD={VALUE}\ndiff --git a/a.py b/a.py\n+kept = 1",
        f"--- a/.env\n+++ /dev/null\n@@ -1 +0,0 @@\n-WORD={VALUE}\ndiff --git a/a.py b/a.py\n+kept = 1",
    ],
)
def test_its_lines_are_withheld_from_a_search_or_a_diff_that_did_not_name_it(luna, output):
    run(luna, "look", output)
    assert not is_stored_anywhere(VALUE)
    assert is_stored_anywhere("kept = 1")


def test_a_password_in_a_file_that_a_tool_writes_is_masked_whole_and_the_input_stays_json(luna):
    content = 'db:\n  password: Kx9"f\\mT4qLw82Zp\n  port: 1\n'
    luna.upload({"exchange": "1", "key": "1", "kind": "tool", "input": json.dumps({"content": content})})
    assert json.loads(Step.objects.get().input) == {"content": "db:\n  password: [masked]\n  port: 1\n"}
