import pytest

from hcom_cli.shared.text.agents import agents_text
from hcom_cli.shared.text.mail import mail_header
from messaging.models import Agent
from messaging.services.subscription_notices import SubscriptionReader
from tests.support.credentials import made_up


@pytest.fixture
def luna(device):
    return device.start("luna", project="shop")


@pytest.fixture
def nova(device):
    return device.start("nova", project="Shop")


@pytest.fixture
def kira(device):
    return device.start("kira", project="blog")


def test_here_is_the_senders_project_and_all_is_still_everyone(device, luna, nova, kira):
    old, older = device.start("old"), device.start("older")
    assert luna.send("@here")["delivered_to"] == ["nova"]
    assert kira.send("@here @nova")["delivered_to"] == ["nova"]
    assert old.send("@here")["delivered_to"] == [older.name]
    assert device.send("@here=blog")["delivered_to"] == ["kira"]
    assert len(luna.send("@all")["delivered_to"]) == len(luna.send("")["delivered_to"]) == 4
    assert device.refused("messages/", {"to": ["@here"], "text": "x"})["code"] == "no_project"
    assert device.refused("messages/", {"to": ["@here=shpo"], "text": "x"})["code"] == "unknown_target"


def test_an_agent_named_here_from_before_lives_on_and_no_mail_goes_astray(device, luna, nova):
    assert device.refused("agents/", {"name": "here"})["code"] == "reserved_name"
    Agent.objects.create(device_id=device.device_id, name="here")
    device.start("here")
    assert "@=here" in luna.refused("messages/", {"to": ["@here"], "text": "x"})["hint"]
    assert luna.send("@=here")["delivered_to"] == ["here"]


def test_only_mail_from_another_project_says_so(device, luna, nova, kira):
    for sender in (nova, kira, device):
        sender.send("@luna")
    headers = [mail_header(mail).partition("] ")[2] for mail in luna.inbox()]
    assert headers == ["nova (agent):", "kira (agent, in project blog):", "script (external):"]


def test_an_agent_sees_the_other_project_wherever_it_reads_a_message(device, luna, nova, kira):
    question = luna.send("@nova @kira", intent="request")["event_id"]
    answers = [agent.send("@luna", intent="request", reply_to=question)["event_id"] for agent in (nova, kira)]
    for shown in (
        luna.get("messages/", reply_to=question)["results"],
        luna.get(f"messages/{question}/replies/")["replies"],
        luna.get("requests/")["results"],
        [luna.get(f"messages/{answer}/") for answer in answers],
    ):
        assert [message.get("other_project") for message in shown] == [None, "blog"]
    assert "other_project" not in device.get(f"messages/{answers[1]}/")


def test_a_name_that_is_live_in_another_project_is_refused_until_it_stops(device, luna):
    refusal = device.refused("agents/", {"name": "luna", "project": "blog"})
    assert refusal["detail"] == "luna is live in the project shop, and this is blog."
    for fields in ({}, {"project": ""}, {"project": "shop"}):
        assert device.post("agents/", {"name": "luna", **fields})["project"] == "shop"
    assert device.post("agents/", {"parent": "luna", "repository": {"name": "other"}})["project"] == "shop"
    luna.stop()
    assert device.post("agents/", {"name": "luna", "project": "blog"})["project"] == "blog"


def test_a_send_with_no_target_into_another_projects_thread_is_refused(luna, nova, kira):
    first = luna.send("@nova", thread="review")["event_id"]
    refusal = kira.refused("messages/", {"text": "x", "thread": "review"})
    assert refusal["detail"].startswith("That thread belongs to the project shop, and you are in blog.")
    kira.send("", reply_to=first)
    assert kira.send("", thread="review")["delivered_to"] == ["luna", "nova"]


@pytest.mark.parametrize("name", ["two words", "-x", "x" * 65, made_up("ghp_<36>")])
def test_an_unfit_name_is_refused(device, name):
    assert device.refused("agents/", {"project": name})["code"] == "bad_project"


def test_every_list_has_the_filter(device, luna, kira, admin_client):
    for agent in (luna, kira):
        agent.send("@bigboss", f"word from {agent.name}")
        agent.post("bundles/", {"title": f"word from {agent.name}", "description": "x"})
        agent.upload({"exchange": "1", "key": "p", "kind": "prompt", "text": f"word from {agent.name}"})
    for path, query, count in [
        ("agents/", {}, 1),
        ("events/", {}, 3),
        ("messages/", {}, 1),
        ("bundles/", {}, 1),
        ("search/", {"q": "word"}, 3),
    ]:
        found = device.get(path, project="SHOP", **query)["results"]
        assert len(found) == count and "kira" not in str(found), path
        assert device.get(path, project="nothing", **query)["results"] == []
        page = admin_client.get(f"/{path}", {"project": "shop", **query}).text
        assert "luna" in page and "kira" not in page, path


def test_a_persons_message_belongs_to_the_project_that_it_goes_to(device, luna, kira):
    device.send("@luna", "One")
    device.send("@all", "Both")
    assert [one["text"] for one in device.get("messages/", project="shop")["results"]] == ["One"]


def test_a_subscription_can_be_to_one_project(luna, nova, kira):
    luna.post("subscriptions/", {"filters": {"project": ["Shop"]}})
    kira.report("listening")
    nova.report("listening")
    SubscriptionReader().catch_up()
    [notice] = luna.read()
    assert "nova" in notice and "kira" not in notice


def test_the_list_is_grouped_only_when_there_are_several(device, luna, kira, nova):
    device.start("old")
    lines = agents_text(device.get("agents/")["results"]).splitlines()
    assert [line.split()[1] for line in lines] == ["blog:", "kira", "shop:", "luna", "nova", "project:", "old"]
    assert "Project" not in agents_text(device.get("agents/", project="shop")["results"])
