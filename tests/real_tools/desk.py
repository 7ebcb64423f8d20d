"""A person's machine: a scratch home, a git checkout, hcom, and the coding tools pointed at the mock model."""

import json
import subprocess
import sys
from pathlib import Path

from hcom_cli.client import Client
from tests.real_tools.mock_model import MockModel
from tests.real_tools.run import TOOLS_BIN
from tests.real_tools.terminal import Terminal, wait_for
from tests.real_tools.tools import ALL_TOOLS, CODEX

SCRIPTS = Path(sys.executable).parent


class Desk:
    def __init__(self, folder):
        self.home, self.project, temporary = folder / "home", folder / "project", folder / "tmp"
        for each in (self.home, self.project, temporary):
            each.mkdir()
        self.model = MockModel()
        self.terminals = []
        # hcom is left off the PATH, as it is for someone who installed it in a virtual environment.
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(temporary),
            "HCOM_DIR": str(self.home / "hcom"),
            "PATH": f"{TOOLS_BIN}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
        }
        for tool in ALL_TOOLS:
            self.environment |= tool.set_up(self.home, self.project, self.model.url)
        self.run("git", "init", "-q")

    def run(self, *command, status=0):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 120}
        done = subprocess.run(command, cwd=self.project, env=self.environment, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def hcom(self, *arguments, status=0):
        return self.run(SCRIPTS / "hcom", *arguments, status=status)

    def client(self):
        recorded = json.loads((self.home / "hcom/local-server.json").read_text())
        return Client(recorded["url"], recorded["token"])

    def start_server(self):
        """For a test that needs it before any launch."""
        self.open(SCRIPTS / "hcom-server", "serve")
        self.wait_for((self.home / "hcom/local-server.json").exists)

    def send(self, name, text):
        done = self.hcom("send", f"@{name}", "--from", "ci", "--", text)
        return done.stdout + done.stderr

    def agents(self):
        return {agent["name"]: agent for agent in self.client().agents()}

    def messages(self):
        events = self.hcom("events", "--type", "message", "--full").stdout.splitlines()
        return [event["data"] for event in map(json.loads, events)]

    def open(self, *command):
        self.terminals.append(Terminal([str(word) for word in command], self.project, self.environment))
        return self.terminals[-1]

    def prepare(self, tool):
        if tool is CODEX and not (self.home / ".codex/hooks.json").exists():
            self.hcom("hooks", "install", "codex")
            tool.trust_hooks(self.home, self.project, self.environment)

    def start(self, tool, *arguments, plain=False):
        """Returns once the tool shows its prompt. `plain` leaves out the permissions that tests give it."""
        self.prepare(tool)
        terminal = self.open(SCRIPTS / "hcom", tool.name, *arguments, *([] if plain else tool.arguments))
        terminal.wait_for_text(tool.ready)
        return terminal

    def launch(self, tool, name):
        """Returns once the agent is idle in its first session."""
        terminal = self.start(tool, "--as", name)
        if tool is CODEX:
            self.wait_for_model("Say only that you are ready")
        self.wait_for(lambda: not self.agents()[name]["session_id"].startswith("launch-"))
        self.wait_for_status(name, "listening")
        return terminal

    def launch_headless(self, tool, prompt, *arguments, status=0):
        self.prepare(tool)
        return self.hcom(tool.name, *arguments, *tool.arguments, *tool.headless, prompt, status=status)

    def wait_for(self, condition):
        return wait_for(condition, self.explain)

    def wait_for_model(self, text):
        """The first request to the model that holds the text."""
        return self.wait_for(lambda: self.model.request_with(text))

    def wait_for_status(self, name, status):
        self.wait_for(lambda: self.agents().get(name, {"status": "stopped"})["status"] == status)

    def explain(self):
        logs = [log.read_text()[-2000:] for log in self.home.glob("hcom/*.log")]
        last_request = [request[-2000:] for request in self.model.requests[-1:]]
        return "\n\n".join([*(terminal.screen().strip() for terminal in self.terminals), *logs, *last_request])

    def close(self):
        for terminal in self.terminals:
            terminal.close_window()
        subprocess.run([SCRIPTS / "hcom-server", "stop"], env=self.environment, capture_output=True)
        self.model.shutdown()
        self.model.server_close()
