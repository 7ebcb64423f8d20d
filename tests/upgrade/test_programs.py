"""What users set up with the release: its hooks, and scripts that follow its manual."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from hcom_cli.errors import CliError
from tests.support.live import ROOT, eventually
from tests.upgrade.conftest import RELEASE

# For each tool: its settings file, and its names for a prompt and for the end of a turn.
TOOLS = {
    "claude": (".claude/settings.json", "UserPromptSubmit", "Stop"),
    "codex": (".codex/hooks.json", "UserPromptSubmit", "Stop"),
    "gemini": (".gemini/settings.json", "BeforeAgent", "AfterAgent"),
}
# Stands in for a coding tool: runs each line of its input as a child, as the tool runs a hook.
STAND_IN = """#!/bin/sh
case "$*" in *--help*|*--version*) exit 0;; esac
echo started
while read -r line; do /bin/sh -c "$line"; echo "ended $?"; done
"""


class Session:
    def __init__(self, server, tool, name):
        self.server, self.name = server, name
        self.process = server.spawn(tool, "--as", name, stdin=subprocess.PIPE)
        assert self.process.stdout.readline() == "started\n", self.process.stderr.read()

    def fire(self, hooks, event):
        """What the event's hook prints."""
        place = {"cwd": str(self.server.cwd), "transcript_path": str(self.server.cwd / f"{self.name}.jsonl")}
        payload = {"hook_event_name": event, "session_id": self.name, "source": "startup", "prompt": "Go", **place}
        given, printed = self.server.root / "payload", self.server.root / "printed"
        given.write_text(json.dumps({**payload, "prompt_response": "Done"}))
        command = hooks[event][0]["hooks"][0]["command"]
        print(f"{command} <{shlex.quote(str(given))} >{shlex.quote(str(printed))}", file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == "ended 0\n"
        return printed.read_text()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()


@pytest.mark.parametrize("tool", TOOLS)
def test_its_hooks_serve_a_session_that_stays_open_and_a_new_one(old_server, tmp_path, tool):
    settings, prompt, turn_end = TOOLS[tool]
    with old_server(tmp_path, postgres=False) as server:
        (server.commands / tool).write_text(STAND_IN)
        (server.commands / tool).chmod(0o755)
        # No real coding tool can be found from here.
        server.env["PATH"] = str(server.commands)
        with Session(server.start(), tool, "luna") as before:
            hooks = json.loads((server.home / settings).read_text())["hooks"]
            assert "luna" in before.fire(hooks, "SessionStart")
            server.client().send("Sent before", ["@luna"])
            server.upgrade().start()

            assert "Sent before" in before.fire(hooks, prompt)
            with Session(server, tool, "nova") as after:
                assert "nova" in after.fire(hooks, "SessionStart") + after.fire(hooks, prompt)
                server.client().send("Sent after", ["@luna", "@nova"])
                for session in (before, after):
                    assert "Sent after" in session.fire(hooks, turn_end)
                    assert session.fire(hooks, turn_end) == ""
                    assert server.client(session.name).inbox() == []
        eventually(lambda: server.client().agents() == [])


@pytest.mark.parametrize(("page", "printed"), [("api.md", ""), ("bundles.md", "Auth fix")])
def test_the_python_in_its_manual_runs(server, page, printed):
    manual = subprocess.check_output(["git", "-C", ROOT, "show", f"{RELEASE}:docs/{page}"], text=True)
    [script] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    server.agent("luna")
    server.shell("git init -q; echo a >a.py; git add .; git -c user.name=A -c user.email=a@example.com commit -qm A")
    (server.cwd / "a.py").write_text("b\n")
    assert printed in server.run([sys.executable, "-c", script]).stdout


def test_a_refusal_is_the_error_that_its_manual_names(server):
    with pytest.raises(CliError) as refusal:
        server.client().send("Hi", ["@nobody"])
    assert (refusal.value.code, refusal.value.status) == ("unknown_target", 400)
    assert "@nobody" in refusal.value.detail and refusal.value.hint
