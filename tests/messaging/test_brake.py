from itertools import cycle, islice, pairwise

import pytest
from django.contrib.auth.models import User

from messaging.callers import Caller
from messaging.models import Delivery, Event
from messaging.services.sending import send_message
from tests.support.api import Api

EDIT = {"exchange": "1", "key": "s", "kind": "tool", "tool": "Edit", "edits": [{"file": "/work/a.py", "diff": "+a"}]}


@pytest.fixture(autouse=True)
def nine_hops(settings):
    settings.HCOM_MAX_HOPS = 9


def hook(agent):
    """Takes delivery as hooks and runners do, and returns the texts."""
    mail = agent.get("inbox/", brake=True)["results"]
    agent.post("inbox/receipts/", {"event_ids": [message["event_id"] for message in mail]})
    return [message["text"] for message in mail]


def talk(*ring, most=40, to=None):
    """Each passes the word to the next. Returns the hop that was paused, if one was."""
    for agent in ring:
        agent.get("inbox/", brake=True)
    for hop, (sender, recipient) in enumerate(islice(pairwise(cycle(ring)), most), 1):
        sent = sender.send(to or f"@{recipient.name}", f"hop {hop}")
        is_shown = f"hop {hop}" in hook(recipient)
        assert is_shown != any(one.get("paused") for one in sent["recipients"])
        if not is_shown:
            return hop
    return None


def notices():
    return [event.message.text for event in Event.objects.filter(context="loop_paused", actor_kind="system")]


def person_writes(to):
    send_message(Caller.for_user(User.objects.get_or_create(username="sam")[0]), text="Go on", to=[to])


@pytest.mark.parametrize("limit", [4, 9, 30])
@pytest.mark.parametrize("size", [2, 3])
def test_a_ring_is_paused_at_the_limit_and_the_people_are_told_once(luna, nova, kira, settings, size, limit):
    settings.HCOM_MAX_HOPS = limit
    assert talk(*[luna, nova, kira][:size]) == limit
    [notice] = notices()
    assert ("kira, " if size == 3 else "of ") + "luna and nova is paused" in notice


@pytest.mark.parametrize("size", [2, 3])
def test_agents_that_answer_before_their_receipts_are_paused_at_the_limit_too(device, luna, nova, kira, size):
    def hops_until_paused(*ring):
        for hop, (sender, recipient) in enumerate(islice(pairwise(cycle(ring)), 40), 1):
            sent = sender.send(f"@{recipient.name}")
            hook(sender)
            if sent["recipients"][0].get("paused"):
                return hop
        return None

    ring = [luna, nova, kira][:size]
    for agent in ring:
        hook(agent)
    assert hops_until_paused(*ring) == 9
    device.post("agents/luna/release/")
    assert hops_until_paused(*ring[9 % size :], *ring[: 9 % size]) == 9


def test_a_receipt_that_lands_while_a_send_waits_for_the_lock_is_counted(luna, nova, monkeypatch):
    talk(luna, nova, most=7)
    nova.send("@luna")

    def send_after_a_receipt(caller, **fields):
        assert hook(luna)
        return send_message(caller, **fields)

    monkeypatch.setattr("messaging.api.messages.send_message", send_after_a_receipt)
    assert luna.send("@nova")["recipients"][0]["paused"]


def test_paused_mail_is_kept_and_shown_as_paused_and_other_mail_passes_it(device, luna, nova, kira):
    talk(luna, nova)
    again = luna.send("@nova", "again")["event_id"]
    kira.send("@nova", "other")
    assert hook(nova) == ["other"]
    assert device.get(f"messages/{again}/")["recipients"][0]["state"] == "paused"
    assert device.get("agents/nova/")["paused_count"] == 2
    assert nova.read() == ["hop 9", "again"]
    assert len(notices()) == 1


def test_a_limit_of_zero_pauses_nothing_and_lets_paused_mail_through(luna, nova, settings):
    talk(luna, nova)
    settings.HCOM_MAX_HOPS = 0
    assert hook(nova) == ["hop 9"]
    assert talk(nova, luna, most=12) is None


def test_scripts_that_read_for_themselves_are_never_paused(luna, nova):
    for sender, recipient in islice(pairwise(cycle([luna, nova])), 14):
        assert "paused" not in sender.send(f"@{recipient.name}")["recipients"][0]
        assert recipient.read() == ["Hello"]
    assert notices() == []


@pytest.mark.parametrize("name", ["luna", "nova"])
@pytest.mark.parametrize("way", ["release", "message", "prompt", "button"])
def test_a_person_lets_it_go_on_for_a_whole_new_count(device, luna, nova, admin_client, way, name):
    talk(luna, nova)
    if way == "release":
        assert device.post(f"agents/{name}/release/") == {"released": 1}
    elif way == "message":
        person_writes(f"@{name}")
    elif way == "prompt":
        Api(device.token, device.device_id, name).post("inbox/prompted/")
    else:
        assert f'action="/agents/nova:{device.device_id}/release/"' in admin_client.get("/").text
        assert admin_client.post(f"/agents/{name}/release/").status_code == 302
        assert "/release/" not in admin_client.get("/").text
    assert "hop 9" in hook(nova)
    assert not Delivery.objects.filter(agent=None, queued=True).exists()
    assert talk(nova, luna) == 9
    assert len(notices()) == 2


def test_agents_scripts_and_notices_release_nothing(device, luna, nova, kira):
    talk(luna, nova)
    assert kira.refused("agents/nova/release/", {})["status"] == 403
    kira.send("@nova", **{"from": "bigboss"})
    device.post("messages/", {"to": ["@nova"], "text": "Built", "from": "ci"}, **{"Hcom-User": "sam"})
    assert "hop 9" not in hook(nova)
    device.post("messages/", {"to": ["@nova"], "text": "Go on"}, **{"Hcom-User": "sam"})
    assert hook(nova) == ["hop 9", "Go on"]


def test_a_notice_leaves_the_count_as_it_is(luna, nova, kira):
    talk(luna, nova, most=8)
    luna.send("@kira", intent="request")
    kira.stop()
    assert "stopped without" in hook(luna)[0]
    assert luna.send("@nova")["recipients"][0]["paused"]


def test_an_edit_starts_the_count_again_even_if_news_of_it_follows_the_message(luna, nova):
    talk(luna, nova, most=7)
    luna.upload(EDIT)
    assert talk(nova, luna) == 9


def test_a_loop_of_broadcasts_reaches_no_bystander_whose_work_does_not_release_it(luna, nova, kira):
    hook(kira)
    assert talk(luna, nova, to="@all") == 9
    assert hook(kira)[-1] == "hop 8"
    kira.upload(EDIT)
    person_writes("@kira")
    assert (hook(kira), hook(nova)) == (["Go on"], [])


@pytest.mark.parametrize("one_by_one", [False, True])
def test_a_lead_who_collects_fifty_reports_and_answers_each_is_not_paused(device, luna, one_by_one):
    team = [device.start(f"team-{number}") for number in range(50)]
    hook(luna)
    if not one_by_one:
        luna.send("@team-", "Task")
    for member in team:
        if one_by_one:
            luna.send(f"@{member.name}", "Task")
        assert hook(member) == ["Task"]
        member.send("@luna", "Report")
        assert hook(luna) == ["Report"]
        luna.send(f"@{member.name}", "Thanks")
        assert hook(member) == ["Thanks"]
    assert notices() == []


def test_a_name_that_comes_back_finds_the_loop_paused_until_it_is_prompted(device, luna, nova):
    talk(luna, nova)
    nova.stop()
    device.start("nova")
    assert hook(nova) == []
    nova.post("inbox/prompted/")
    assert hook(nova) == ["hop 9"]


def test_a_successor_has_the_project_and_the_paused_mail_until_it_is_prompted(device, luna):
    stay = device.post("agents/", {"name": "nova", "project": "shop"})["stay"]
    talk(luna, Api(device.token, device.device_id, "nova"))
    successor = device.post("agents/nova/take-over/", {"stay": stay, "successor": {"name": "kira"}})
    assert (successor["project"], successor["paused_count"]) == ("shop", 1)
    kira = Api(device.token, device.device_id, "kira")
    assert "hop 9" not in hook(kira)
    kira.post("inbox/prompted/")
    assert hook(kira) == ["hop 9"]
