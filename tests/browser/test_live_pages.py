from playwright.sync_api import expect


def test_the_printed_link_logs_in_and_the_first_agent_appears_live(server, visit):
    page = visit(server)
    page.context.clear_cookies()
    page.goto("/")
    expect(page.get_by_role("heading", name="Log in to hcom")).to_be_visible()
    page.goto(server.login_link)
    expect(page.get_by_role("heading", name="No agents yet")).to_be_visible()
    server.hcom("start", "--as", "luna")
    server.hcom("send", "@bigboss", "--name", "luna", "--", "Ready for work")
    expect(page.locator("#agents")).to_contain_text("luna")
    expect(page.locator("#mail")).to_contain_text("Ready for work")
    expect(page.locator("#needs")).to_contain_text("Nothing needs you")
    server.hcom("listen", "-b")
    expect(page.locator("#mail")).to_be_hidden()


def test_a_reply_wakes_a_listening_agent_and_its_receipt_shows_live(server, visit):
    server.agent("luna").send("May I deploy?", ["@bigboss"], intent="request", thread="ship")
    page = visit(server, "/threads/ship/")
    listener = server.spawn("listen", "60", "--name", "luna")
    page.get_by_role("link", name="Reply").click()
    page.get_by_role("radio", name="Ack").check()
    page.get_by_role("textbox", name="Message").fill("Yes, **go**")
    page.keyboard.press("Control+Enter")
    heard = listener.communicate(timeout=90)[0]
    assert "owner (human)" in heard and "Yes, **go**" in heard
    expect(page.locator("article").first.locator("footer")).to_contain_text("bigboss answered")
    expect(page.locator("article").last.locator("footer")).to_contain_text("luna delivered")


def test_a_message_arrives_without_moving_the_page_or_touching_the_draft(server, visit):
    server.agent("nova")
    luna = server.agent("luna")
    for number in range(35):
        luna.send(f"Note {number}", ["@nova"], thread="notes")
    page = visit(server, "/threads/notes/")
    draft, being_read = page.get_by_role("textbox", name="Message"), page.get_by_text("Note 15")
    draft.fill("Half a thought")
    for text, watched in (("While writing", draft), ("While reading", being_read)):
        watched.scroll_into_view_if_needed()
        place = watched.bounding_box()["y"]
        server.hcom("send", "@nova", "--name", "luna", "--thread", "notes", "--", text)
        expect(page.get_by_text(text)).to_be_attached()
        assert abs(watched.bounding_box()["y"] - place) <= 1
    expect(draft).to_have_value("Half a thought")
    expect(draft).to_be_focused()
    expect(being_read).to_be_in_viewport()
    expect(page.locator("#list article")).to_contain_text(["Note 15", "Note 34", "While writing", "While reading"])


def test_a_page_says_when_the_server_is_away_and_catches_up(server, visit):
    luna = server.agent("luna")
    page = visit(server)
    server.stop()
    expect(page.get_by_text("out of reach")).to_be_visible()
    server.start()
    luna.send("Back again", ["@bigboss"])
    expect(page.get_by_text("Back again").first).to_be_visible()
    expect(page.get_by_text("out of reach")).to_be_hidden()


def test_writing_and_redacting_need_no_javascript(server, visit):
    luna = server.agent("luna")
    page = visit(server, "/compose/?to=@luna&thread=keys", java_script_enabled=False)
    page.get_by_role("textbox", name="Message").fill("The password is walrus ![x](http://127.0.0.1:9/x.png)")
    page.get_by_role("button", name="Send").click()
    page.get_by_role("link", name="Redact").click()
    page.get_by_label("Reason").fill("A password")
    page.get_by_role("button", name="Redact").click()
    expect(page.locator("article")).to_contain_text("redacted by a moderator")
    assert [mail["text"] for mail in luna.inbox()] == ["[redacted by a moderator]"]
    page.get_by_role("searchbox").fill("walrus")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing holds all of these words")).to_be_visible()
    page.goto("/admin/hcomsite/moderationentry/")
    expect(page.locator("#result_list")).to_contain_text("A password")
