"""Who gets what a person writes, and that the form says so beforehand."""

import re

import pytest
from django.utils.html import strip_tags

from tests.support.pages import html_of, link, logged_in


def write(person, **fields):
    """Sends, and returns the message, whose recipients are checked against those that the form showed."""
    shown = re.findall(r"<strong>(.*?)</strong>", person.get("/compose/reach/", fields).text)
    event_id = person.post("/compose/", {"text": "Hello", **fields}).url.rpartition("#m")[2]
    message = person.get(f"/api/v1/messages/{event_id}/").json()
    message["to"] = [recipient["name"] for recipient in message["recipients"]]
    assert message["to"] == shown
    return message


@pytest.mark.parametrize("thread", ["", "plan"])
def test_a_reply_to_one_agents_answer_goes_to_that_agent_alone(member, luna, nova, thread):
    asked = write(member, to="luna nova", thread=thread)["event_id"]
    answer = nova.send("", reply_to=asked)["event_id"]
    assert write(member, reply_to=answer)["to"] == ["nova"]
    assert "Goes to nova." in strip_tags(html_of(member, f"/messages/{answer}/"))


@pytest.mark.parametrize("thread", ["", "plan"])
def test_a_follow_up_goes_to_the_very_recipients_of_ones_own_message(member, device, luna, nova, thread):
    device.start("luna-worker")
    write(member, to="@all", thread=thread)
    first = write(member, to="@=luna", thread=thread)["event_id"]
    assert write(member, reply_to=first)["to"] == ["luna"]
    assert "Goes to luna." in strip_tags(html_of(member, f"/messages/{first}/"))
    assert write(logged_in("other"), reply_to=first)["to"] == ["bigboss"]


def test_an_agents_follow_up_outside_a_thread_goes_to_its_recipients(luna, nova, kira):
    assert luna.send("", reply_to=luna.send("@nova")["event_id"])["delivered_to"] == ["nova"]


def test_an_agents_page_offers_to_write_to_it_alone(member, device, luna):
    device.start("luna-worker")
    form = html_of(member, link(html_of(member, "/agents/luna/"), "Write to luna"))
    assert "Goes to luna." in strip_tags(form)


@pytest.mark.parametrize(("to", "answers"), [("", True), ("@luna @nova", True), ("@nova", False)])
def test_the_threads_box_answers_the_question_above_it_unless_written_to_others(member, luna, nova, to, answers):
    asked = luna.send("@bigboss @nova", "May I?", intent="request", thread="ship")["event_id"]
    assert f'name="question" value="{asked}" checked' in html_of(member, "/threads/ship/")
    assert write(member, thread="ship", question=asked, to=to)["reply_to"] == (asked if answers else None)
    assert (f'name="question" value="{asked}"' in html_of(member, "/threads/ship/")) != answers


def test_a_retry_after_the_question_was_answered_is_the_same_message(member, luna):
    asked = luna.send("@bigboss", intent="request", thread="ship")["event_id"]
    for question in (asked, ""):
        member.post("/compose/", {"text": "Yes", "thread": "ship", "question": question, "key": "the same"})
    assert luna.read() == ["Yes"]


def test_the_form_gives_the_refusal_that_a_send_would_get_or_says_that_nobody_is_there(member, luna):
    assert "Did you mean @luna?" in html_of(member, "/compose/reach/?to=lnua")
    sent = luna.send("@bigboss")["event_id"]
    luna.stop()
    assert "Goes to nobody" in html_of(member, f"/messages/{sent}/")
