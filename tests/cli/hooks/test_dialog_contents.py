import json
import os

import pytest

from hcom_cli import tools
from hcom_cli.hooks.event import Event
from hcom_cli.tools.claude.dialog_contents import content_of


@pytest.fixture
def shown(tmp_path):
    def show(tool, **arguments):
        payload = {"tool_name": tool, "tool_input": arguments, "cwd": str(tmp_path)}
        return content_of(Event(tools.adapter_for("claude"), payload))

    return show


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_is_a_diff_of_every_place_that_it_changes(shown, tmp_path, newline):
    (tmp_path / "a.py").write_text("one\ntwo\nthree\none\ntwo\n", newline=newline)
    content = shown("Edit", file_path="a.py", old_string="one\ntwo", new_string="both", replace_all=True)
    assert (content["kind"], content["text"].count("-one\n-two\n+both\n")) == ("edit", 2)


def test_a_write_shows_what_it_replaces(shown, tmp_path):
    assert shown("Write", file_path="a.py", content="new\n")["text"].startswith("--- /dev/null\n")
    (tmp_path / "a.py").write_text("old\n")
    assert shown("Write", file_path="a.py", content="new\n")["text"].endswith("-old\n+new\n")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Bash", {"command": "make", "dangerouslyDisableSandbox": True}),
        ("mcp__cloud__run", {"command": "ls", "host": "production"}),
        ("Edit", {"file_path": "missing", "old_string": "a", "new_string": "b"}),
        ("Write", {"file_path": "binary", "content": "a"}),
        ("Write", {"file_path": "pipe", "content": "a"}),
    ],
)
def test_a_call_with_no_exact_plainer_form_is_shown_whole(shown, tmp_path, tool, arguments):
    (tmp_path / "binary").write_bytes(b"\xff\xfe")
    os.mkfifo(tmp_path / "pipe")
    name, _, rest = shown(tool, **arguments)["text"].partition("\n")
    assert (name, json.loads(rest)) == (tool, arguments)
