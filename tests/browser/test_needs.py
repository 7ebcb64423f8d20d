import pytest
from playwright.sync_api import expect

from tests.browser.test_demo_pages import serious_faults
from tests.messaging.test_approvals import QUESTIONS
from tests.support.credentials import made_up

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}


def one_of_each(server):
    luna, nova, kira, remy = (server.agent(name, tool="codex") for name in ("luna", "nova", "kira", "remy"))
    command = made_up("HF_TOKEN=hf_<34> ./upload.sh --all **/*.bin\nrm -rf \u202ebuild")
    edits = [
        {"path": "shop/cart.py", "old_text": "def total():\n    return 0\n", "new_text": "def total():\n    pass\n"}
    ]
    asked = [
        luna.ask("Upload the models", kind="command", text=command, directory="/work/shop"),
        luna.ask("Edit shop/cart.py", kind="edit", edits=edits),
        nova.ask("", kind="question", questions=QUESTIONS),
    ]
    kira.send("May I drop the old table?", ["@bigboss"], intent="request")
    kira.report_status("failed", detail="rate limit")
    remy.report_status("blocked", detail="git push --force")
    return kira, [one["id"] for one in asked]


def test_each_kind_is_answered_in_place_on_a_phone(server, visit):
    kira, (command, edit, questions) = one_of_each(server)
    page, client = visit(server, **PHONE), server.client()
    expect(page).to_have_title("(6) Home · hcom")

    def answer(row, button, outcome, **typed):
        for name, text in typed.items():
            page.locator(f"{row} [name={name}]").fill(text)
        page.locator(row).get_by_role("button", name=button).tap()
        expect(page.locator(f"{row} .outcome")).to_contain_text(outcome)

    answer(f"#need-approval-{command}", "Deny", "Denied", reason="Not all")
    answer(f"#need-approval-{edit}", "Approve", "Approved")
    page.get_by_role("radio", name="SQLite").check()
    answer(f"#need-approval-{questions}", "Answer", "one answer to each")
    answer(f"#need-approval-{questions}", "Answer", "Answered", words1="None")
    answer(".need.request", "Reply", "Answered", text="Yes")
    answer(".need.failed", "Send", "Sent", text="Try again")
    expect(page).to_have_title("(2) Home · hcom")
    assert (client.approval(command)["reason"], client.approval(edit)["state"]) == ("Not all", "approved")
    assert client.approval(questions)["answers"] == [["SQLite"], ["None"]]
    assert [mail["text"] for mail in kira.inbox()] == ["Yes", "Try again"]


def test_an_update_moves_no_button_and_keeps_what_is_typed(server, visit):
    luna, nova = server.agent("luna"), server.agent("nova")
    first = luna.ask("", kind="command", text="make one\n" * 9)["id"]
    nova.send("May I?", ["@bigboss"], intent="request")
    page = visit(server, **PHONE)
    field, button = page.get_by_role("textbox", name="Your answer"), page.get_by_role("button", name="Reply")
    field.fill("Half a th")
    place = button.bounding_box()
    server.client().approve(first)
    second = luna.ask("", kind="command", text="make two")["id"]
    expect(page.locator(f"#need-approval-{second}")).to_be_visible()
    expect(page.locator(f"#need-approval-{first}").get_by_text("Approve", exact=True)).to_be_hidden()
    assert button.bounding_box() == place
    expect(field).to_be_focused()
    expect(field).to_have_value("Half a th")
    page.get_by_role("button", name="Clear finished").tap()
    expect(page.locator(".need")).to_have_count(2)


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_axe_finds_nothing_serious_in_any_kind(server, visit, width, scheme):
    _, (command, *_) = one_of_each(server)
    page = visit(server, viewport={"width": width, "height": 800}, color_scheme=scheme)
    for address in ("/", f"/approvals/{command}/"):
        page.goto(address)
        assert not serious_faults(page)
        assert page.evaluate("document.documentElement.scrollWidth") == width
