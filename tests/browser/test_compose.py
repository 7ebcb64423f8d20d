"""The form for a message: whom it reaches, and that its draft is never lost or sent twice."""

from playwright.sync_api import expect


def box(page):
    return page.get_by_role("textbox", name="Message")


def send(page):
    page.get_by_role("button", name="Send").click()


def test_the_form_shows_who_will_get_it_as_its_fields_change(server, visit):
    luna, nova, _ = (server.agent(name) for name in ("luna", "nova", "luna-worker"))
    luna.send("Plan", ["@nova"], thread="plan")
    page = visit(server, "/threads/plan/")
    reach = page.locator(".reach")
    expect(reach).to_have_text("Goes to luna, nova.")
    for typed, shown in (("luna", "luna, luna-worker."), ("@=luna", "Goes to luna."), ("lnua", "Did you mean")):
        page.get_by_role("combobox", name="To").fill(typed)
        expect(reach).to_contain_text(shown)
    box(page).fill("Only you")
    send(page)
    expect(page.get_by_role("alert")).to_contain_text("No agent matches @lnua")
    page.get_by_role("combobox", name="To").clear()
    page.get_by_role("link", name="Reply").click()
    expect(reach).to_contain_text("Goes to luna.")
    send(page)
    expect(page.locator("article").last).to_contain_text("Only you")
    expect(box(page)).to_be_empty()
    expect(reach).to_have_text("Goes to luna, nova.")
    assert [[mail["text"] for mail in agent.inbox()] for agent in (luna, nova)] == [["Only you"], ["Plan"]]


def test_an_answer_in_the_threads_box_ends_the_askers_wait(server, visit):
    server.agent("luna").send("Starting", ["@bigboss"], thread="ship")
    page = visit(server, "/threads/ship/")
    asking = ("@bigboss", "--name", "luna", "--thread", "ship", "--intent", "request", "--wait", "60", "--", "May I?")
    waiter = server.spawn("send", *asking)
    expect(page.get_by_label("Answer luna's question")).to_be_checked()
    box(page).fill("Go ahead")
    send(page)
    assert "Go ahead" in waiter.communicate(timeout=90)[0]
    expect(page.get_by_label("Answer luna's question")).to_be_hidden()


def test_words_typed_before_a_question_came_do_not_answer_it(server, visit):
    luna = server.agent("luna")
    luna.send("Starting", ["@bigboss"], thread="ship")
    page = visit(server, "/threads/ship/")
    box(page).fill("Yes, good")
    luna.send("Drop the table?", ["@bigboss"], intent="request", thread="ship")
    expect(page.get_by_label("Answer luna's question")).to_be_visible()
    expect(page.get_by_label("Answer luna's question")).not_to_be_checked()


def test_a_draft_outlasts_a_lost_answer_an_outage_and_a_logout_and_is_stored_once(server, visit):
    luna = server.agent("luna")
    asked = luna.send("Done", ["@bigboss"], thread="ship")["event_id"]
    page = visit(server, "/threads/ship/")
    page.get_by_role("link", name="Reply").click()
    box(page).fill("Thank you")

    page.route("**/compose/", lambda route: (route.fetch(), route.abort()), times=1)
    send(page)
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
    page.reload()
    server.stop()
    send(page)
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
    server.start()
    page.context.clear_cookies(name="hcom_session")
    send(page)
    page.get_by_role("alert").get_by_role("link", name="Log in").click()
    page.goto(server.client().post("login-links/")["url"])
    page.goto("/threads/ship/")

    expect(box(page)).to_have_value("Thank you")
    expect(page.locator(".replying")).to_contain_text(f"luna, #{asked}")
    send(page)
    expect(box(page)).to_be_empty()
    assert [(mail["text"], mail["reply_to"]) for mail in luna.inbox()] == [("Thank you", asked)]


def test_going_back_finds_an_unsent_draft_but_not_a_sent_one(server, visit):
    server.agent("luna")
    page = visit(server, "/compose/?to=@luna")
    box(page).fill("Once")
    page.get_by_role("link", name="Threads").click()
    page.go_back()
    expect(box(page)).to_have_value("Once")
    page.get_by_role("button", name="Send").dblclick()
    expect(page.locator("article")).to_contain_text("Once")
    page.go_back()
    expect(box(page)).to_be_empty()
    assert len(list(server.client().pages("messages/"))) == 1
