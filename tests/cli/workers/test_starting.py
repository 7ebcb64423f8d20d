import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.cli.workers.crew import agent_command
from tests.support.live import BIN, eventually


def test_each_worker_gets_a_worktree_which_a_kill_leaves(checkout, crew, server):
    crew.spawn(
        "port", "-n", 2, "--tag", "job", "--worktree", "--mode", "bold", "--model", "small", "--", "run touch new"
    )
    folders = [checkout / ".hcom-worktrees" / f"job-port-{number}" for number in (1, 2)]
    eventually(lambda: all((folder / "new").exists() for folder in folders))
    agent = crew.agent("job-port-2")
    assert (agent["directory"], agent["branch"]) == (str(folders[1]), "hcom/job-port-2")
    assert agent["project"] == checkout.name
    assert crew.log("job-port-1", "session/set_mode")[0]["modeId"] == "bold"
    assert crew.log("job-port-1", "session/set_config_option")[0]["value"] == "small"
    assert server.shell("git status --short").stdout == ""

    refusal = crew.spawn("third", env={"HCOM_MAX_WORKERS": "2"}, status=1)
    assert "at most 2 workers: it has 2" in refusal.stderr
    assert "job-port-1 is running" in crew.spawn("job-port-1", status=1).stderr

    said = crew.hcom("kill", "tag:job").stdout
    assert all(str(folder) in said and (folder / "new").exists() for folder in folders)
    assert crew.processes() == [] and crew.person.agents() == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--acp", agent_command("logged-out")], "is not logged in"),
        (["--acp", agent_command("broken")], "exited with 1: Error: no such setting"),
        (["--acp", agent_command(), "--mode", "wild"], "has no mode 'wild'. It has careful, bold."),
    ],
    ids=["logged out", "broken", "unknown mode"],
)
def test_a_start_that_fails_says_why_and_leaves_nothing(checkout, crew, server, arguments, cause):
    assert cause in crew.hcom("spawn", *arguments, "-n", 2, "--worktree", "--", "A task", status=1).stderr
    assert crew.processes() == [] and crew.person.agents() == [] and list(crew.person.messages()) == []
    assert list(server.state.glob("workers/*")) == []
    assert sorted(path.name for path in checkout.iterdir()) == [".git", "a.txt"]
    assert "hcom" not in server.shell("git branch").stdout


def test_a_start_that_fails_under_a_stopped_agents_name_leaves_that_agent_its_session(crew, server):
    server.client().start("luna", tag="job", tool="claude", session_id="earlier", directory="/work/shop")
    crew.person.stop("job-luna")
    crew.spawn("Luna", "--tag", "job", abilities=["logged-out"], status=1)
    luna = crew.agent("job-luna")
    assert (luna["tool"], luna["session_id"], luna["directory"]) == ("claude", "earlier", "/work/shop")
    crew.spawn("job-luna")
    assert crew.agent("job-luna")["is_worker"]


def test_mistakes_are_refused_before_anybody_joins(crew, server):
    (server.cwd / "long.txt").write_text("x" * (2**20 + 1))
    for arguments, words in [
        (["spawn", "codex"], "npm install -g @agentclientprotocol/codex-acp"),
        (["spawn", "cursor"], "Use claude, codex, gemini, opencode, qwen"),
        (["spawn", "--acp", "'open"], "quotes closed"),
        (["spawn", "--acp", "sh", "--dir", "nowhere"], "There is no folder"),
        (["spawn", "--acp", "sh", "--worktree"], "needs a git checkout"),
        (["spawn", "--acp", "sh", "-n", "9"], "at most 8 workers"),
        (["spawn", "--acp", "sh", "--file", "long.txt"], "over the limit of 1 MiB"),
        (["3", "claude"], "hcom spawn claude -n 3 -- TASK"),
        (["claude", "--headless"], "hcom spawn claude -- TASK"),
    ]:
        assert words in crew.hcom(*arguments, status=1).stderr
    assert crew.person.agents(status="stopped") == []


def test_a_handoff_is_in_the_first_prompt_and_starts_the_work(checkout, crew):
    bundle = crew.hcom("bundle", "create", "Auth fix", "--description", "Needs a review", "--files", "a.txt").stdout
    crew.spawn("luna", "--bundle", bundle.strip())
    [prompt] = eventually(lambda: crew.prompts("luna"))
    assert "Go on with its work" in prompt and "Needs a review" in prompt


def test_an_agent_spawns_by_mcp_and_can_kill_only_those(crew, server):
    crew.install("codex-acp")
    crew.spawn("other")
    lead = server.agent("lead")

    async def converse():
        command = StdioServerParameters(
            command=str(BIN / "hcom"), args=["mcp", "--name", "lead"], env=server.env, cwd=server.cwd
        )
        async with Client(command) as client:
            for refused in ({"mode": "bold"}, {"acp": "sh"}, {"tool": "--acp=sh"}):
                assert (await client.call_tool("spawn", {"tool": "codex", **refused})).is_error
            started = await client.call_tool("spawn", {"tool": "codex", "name": "luna", "task": "say Héllo"})
            assert "Started luna (Codex)" in started.content[0].text
            assert [mail["text"] for mail in lead.inbox(wait=15)] == ["Héllo"]
            assert "did not spawn other" in (await client.call_tool("kill", {"agents": ["other"]})).content[0].text
            assert (await client.call_tool("kill", {"agents": ["all"]})).content[0].text == "Killed luna."

    anyio.run(converse)
    assert [agent["name"] for agent in crew.person.agents()] == ["other", "lead"]
    assert crew.runner().environ()["HCOM_NAME"] == "other"
