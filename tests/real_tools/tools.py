"""What each coding tool needs in order to run against the mock model, and how that model calls its tools."""

import json
import subprocess

from tests.real_tools.model_apis import Reply

KEY = "made-up-key-for-the-mock-model"


def save(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps(text))


class Tool:
    def resuming(self, session):
        return ["--resume", session]

    def give_up_at_limit(self, terminal):
        """For a tool that asks what to do."""


class Claude(Tool):
    name = "claude"
    arguments = ("--permission-mode", "default", "--allowedTools", "Read,Edit,Write,Bash,Agent")
    headless = ("-p",)
    ready = "for shortcuts"

    def set_up(self, home, project, model_url):
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
            "projects": {str(project): {"hasTrustDialogAccepted": True}},
        }
        save(home / ".claude.json", state)
        quiet = ["DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"]
        return {"ANTHROPIC_BASE_URL": model_url, "ANTHROPIC_API_KEY": KEY, **dict.fromkeys(quiet, "1")}

    def shell(self, command):
        return Reply(tool="Bash", arguments={"command": command})

    def read(self, path):
        return Reply(tool="Read", arguments={"file_path": path})

    def call(self, tool, **arguments):
        return Reply(tool=f"mcp__hcom__{tool}", arguments=arguments)

    def subagent(self, task):
        return Reply(
            tool="Agent", arguments={"description": "help", "prompt": task, "subagent_type": "general-purpose"}
        )


class Codex(Tool):
    name = "codex"
    arguments = ()
    headless = ("exec",)
    ready = "for shortcuts"

    def set_up(self, home, project, model_url):
        config = f"""
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics = {{ enabled = false }}
model_providers.mock = {{ name = "mock", base_url = "{model_url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }}
projects."{project}" = {{ trust_level = "trusted" }}
"""
        save(home / ".codex/config.toml", config)
        return {"MOCK_KEY": KEY}

    def trust_hooks(self, home, project, environment):
        """Record what Codex records when its user agrees to run the installed hooks."""
        calls = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "tests", "version": "1"}}},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(project)]}},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(["codex", "app-server"], cwd=project, env=environment, **pipes) as server:
            for call in calls:
                print(json.dumps(call), file=server.stdin, flush=True)
                answer = next(line for line in map(json.loads, server.stdout) if line.get("id") == call["id"])
        with (home / ".codex/config.toml").open("a") as config:
            for hook in answer["result"]["data"][0]["hooks"]:
                config.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def call(self, tool, **arguments):
        code = f"text(await tools.{tool}({json.dumps(arguments)}));"
        return Reply(tool="exec", namespace="functions", arguments=code)

    def shell(self, command):
        return self.call("exec_command", cmd=command, yield_time_ms=30_000)

    def read(self, path):
        return self.shell(f"cat {path}")

    def resuming(self, session):
        return ["resume", session]

    def subagent(self, task):
        arguments = {"task_name": "help", "message": task, "fork_turns": "none"}
        return Reply(tool="spawn_agent", namespace="collaboration", arguments=arguments)


class Gemini(Tool):
    name = "gemini"
    arguments = ("-m", "gemini-2.5-pro", "--approval-mode", "yolo")
    headless = ("-p",)
    ready = "Type your message"

    def set_up(self, home, project, model_url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        save(home / ".gemini/settings.json", settings)
        save(home / ".gemini/trustedFolders.json", {str(project): "TRUST_FOLDER"})
        return {"GOOGLE_GEMINI_BASE_URL": model_url, "GEMINI_API_KEY": KEY}

    def shell(self, command):
        return Reply(tool="run_shell_command", arguments={"command": command})

    def read(self, path):
        return Reply(tool="read_file", arguments={"file_path": path})

    def give_up_at_limit(self, terminal):
        terminal.wait_for_text("Keep trying")
        terminal.press("Down")
        terminal.enter()

    def subagent(self, task):
        return Reply(tool="invoke_agent", arguments={"agent_name": "generalist", "prompt": task})


CLAUDE, CODEX, GEMINI = ALL_TOOLS = Claude(), Codex(), Gemini()
