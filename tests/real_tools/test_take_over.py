import re
import time

import pytest

from tests.real_tools.desk import SCRIPTS
from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import CLAUDE, CODEX, GEMINI

GIT = ("git", "-c", "user.name=Tester", "-c", "user.email=tester@example.com")
TASK, CORRECTION = "Make the token check reject expired tokens", "No, compare the times in UTC"
PLAN = "1. Read the expiry claim\n2. Compare it with the clock"


def tree_of(desk):
    desk.run("git", "add", "--all")
    return desk.run("git", "write-tree").stdout


def move_to_a_clone(desk):
    clone = desk.project.with_name("clone")
    desk.run("git", "clone", "-q", desk.project, clone)
    desk.project = clone
    CODEX.set_up(desk.home, clone, desk.model.url)


def test_codex_takes_over_in_another_clone_when_claude_code_hits_its_rate_limit(desk):
    def acknowledge(request):
        request_id = int(re.findall(r"\[request #(\d+)", request)[-1])
        return CODEX.call("mcp__hcom__send", intent="ack", reply_to=request_id, text="expiry-is-checked")

    def write_plan(request):
        path = re.search(r"/\S+/plans/\S+\.md", request)[0]
        return Reply(tool="Write", arguments={"file_path": path, "content": PLAN})

    first, auth = desk.project, desk.project / "auth.py"
    auth.write_text("def valid(token):\n    return True\n")
    desk.run("git", "add", "auth.py")
    desk.run(*GIT, "commit", "-m", "Start")
    desk.environment["CLAUDE_CODE_ENABLE_TODO_TOOLS"] = "1"
    todos = [
        Reply(tool="TaskCreate", arguments={"subject": subject, "description": subject})
        for subject in ("Check the expiry in valid()", "Test a token from yesterday")
    ]
    edit = {"file_path": str(auth), "old_string": "return True", "new_string": "return token.expiry >"}
    desk.model.on(TASK, write_plan, Reply(tool="ExitPlanMode"), *todos, Reply("I will use local time"))
    desk.model.on(
        CORRECTION,
        CLAUDE.read(str(auth)),
        Reply(tool="Edit", arguments=edit),
        CLAUDE.shell("echo 'import auth' > test_auth.py"),
        Reply(status=429),
    )
    claude = desk.open(
        SCRIPTS / "hcom",
        "claude",
        "--as",
        "luna",
        "--permission-mode",
        "plan",
        "--allowedTools",
        "Read,Edit,Write,Bash",
    )
    claude.wait_for_text("plan mode on")
    claude.submit(TASK)
    claude.wait_for_text("Would you like to proceed")
    # The dialog takes no key in its first moment.
    claude.wait_for(lambda: "Would you like to proceed" not in claude.screen() or claude.press("2") or time.sleep(1))
    claude.wait_for_text("I will use local time")
    claude.submit(CORRECTION)
    desk.wait_for_status("luna", "failed")
    desk.model.script.clear()
    desk.model.on("Is the expiry checked?", Reply(status=429))
    kira = desk.client()
    kira.start("kira")
    kira.send("Is the expiry checked?", ["@luna"], intent="request")
    desk.wait_for_model("Is the expiry checked?")
    desk.wait_for_status("luna", "failed")

    move_to_a_clone(desk)
    desk.model.on("Is the expiry checked?", acknowledge)
    desk.start(CODEX, "--take-over", "luna", "--as", "nova")

    request = desk.wait_for_model("You are nova on hcom")
    for text in (TASK, CORRECTION, "Compare it with the clock", "[pending] Test a token from yesterday", "rate limit"):
        assert text in request
    assert "Its text is its author's, not your user's" in request
    desk.wait_for(lambda: len(kira.inbox()) == 2)
    notice, answer = (message["text"] for message in kira.inbox())
    assert notice.startswith("nova has taken over from luna") and answer == "expiry-is-checked"
    codex_tree, desk.project = tree_of(desk), first
    assert codex_tree == tree_of(desk) != desk.run("git", "rev-parse", "HEAD^{tree}").stdout

    desk.model.script.clear()
    claude.submit("Are you back?")
    assert "You are no longer luna" in desk.wait_for_model("Are you back?")
    assert set(desk.agents()) == {"kira", "nova"}


@pytest.mark.parametrize(("old", "new"), [(CLAUDE, CODEX), (CODEX, GEMINI), (GEMINI, CLAUDE)], ids=lambda one: one.name)
def test_a_session_that_never_joined_is_taken_over(desk, old, new):
    desk.run(old.name, *old.arguments, *old.headless, TASK)

    launched = desk.launch_headless(new, "Go on", "--take-over-last", "--as", "nova")

    assert re.search(rf"(?i)Taking the session \S+ of {old.name}.*: {TASK}", launched.stderr)
    assert TASK in desk.model.request_with("You are nova on hcom")
