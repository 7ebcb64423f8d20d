import fcntl
import json
import shlex
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from hcom_cli import tools
from tests.support.live import BIN, eventually

numbers = count(1)


def change_record(machine, name, **fields):
    """Stands in for time that passes."""
    file = machine.state / f"live/{name}.json"
    with (machine.state / f"locks/live-{name}").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        file.with_suffix(".new").write_text(json.dumps(json.loads(file.read_text()) | fields))
        file.with_suffix(".new").replace(file)


class Session:
    """A running stand-in for a coding tool."""

    def __init__(self, machine, tool, command, session_id, variables):
        self.machine, self.tool, self.id = machine, tool, session_id or f"session-{next(numbers)}"
        self.transcript = machine.root / f"{self.id}.jsonl"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(command, cwd=machine.cwd, env=machine.env | variables, **pipes)
        started = json.loads(self.process.stdout.readline())
        self.arguments, self.environment = started["arguments"], started["environment"]

    def run_hook(self, moment, fields, *options, profiled=False):
        event = next((name for name, meant in tools.adapter_for(self.tool).moments.items() if meant == moment), moment)
        where = {"session_id": self.id, "transcript_path": str(self.transcript), "cwd": str(self.machine.cwd)}
        output = self.machine.root / f"hook-{next(numbers)}"
        command = f"exec {shlex.join([str(BIN / 'hcom'), 'hook', self.tool, *options])}"
        command = f"export PYTHONPROFILEIMPORTTIME=1; {command}" if profiled else command
        call = {"command": command, "output": str(output), "payload": {"hook_event_name": event, **fields, **where}}
        print(json.dumps(call), file=self.process.stdin, flush=True)
        return int(self.process.stdout.readline()), output

    def fire(self, moment, **fields):
        """The text that the hook puts before the model. What it shows to the person is left in `screen`."""
        status, output = self.run_hook(moment, {"prompt_response": "Done", **fields})
        assert status == 0
        answer = json.loads(output.read_text() or "{}")
        self.screen = answer.get("systemMessage", "")
        specific = answer.get("hookSpecificOutput", {})
        return answer.get("reason") or specific.get("additionalContext") or specific.get("permissionDecisionReason", "")

    def open(self, **fields):
        """What the model is told at the session's start, or failing that in a first turn."""
        told = self.fire("session_start", **fields)
        if not told:
            told = self.fire("prompt", prompt="Hello")
            self.fire("turn_end")
        return told

    def start_waiter(self):
        """Its process id, and the file of what it says."""
        return self.run_hook("turn_end", {}, "--wait")

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def run_tool(server):
    """Starts a stand-in, through the launcher if `launch` holds its arguments."""
    folder = server.root / "tools"
    folder.mkdir()
    for tool in tools.NAMES:
        (folder / tool).write_text(f"#!{sys.executable}\n{Path(__file__).with_name('stand_in.py').read_text()}")
        (folder / tool).chmod(0o755)
    # No real coding tool can be found from here.
    server.env["PATH"] = str(folder)
    sessions = []

    def run(tool, *, launch=None, session_id=None, **variables):
        command = [folder / tool] if launch is None else [BIN / "hcom", tool, *launch]
        sessions.append(Session(server, tool, command, session_id, variables))
        return sessions[-1]

    yield run
    for session in sessions:
        if session.process.returncode is None:
            session.kill()
    eventually(lambda: not list(server.state.glob("live/*.json")))
    log = server.state / "hooks.log"
    assert not log.exists() or log.read_text() == ""


@pytest.fixture
def join(run_tool):
    """Launches a tool as an agent, and starts its session."""

    def launch(tool, name, **options):
        session = run_tool(tool, launch=["--as", name], **options)
        assert f"You are {name} on hcom" in session.open(source="startup")
        return session

    return launch


@pytest.fixture
def send(server):
    client = server.client()
    return lambda name, text: client.send(text, [f"@{name}"], sender="ci")


@pytest.fixture
def agent(server):
    client = server.client()
    return lambda name: client.get(f"agents/{name}/")
