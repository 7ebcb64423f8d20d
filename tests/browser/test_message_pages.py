"""Messages on a page: exact, current, and where the reader left them."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_demo_pages import serious_faults

PASTED = "rm -rf build/*/*.o __init__.py\n- 2**10 `pwd`\n    C:\\Users\\me\\.ssh"
PHONE = {"width": 360, "height": 800}


def moderate(page, action, target):
    other = page.context.new_page()
    other.goto(f"/admin/moderate/{action}/?id={target}")
    other.get_by_label("Reason").fill("It had to be")
    other.locator("input.default").dblclick()
    expect(other.get_by_text("Done and logged").first).to_be_visible()
    other.close()


def test_a_busy_thread_stays_current_around_the_reader_and_says_that_more_has_come(server, visit):
    luna, nova = server.agent("luna"), server.agent("nova")
    sent = [luna.send(f"Note {n}", ["@nova"], intent="request", thread="busy")["event_id"] for n in range(20)]
    page = visit(server, "/threads/busy/")
    page.get_by_role("textbox", name="Message").fill("Half a thought")
    being_read = page.locator(f"#m{sent[5]}")
    being_read.scroll_into_view_if_needed()
    place = being_read.bounding_box()["y"]
    for more, shown in ((35, "35 new messages"), (15, "40+ new messages")):
        for _ in range(more):
            luna.send("More", ["@nova"], thread="busy")
        expect(page.get_by_role("button", name=shown)).to_be_visible()
    assert abs(being_read.bounding_box()["y"] - place) <= 1

    nova.send("Done", intent="ack", reply_to=sent[5])
    expect(being_read).to_contain_text("nova answered")
    moderate(page, "redact-message", sent[6])
    expect(page.locator(f"#m{sent[6]}")).to_contain_text("redacted by a moderator")
    moderate(page, "lock-thread", 1)
    expect(page.locator("#lock")).to_contain_text("has locked this thread")
    expect(page.get_by_role("textbox", name="Message")).to_have_value("Half a thought")
    page.get_by_role("button", name="new messages").click()
    expect(page.get_by_text("More", exact=True).first).to_be_in_viewport()
    page.goto("/admin/hcomsite/moderationentry/")
    expect(page.locator("#result_list tbody tr")).to_have_count(2)


def test_new_mail_does_not_push_what_is_being_read_off_the_inbox(server, visit):
    luna = server.agent("luna")
    sent = [luna.send(f"Note {n}", ["@bigboss"])["event_id"] for n in range(30)]
    page = visit(server, "/inbox/?unread=1")
    being_read = page.locator(f"#m{sent[3]}")
    being_read.scroll_into_view_if_needed()
    place = being_read.bounding_box()["y"]
    for _ in range(10):
        luna.send("More", ["@bigboss"])
    expect(page.get_by_role("button", name="10 new messages")).to_be_visible()
    assert abs(being_read.bounding_box()["y"] - place) <= 1
    page.get_by_role("button", name="Mark all read").click()
    expect(page.get_by_text("Nothing unread")).to_be_visible()


def test_a_message_is_copied_exactly_and_stays_as_typed_through_an_update(server, visit):
    luna = server.agent("luna")
    luna.send(f"**Run** this:\n{PASTED}", ["@bigboss"])
    page = visit(server, "/inbox/")
    text = page.locator(".prose").last
    assert PASTED in text.inner_text().replace("\n\n", "\n")
    page.get_by_text("As typed").click()
    luna.send("Later", ["@bigboss"])
    expect(page.get_by_text("Later")).to_be_visible()
    assert text.inner_text().endswith(f"**Run** this:\n{PASTED}")


def test_a_request_is_closed_once_the_person_confirms(server, visit):
    server.agent("nova")
    server.agent("luna").send("Review this", ["@nova"], intent="request")
    page = visit(server, "/requests/")
    server.hcom("stop", "nova")
    expect(page.locator("article")).to_contain_text("has stopped")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Close request").click()
    expect(page.get_by_text("Every request has been answered")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_longest_names_fit_a_phone(server, visit, scheme):
    name = "w" * 64
    sent = server.agent("m" * 40).send(PASTED, ["@bigboss"], intent="request", thread=name)["event_id"]
    page = visit(server, viewport=PHONE, color_scheme=scheme)
    for address in ("/", "/threads/", f"/threads/{name}/", "/inbox/", "/requests/", f"/messages/{sent}/", "/events/"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address
    page.goto(f"/threads/{name}/")
    assert not serious_faults(page)


def test_the_api_pages_example_works_and_an_agents_header_is_refused_with_the_cause(server, visit):
    server.agent("luna")
    page = visit(server, "/api/docs/")
    page.locator("#operations-messages-send_message .opblock-summary-control").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("event_id")
    page.get_by_placeholder("Hcom-Agent").fill("luna")
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("cannot use the Hcom-Agent header")
