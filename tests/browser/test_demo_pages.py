import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.pages import page_addresses

FIX = "A grace period for refreshed tokens"
ADMIN_PAGES = ("", "messaging/message/", "messaging/message/4/change/", "moderate/redact-message/?id=4")


def addresses(demo):
    [fix] = [bundle["bundle_id"] for bundle in demo.client().pages("bundles/") if bundle["title"] == FIX]
    held = demo.client().get(f"bundles/{fix}/expand/")
    parts = {"file": 3, "path": "shop/auth/sessions.py", "commit": held["tree"]["head"], "exchange": 3}
    parts["event"] = held["events"][0]["id"]
    pages = page_addresses(agent="luna", thread="token-refresh", message=4, bundle=fix, word="token", **parts)
    return [*pages, "/login/", *(f"/admin/{page}" for page in ADMIN_PAGES)]


def serious_faults(page):
    # To preload, axe would add style elements, which the policy refuses.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [
        (page.url, fault["id"], node["html"], node["failureSummary"]) for fault in serious for node in fault["nodes"]
    ]


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_axe_finds_nothing_serious_and_nothing_overflows(demo, visit, width, scheme):
    page, faults = visit(demo, viewport={"width": width, "height": 800}, color_scheme=scheme), []
    for address in addresses(demo):
        assert page.goto(address).ok, address
        page.evaluate("document.querySelectorAll('main details').forEach(fold => fold.open = true)")
        faults += serious_faults(page)
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((address, "wider than the window"))
    assert not faults, "\n".join(map(str, faults))


def test_a_chain_is_walked_from_a_thread(demo, visit):
    page = visit(demo, "/threads/token-refresh/")
    page.locator(".card", has_text=FIX).click()
    expect(page.locator("#files")).to_contain_text("GRACE = timedelta(seconds=10)")
    page.get_by_role("link", name="Chain").click()
    expect(page.locator("#here")).to_contain_text(FIX)
    expect(page.locator(".chain .chain")).to_contain_text("Let only one tab refresh")
    page.locator("article", has_text="Lock the token").get_by_role("link", name="Centre here").click()
    expect(page.locator("#here").get_by_text("+@tokens.transaction")).to_be_visible()
    page.get_by_role("link", name="Why two tabs log each other out").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Why two tabs log each other out")


def test_the_keyboard_skips_to_the_content(demo, visit):
    page = visit(demo)
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="New message")).to_be_focused()


def test_the_api_reference_makes_a_call_under_the_policy(demo, visit):
    page = visit(demo, "/api/docs/")
    operation = page.locator("#operations-threads-list_threads .opblock-summary-control")
    expect(operation).to_be_visible()
    assert not serious_faults(page)
    operation.click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("token-refresh")


def test_the_demo_refuses_a_store_that_is_in_use(demo):
    assert "not empty" in demo.manage("demo", status=1).stderr
