import re
from types import SimpleNamespace

from tests.browser.conftest import chromium, visit  # noqa: F401 (fixtures)
from tests.browser.test_needs import PHONE
from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import CLAUDE
from tests.support.mock_service import MockService

OPTIONS = [{"label": "SQLite", "description": "One file"}, {"label": "PostgreSQL", "description": "A server"}]
QUESTION = {"question": "Which store?", "header": "Store", "options": OPTIONS, "multiSelect": False}


def write_plan(request):
    file = re.search(r"/\S+/plans/\S+\.md", request)[0]
    return Reply(tool="Write", arguments={"file_path": file, "content": "Paint the shed"})


def test_claude_codes_dialogs_are_answered_from_a_phone_or_in_the_terminal(desk, visit):  # noqa: F811
    terminal = desk.start(CLAUDE, "--as", "luna", "--permission-mode", "default", plain=True)
    client = desk.client()

    def dialog_of(prompt, *replies):
        desk.wait_for_status("luna", "listening")
        desk.model.on(prompt, *replies, Reply(f"Finished: {prompt}"))
        terminal.submit(prompt)
        return desk.wait_for(lambda: list(client.approvals()))[0]

    with MockService() as service:
        client.add_destination(service.url)
        dialog_of("Deploy it", CLAUDE.shell("touch deployed"))
        notification = desk.wait_for(lambda: service.received)[0]["message"]
    assert "touch deployed" in notification
    assert "Do you want to proceed?" in terminal.screen()
    assert not (desk.project / "deployed").exists()
    link = re.search(r"http://\S+", notification)[0]
    phone = visit(SimpleNamespace(url=client.url, client=desk.client), link, **PHONE)
    phone.get_by_role("button", name="Approve").tap()
    desk.wait_for((desk.project / "deployed").exists)

    dialog_of("Choose a store", Reply(tool="AskUserQuestion", arguments={"questions": [QUESTION]}))
    phone.get_by_role("radio", name="PostgreSQL").check()
    phone.get_by_role("button", name="Answer").tap()
    desk.wait_for_model('"Which store?"="PostgreSQL"')

    # Yes fires no hook, and this command runs until the test lets it end.
    allowed = dialog_of("Build it", CLAUDE.shell("touch began; until test -e ended; do sleep 0.2; done"))
    terminal.answer_dialog("Enter")
    terminal.wait_for((desk.project / "began").exists)
    assert client.approval(allowed["id"], wait=50)["state"] == "withdrawn"
    desk.wait_for_status("luna", "active")
    (desk.project / "ended").touch()

    cancelled = dialog_of("Wipe it", CLAUDE.shell("rm deployed"))
    terminal.answer_dialog("Escape")
    assert client.approval(cancelled["id"], wait=50)["state"] == "withdrawn"

    planning = Reply(tool="EnterPlanMode"), write_plan, Reply(tool="ExitPlanMode"), CLAUDE.shell("touch painted")
    plan = dialog_of("Plan it", *planning)
    assert (plan["kind"], plan["text"]) == ("plan", "Paint the shed")
    client.approve(plan["id"])
    # An approved plan allows nothing else.
    (first_step,) = desk.wait_for(lambda: list(client.approvals()))
    client.deny(first_step["id"], "It is raining")
    desk.wait_for_model("It is raining")

    desk.wait_for_status("luna", "listening")
    desk.model.on("Sweep the yard", CLAUDE.shell("touch swept"))
    desk.model.on("Get help", CLAUDE.subagent("Sweep the yard"))
    terminal.submit("Get help")
    terminal.wait_for_text("Do you want to proceed?")
    assert list(client.approvals()) == []
    assert {file.name for file in desk.project.glob("[a-z]*")} == {"deployed", "began", "ended"}
