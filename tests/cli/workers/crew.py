"""Workers in the scripted agent, on a real server."""

import json
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.live import eventually

AGENT = Path(__file__).with_name("scripted_agent.py")


def agent_command(*abilities):
    return shlex.join([sys.executable, str(AGENT), *abilities])


class Crew:
    def __init__(self, server):
        self.server, self.hcom, self.person = server, server.hcom, server.client()
        self.programs = server.root / "programs"
        self.programs.mkdir()
        # No real coding tool can be found from here.
        server.env["PATH"] = str(self.programs)
        for program in ("git", "sh", "bash", "sleep", "touch", "env"):
            (self.programs / program).symlink_to(shutil.which(program))

    def install(self, program, script=None):
        (self.programs / program).write_text(f"#!/bin/sh\n{script or f'exec {agent_command()}'}\n")
        (self.programs / program).chmod(0o755)

    def spawn(self, name, *arguments, abilities=(), **options):
        return self.hcom("spawn", "--acp", agent_command(*abilities), "--as", name, *arguments, **options)

    def ask(self, name, text):
        return self.person.send(text, [f"@={name}"], intent="request")["event_id"]

    def replies(self, request):
        return [message for message in self.person.messages() if message["reply_to"] == request]

    def answer_to(self, request):
        return eventually(lambda: self.replies(request))[0]["text"]

    def agent(self, name):
        return self.person.find_agent(name)

    def wait_for_status(self, name, status):
        return eventually(lambda: (agent := self.agent(name))["status"] == status and agent)

    def question(self):
        return eventually(lambda: list(self.person.approvals()))[0]

    def log(self, name, method=None):
        """What the agent was sent."""
        file = self.server.home / f"{name}.log"
        lines = map(json.loads, file.read_text().split("\n")[:-1]) if file.exists() else []
        return [line for line in lines if method in (None, line.get("method"))]

    def prompts(self, name):
        return [line["prompt"][0]["text"] for line in self.log(name) if "prompt" in line]

    def processes(self, word=""):
        """Those of this test's workers, by their HOME, whose command line holds the word."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                variables = process.environ()
                is_ours = variables.get("HOME") == str(self.server.home) and "HCOM_WORKER" in variables
                if is_ours and any(word in one.split("/") or not word for one in process.cmdline()):
                    found.append(process)
        return found

    def runner(self):
        [runner] = self.processes("hcom_cli.workers.runner")
        return runner

    def close(self):
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()
