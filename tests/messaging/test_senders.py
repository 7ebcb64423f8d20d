"""Who counts as a message's sender, and when they may send."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db.models import F

from messaging.models import Agent, Event
from messaging.services.moderation import set_muted
from tests.support.api import Api

AS_CI = {"from": "ci"}


def names(sent):
    return [one["name"] for one in sent["recipients"]]


@pytest.mark.parametrize("to", ["@luna", "@all", ""])
def test_an_agent_gets_what_its_own_shell_sends_under_another_name(luna, to):
    assert luna.send(to, **AS_CI)["delivered_to"] == ["luna"]
    assert [mail["from"] for mail in luna.inbox()] == ["ci"]


def test_what_is_sent_under_another_name_neither_answers_for_the_agent_nor_joins_it_to_a_thread(luna, nova):
    request = nova.send("@luna", intent="request")["event_id"]
    luna.send("@nova", reply_to=request, thread="build", **AS_CI)
    assert [one["event_id"] for one in luna.get("requests/")["results"]] == [request]
    assert luna.get("threads/build/")["members"] == ["nova"]


def test_an_agent_is_not_woken_to_hear_of_its_own_idleness(luna):
    luna.send("@luna", intent="request", **AS_CI)
    luna.read()
    luna.report("listening")
    assert luna.read() == []


@pytest.mark.parametrize("to", ["", "@ci"])
def test_an_answer_to_a_bot_is_sent_to_that_bot(device, luna, to):
    bot = Api(device.post("tokens/", {"bot": "ci"})["token"], None)
    request = bot.send("@luna", intent="request")["event_id"]
    answer = luna.send(to, "Done", reply_to=request)
    [seen] = bot.get("messages/", reply_to=request)["results"]
    assert (names(answer), names(seen), seen["text"]) == (["ci"], ["ci"], "Done")
    assert names(bot.send("", reply_to=request)) == ["luna"]


def test_a_bots_name_still_reaches_the_agents_that_it_means(device, luna):
    request = device.send("@luna", **AS_CI)["event_id"]
    device.start("ci-runner")
    assert names(luna.send("@ci", reply_to=request)) == ["ci-runner", "ci"]


def test_an_answer_to_a_bot_in_the_browser_names_it(client, device):
    request = device.send("@bigboss", intent="request", **AS_CI)["event_id"]
    client.force_login(User.objects.create_user("ada"))
    page = client.post("/compose/", {"text": "Ship it", "reply_to": request}, follow=True).text
    assert "to nobody" not in page
    assert "ci <span>sent</span>" in page


def test_muting_an_agent_mutes_its_subagents_old_and_new(device, luna):
    old = device.start(parent="luna")
    set_muted(Agent.objects.get(name="luna"), True)
    family = [old, device.start(parent="luna"), device.start(parent=old.name)]
    for subagent in family:
        assert subagent.refused("messages/", {"text": "Hi"})["code"] == "muted"
        assert subagent.refused("bundles/", {"title": "Hi", "description": "Hi"})["code"] == "muted"
    assert all(agent["muted"] for agent in device.get("agents/")["results"])
    set_muted(Agent.objects.get(name="luna"), False)
    assert all(subagent.send("@=luna")["delivered_to"] == ["luna"] for subagent in family)


def test_a_clock_that_steps_back_an_hour_neither_stops_a_sender_nor_lifts_its_limit(luna, settings):
    def use_up_the_limit():
        model = Event.objects.filter(pk=luna.send("")["event_id"]).values().get()
        Event.objects.bulk_create(Event(**{**model, "id": None}) for _ in range(settings.HCOM_RATE_LIMIT - 1))

    use_up_the_limit()
    Event.objects.update(timestamp=F("timestamp") + timedelta(hours=1))
    use_up_the_limit()
    refusal = luna.refused("messages/", {"text": "Hello"})
    assert (refusal["status"], int(refusal["hint"].split()[1]) <= 60) == (429, True)
