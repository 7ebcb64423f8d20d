import pytest
from django.test import Client

from messaging.models import Message
from tests.bundles.making import GITHUB_TOKEN
from tests.support.pages import html_of, logged_in


@pytest.fixture
def person(device):
    return logged_in("member")


def test_a_message_goes_out_as_the_person_with_its_intent_and_targets(person, luna, nova, kira):
    fields = {"to": "@luna, nova", "text": "One\r\nTwo", "intent": "request", "thread": "plan"}
    assert person.post("/compose/", fields).url.startswith("/threads/plan/#m")
    [mail] = nova.inbox()
    assert (mail["from"], mail["sender_kind"], mail["intent"], mail["text"]) == (
        "member",
        "human",
        "request",
        "One\nTwo",
    )
    assert (len(luna.inbox()), kira.inbox()) == (1, [])


def test_a_reply_answers_the_request_and_takes_it_off_the_home_page(person, luna):
    asked = luna.send("@bigboss", "May I deploy?", intent="request")["event_id"]
    assert f"need-request-{asked}" in html_of(person, "/")
    person.post("/compose/", {"text": "Yes", "intent": "ack", "reply_to": asked})
    assert luna.read() == ["Yes"]
    assert f"need-request-{asked}" not in html_of(person, "/")
    assert "May I deploy?" in html_of(person, "/inbox/")


@pytest.mark.parametrize(("replier", "state"), [("page", "delivered"), ("api", "delivered"), ("agent", "queued")])
def test_only_a_reply_from_a_person_marks_the_peoples_mail_read(person, luna, nova, replier, state):
    sent = luna.send("@bigboss @nova", "Done")["event_id"]
    reply = {"text": "Thanks", "reply_to": sent}
    if replier == "page":
        person.post("/compose/", reply)
    elif replier == "api":
        person.post("/api/v1/messages/", reply, content_type="application/json")
    else:
        nova.post("messages/", reply)
    assert luna.read() == ["Thanks"]
    states = {one["name"]: one["state"] for one in luna.get(f"messages/{sent}/")["recipients"]}
    assert states == {"bigboss": state, "nova": "queued"}


def test_a_token_is_masked_and_the_writer_told_unless_the_box_is_ticked(person, luna):
    form = {"to": "@luna", "text": f"Use {GITHUB_TOKEN}", "key": "the same"}
    assert "tick Keep secrets" in person.post("/compose/", form, follow=True).text
    assert "tick Keep secrets" not in person.post("/compose/", {**form, "keep_secrets": "on"}, follow=True).text
    assert [GITHUB_TOKEN in text for text in luna.read()] == [False, True]


def test_the_box_stays_ticked_after_a_refusal_but_no_link_ticks_it(person):
    refused = person.post("/compose/", {"to": "@nobody", "text": "Hello", "keep_secrets": "on"})
    assert 'name="keep_secrets" checked' in refused.text
    assert 'name="keep_secrets">' in html_of(person, "/compose/?keep_secrets=on")


def test_looking_leaves_mail_unread_until_it_is_marked(person, luna):
    sent = luna.send("@bigboss", "Done")["event_id"]
    html_of(person, "/inbox/")
    assert luna.get(f"messages/{sent}/")["recipients"][0]["state"] == "queued"
    person.post("/inbox/read/", {"id": sent})
    assert luna.get(f"messages/{sent}/")["recipients"][0]["state"] == "delivered"


def test_a_refusal_gives_its_cause_and_keeps_the_draft(person, luna):
    response = person.post("/compose/", {"to": "@lnua", "text": "\nA long draft", "intent": "request", "thread": "t"})
    assert response.status_code == 400
    assert "Did you mean @luna?" in response.text
    assert ">\n\nA long draft</textarea>" in response.text
    assert 'value="request" checked' in response.text
    assert not Message.objects.exists()


def test_a_form_that_is_sent_twice_makes_one_message(person, luna):
    for text in ("Hello", "Hello", "Edited after going back"):
        person.post("/compose/", {"to": "@luna", "text": text, "key": "the same"})
    assert luna.read() == ["Hello", "Edited after going back"]


def test_the_writer_is_told_when_nobody_gets_it(person):
    assert "sent to nobody" in person.post("/compose/", {"text": "Anyone?"}, follow=True).text


def test_a_form_from_another_site_is_refused(person, luna):
    stranger = Client(enforce_csrf_checks=True)
    stranger.cookies = person.cookies
    assert stranger.post("/compose/", {"text": "Hello"}).status_code == 403
    assert luna.inbox() == []
