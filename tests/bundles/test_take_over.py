import pytest

from messaging.models import Agent
from tests.support.api import Api

HANDOFF = {"title": "Work", "description": "Half done", "handoff": True}


def request_for(device, old, name="nova", **successor):
    bundle = device.post("bundles/", {**HANDOFF, "agent": old.name})["bundle_id"]
    stay = device.get(f"agents/{old.name}/")["stay"]
    return f"agents/{old.name}/take-over/", {"stay": stay, "bundle": bundle, "successor": {"name": name, **successor}}


def take_over(device, old, name="nova"):
    return Api(device.token, device.device_id, device.post(*request_for(device, old, name))["name"])


def ask(sender, to, text="Please", **fields):
    return sender.send(to, text, intent="request", **fields)["event_id"]


def open_requests(agent, side):
    return [request["event_id"] for request in agent.get("requests/", side=side)["results"]]


def test_the_successor_gets_unread_mail_and_open_requests_and_its_ack_answers_them(device, luna, kira):
    kira.send("@luna", "Old news")
    request = ask(kira, "@luna", "Fix it")
    luna.read()
    kira.send("@luna", "Fresh news")

    nova = take_over(device, luna)

    *moved, notice = nova.read()
    assert moved == ["Fix it", "Fresh news"]
    assert notice.startswith("nova took over from luna") and "hcom bundle cat bundle:" in notice
    assert kira.read() == [f"nova has taken over from luna, and now has your request #{request}."]
    old = device.get("agents/luna/")
    assert (old["status"], old["status_detail"], old["unread_count"]) == ("stopped", "taken over by nova", 0)
    nova.send("", "Fixed", intent="ack", reply_to=request)
    assert kira.read() == ["Fixed"]
    assert open_requests(kira, "awaited") == []


def test_answers_to_the_old_agents_requests_reach_the_last_successor(device, luna, kira):
    request = ask(luna, "@kira")
    vera = take_over(device, take_over(device, luna), "vera")
    vera.read()
    assert open_requests(vera, "awaited") == [request]
    assert open_requests(device.start("luna"), "awaited") == []

    assert vera.send("", "Any news?", reply_to=request)["delivered_to"] == ["kira"]
    kira.read()
    kira.report("listening")
    kira.send("", "Done", intent="ack", reply_to=request)

    assert vera.read() == [f"kira went idle without responding to your request #{request}.", "Done"]


def test_the_successor_can_retract_a_request_that_it_inherited(device, luna, kira):
    request = ask(luna, "@kira")
    assert take_over(device, luna).post(f"messages/{request}/retract/")["withdrawn_from"] == ["kira"]


def test_threads_subscriptions_and_workers_go_to_the_successor(device, luna, kira):
    luna.send("@kira", thread="review")
    subscription = luna.post("subscriptions/", {"filters": {"type": ["life"]}})["id"]
    device.start("helper", is_worker=True, spawned_by="luna")

    nova = take_over(device, luna)

    device.start("luna")
    assert kira.send("", thread="review")["delivered_to"] == ["nova"]
    assert [one["id"] for one in nova.get("subscriptions/")["results"]] == [subscription]
    assert device.get("agents/helper/")["spawned_by"] == "nova"


def test_a_subagents_mail_moves_too_and_nobody_waits_for_itself(device, luna, kira):
    helper = device.start("helper", parent="luna")
    request = ask(kira, "@luna @helper", "Both of you")
    ask(luna, "@helper", "Look around")
    helper.send("@luna", "Found it")

    nova = take_over(device, luna)

    assert nova.read()[:3] == ["Both of you", "Look around", "Found it"]
    assert (open_requests(nova, "owed"), open_requests(nova, "awaited")) == ([request], [])
    assert len(kira.read()) == 1
    assert device.get("agents/helper/")["status"] == "stopped"


def test_the_same_name_goes_on_in_a_new_stay_and_sees_its_requests_again(device, luna, kira):
    request, stay = ask(kira, "@luna", "Fix it"), device.get("agents/luna/")["stay"]
    luna.read()

    take_over(device, luna, "luna")

    assert luna.read()[0] == "Fix it"
    assert kira.read() == [f"luna has moved to a new session, and now has your request #{request}."]
    assert luna.refused("agents/luna/status/", {"status": "active", "stay": stay})["code"] == "agent_stopped"
    luna.stop()
    assert kira.read() == [f"luna stopped without responding to your request #{request}."]


def test_an_agent_that_has_stopped_is_taken_over_and_senders_are_pointed_to_its_successor(device, luna, kira):
    ask(kira, "@luna", "Fix it")
    luna.stop()
    assert take_over(device, luna).read()[0] == "Fix it"
    assert kira.refused("messages/", {"to": ["@luna"], "text": "Hello"})["hint"] == "@nova has taken over from it."


@pytest.mark.parametrize("winner", ["nova", "luna"])
def test_of_two_take_overs_the_second_is_refused_and_a_retry_of_the_first_changes_nothing(device, luna, kira, winner):
    ask(kira, "@luna")
    first, second = request_for(device, luna, winner), request_for(device, luna, "vera")

    answers = [device.post(*first, **{"Idempotency-Key": "once"}) for _ in range(2)]

    assert answers[0] == answers[1]
    assert device.refused(*second)["code"] == "taken_over"
    assert not Agent.objects.filter(name="vera").exists()
    assert len(kira.read()) == 1


def test_a_refused_take_over_stops_nobody(device, luna, kira):
    ask(kira, "@luna", "Fix it")
    device.start("busy", session_id="one")
    path, body = request_for(device, luna)

    assert device.refused(*request_for(device, luna, "busy", session_id="two"))["code"] == "name_taken"
    assert device.refused(path, body | {"bundle": request_for(device, kira)[1]["bundle"]})["code"] == "bad_handoff"

    assert (luna.read(), kira.read()) == (["Fix it"], [])
    assert device.get("agents/luna/")["status"] == "active"


def test_another_device_and_a_subagent_are_told_what_to_do_instead(device, other_device, luna):
    device.start("helper", parent="luna")
    assert "hcom handoff --for luna" in other_device.refused(*request_for(device, luna))["hint"]
    assert device.refused("agents/helper/take-over/")["hint"].startswith("Take over luna")


def test_the_successors_next_handoff_extends_the_one_that_it_took_over(device, luna):
    path, body = request_for(device, luna)
    device.post(path, body)
    assert device.get("handoffs/draft/", agent="nova")["extends"] == body["bundle"]


def test_a_handoff_says_why_the_agent_failed(device, luna):
    luna.upload({"exchange": "1", "key": "1", "kind": "prompt", "text": "Fix it"})
    luna.report("failed", detail="rate limit")
    refs = device.get("handoffs/draft/", agent="luna")["refs"]
    bundle = device.post("bundles/", {**HANDOFF, "agent": "luna", "refs": refs})["bundle_id"]
    assert device.get(f"bundles/{bundle}/expand/")["opening"][-1]["text"] == "It failed: rate limit."
