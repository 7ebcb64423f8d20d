from playwright.sync_api import expect

from tests.browser.test_demo_pages import serious_faults


def upload(agent, *steps):
    agent.post("agents/luna/transcript/", {"entries": [{"exchange": "one", **step} for step in steps]})


def test_an_agents_page_follows_its_talk_and_a_hit_opens_at_its_place(server, visit):
    luna = server.agent("luna")
    calls = [{"key": str(n), "kind": "tool", "tool": "Bash", "command": f"make part{n}"} for n in range(140)]
    calls[130]["output"] = "A walrus appeared"
    calls[135] |= {"output": "1 FAILED", "is_error": True, "exit_code": 1}
    plan = {"key": "plan", "kind": "plan", "text": "1. Build\n2. Feed", "status": "approved"}
    todos = {"key": "todos", "kind": "todos", "text": "[in_progress] Build\n[pending] Feed"}
    upload(luna, {"key": "prompt", "kind": "prompt", "text": "Build the zoo"}, plan, todos, *calls)
    page = visit(server, "/agents/luna/")
    # The second comes after the page's first look, and with no event in the log.
    for said in ("Nearly done", "All done"):
        upload(luna, {"key": said, "kind": "text", "text": said})
        expect(page.locator(".step").last).to_contain_text(said, timeout=20_000)
    faults = serious_faults(page)

    page.goto("/search/?q=zoo+walrus")
    page.get_by_role("link", name="Transcript, exchange 1").click()
    expect(page.locator("[data-found] mark")).to_have_text("walrus")
    expect(page.locator("[data-found] mark")).to_be_in_viewport()
    assert faults + serious_faults(page) == []
