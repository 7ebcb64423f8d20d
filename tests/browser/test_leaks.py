import pytest
from playwright.sync_api import expect

from tests.browser.test_demo_pages import serious_faults

LEAK = "<b>walrus</b>\n  tusk-4471"


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_a_leak_is_pasted_reviewed_and_redacted(server, visit, width, scheme):
    luna = server.agent("luna")
    luna.post("messages/", {"to": ["@bigboss"], "text": f"<i>Use</i> {LEAK} {'x' * 200}"})
    snapshots = [{"path": "deploy/notes.txt", "text": f"Log in with\n{LEAK}\n"}]
    luna.post("bundles/", {"title": "Deploy", "description": f"The key is {LEAK}", "snapshots": snapshots})
    page = visit(server, "/admin/", viewport={"width": width, "height": 800}, color_scheme=scheme)
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.get_by_role("link", name="Remove a leak").click()
    page.get_by_label("The text").fill(f" {LEAK}\n")
    assert not serious_faults(page)
    page.get_by_role("button", name="Find").click()
    expect(page.get_by_role("status")).to_contain_text("3 records hold the text")
    expect(page.get_by_text("<i>Use</i> [redacted by a moderator]")).to_be_visible()
    assert not serious_faults(page) and page.evaluate("document.documentElement.scrollWidth") <= width
    page.get_by_label("Reason").fill("It leaked")
    page.get_by_role("button", name="Redact all").click()
    expect(page.get_by_text("redacted 3 records")).to_be_visible()
    assert "walrus" not in page.content() + str(addresses) + str(page.context.cookies())
