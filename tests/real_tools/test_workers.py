import re
from contextlib import suppress

import psutil
import pytest

from tests.real_tools.desk import SCRIPTS
from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import ALL_TOOLS, CODEX, save
from tests.real_tools.worker_tools import WORKERS, set_up_workers

CLAUDE_WORKER, _, GEMINI_WORKER, *_ = WORKERS


@pytest.fixture
def desk(desk):
    set_up_workers(desk)
    desk.run("git", "-c", "user.name=Ada", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "Start")
    yield desk
    for log in desk.home.glob("hcom/workers/*.log"):
        print(log.name, log.read_text()[-2000:])
    desk.hcom("kill", "all")


def question(desk):
    return desk.wait_for(lambda: list(desk.client().approvals()))[0]


def ask(desk, text):
    return desk.client().send(text, ["@luna"], intent="request")["event_id"]


def answer_to(desk, request):
    return desk.wait_for(lambda: [one["text"] for one in desk.client().messages() if one["reply_to"] == request])


def processes_in(desk):
    """All but the server, found without hcom's own mark."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd().startswith(str(desk.home.parent)) and "hcomsite.main" not in process.cmdline():
                found.append(process.cmdline())
    return found


@pytest.mark.parametrize("worker", WORKERS, ids=lambda worker: worker.name)
def test_a_task_a_permission_allowed_and_one_denied_a_kill_and_a_resume(desk, worker):
    # The user's hooks fire under the protocol too.
    for tool in ALL_TOOLS:
        if tool.name == worker.name:
            desk.prepare(tool) if tool is CODEX else desk.hcom("hooks", "install", tool.name)
    progress = worker.hcom("send", text="Halfway", to=["@bigboss"])
    desk.model.on("First task", progress, worker.shell("touch allowed"), Reply("Made it"))
    desk.model.on("Second task", worker.shell("touch denied"))
    desk.model.on("Keep off that file", Reply("Left it"))
    desk.model.on("Third task", worker.hcom("send", text="Resumed", to=["@bigboss"]), Reply("Back again"))

    started = desk.hcom("spawn", worker.name, "--as", "luna", *worker.options, "--", "First task").stdout
    asked = question(desk)
    assert (asked["kind"], asked["text"]) == ("command", "touch allowed") and not (desk.project / "allowed").exists()
    desk.hcom("approve", asked["id"])
    assert answer_to(desk, int(re.search(r"#(\d+)", started)[1])) == ["Made it"]
    assert (desk.project / "allowed").exists()

    second = ask(desk, "Second task")
    desk.hcom("deny", question(desk)["id"], "--", "Keep off that file")
    assert answer_to(desk, second) == ["Left it"] and not (desk.project / "denied").exists()

    desk.hcom("kill", "luna")
    assert processes_in(desk) == []
    desk.hcom("resume", "luna")
    assert answer_to(desk, ask(desk, "Third task")) == ["Back again"]
    assert {"Halfway", "Resumed"} < {one["text"] for one in desk.client().messages() if one["from"] == "luna"}
    history = desk.model.request_with("Third task")
    assert [history.count(f"| {task} task") for task in ("First", "Second", "Third")] == [1, 1, 1]
    exchanges = list(desk.client().transcript("luna", detail="detailed"))
    commands = [(call["command"], call["is_error"]) for one in exchanges for call in one["tools"] if "command" in call]
    assert commands == [("touch allowed", False), ("touch denied", True)]
    assert [one["action"] for one in exchanges].count("Made it") == 1

    # Starting a server and a tool is most of a test's time, so these go on with the same worker.
    if worker.name in ("claude", "codex", "opencode"):
        check_a_fork_has_the_history_and_works_in_its_own_worktree(desk, worker)
    if worker is CLAUDE_WORKER:
        check_the_session_goes_on_in_a_terminal_under_its_name(desk)


def check_a_fork_has_the_history_and_works_in_its_own_worktree(desk, worker):
    desk.model.on("Where are you", worker.shell("touch here"))
    forked = desk.hcom("fork", "luna", "--as", "nova", "--worktree", "--", "Where are you")
    desk.client().approve(question(desk)["id"])
    assert "Third task" in desk.model.request_with("Where are you")
    assert ("stands in" in forked.stderr) == (worker.name == "opencode")
    desk.wait_for((desk.project / ".hcom-worktrees/nova/here").exists)


def check_the_session_goes_on_in_a_terminal_under_its_name(desk):
    desk.open(SCRIPTS / "hcom", "resume", "luna", "--terminal").wait_for_text("Back again")
    desk.wait_for(lambda: not (luna := desk.agents()["luna"])["is_worker"] and luna["status"] == "listening")
    ask(desk, "Now in a terminal")
    assert "Third task" in desk.wait_for_model("Now in a terminal")
    desk.wait_for(lambda: "Now in a terminal" in str(list(desk.client().transcript("luna", detail="detailed"))))
    assert sum("Third task" in str(one) for one in desk.client().transcript("luna")) == 1
    assert desk.hcom("kill", "luna").stdout == "Killed luna.\n"


def test_claude_code_with_no_login_does_not_start_but_a_key_in_the_projects_settings_counts(desk):
    key = desk.environment.pop("ANTHROPIC_API_KEY")
    assert "Run `claude /login`" in desk.hcom("spawn", "claude", status=1).stderr
    assert desk.agents() == {} and processes_in(desk) == []
    save(desk.project / ".claude/settings.json", {"env": {"ANTHROPIC_AUTH_TOKEN": key}})
    desk.hcom("spawn", "claude", "--as", "luna")
    assert answer_to(desk, ask(desk, "Hello")) == ["OK"]


def test_a_lead_spawns_three_workers_in_worktrees_and_applies_their_handoffs(desk):
    lead, helper, applied = CLAUDE_WORKER, GEMINI_WORKER, set()

    def apply_next(request):
        for bundle in set(re.findall(r"bundle:[0-9a-f]{8}", request)) - applied:
            applied.add(bundle)
            return lead.hcom("apply_bundle", id=bundle)
        return Reply("Waiting")

    job = {"tool": "gemini", "model": "gemini-2.5-pro", "count": 3, "name": "job", "worktree": True}
    desk.model.on("Lead the port", lead.hcom("spawn", **job, task="Port one module"), *[apply_next] * 20)
    hand_back = helper.hcom("handoff", to=["@lead"], title="A module", description="Ported")
    desk.model.on("| Port one module", helper.shell("printenv HCOM_NAME | xargs touch"), hand_back, Reply("Sent"))
    desk.hcom("spawn", lead.name, "--as", "lead", *lead.options, "--", "Lead the port")

    approved = []

    def is_all_applied():
        for asked in desk.client().approvals():
            approved.append(desk.client().approve(asked["id"])["agent"])
        return all((desk.project / f"job-{number}").exists() for number in (1, 2, 3))

    desk.wait_for(is_all_applied)
    # The spawn and three applies, and one command for each worker.
    assert sorted(approved) == ["job-1", "job-2", "job-3", *["lead"] * 4]
    assert desk.agents()["job-2"]["spawned_by"] == "lead"
    assert desk.hcom("kill", "all").stdout.count(".hcom-worktrees") == 3 and processes_in(desk) == []
