import pytest
from hypothesis import given
from hypothesis import strategies as st

from messaging.lib.errors import Refused
from messaging.models import Event
from messaging.targets import Recipient, match_target, parse_target
from tests.support.api import Api

CAST = ["luna", "api-luna", "luna-worker", "luna2", "luna_old_1", "api-nova", "dev-team-a", "db", "db-migrate"]


@pytest.fixture
def me(device):
    for name in CAST:
        device.start(name)
    return device.start("me")


@pytest.mark.parametrize(
    ("targets", "expected"),
    [
        ("@luna", ["luna", "api-luna", "luna-worker"]),
        ("@LUNA", ["luna", "api-luna", "luna-worker"]),
        ("@=luna", ["luna"]),
        ("@api-luna", ["api-luna"]),
        ("@api-", ["api-luna", "api-nova"]),
        ("@dev-team", ["dev-team-a"]),
        ("@db-migrate", ["db-migrate"]),
        ("@luna_old_1", ["luna_old_1"]),
        ("@=luna @=luna @nova", ["luna", "api-nova"]),
        ("@me @luna2", ["luna2"]),
        ("@all", CAST),
        ("", CAST),
    ],
)
def test_each_form_of_target(me, targets, expected):
    assert sorted(me.send(targets)["delivered_to"]) == sorted(expected)


def test_an_unknown_target_refuses_the_whole_send_and_suggests_a_name(device, luna, nova):
    device.start("tester")
    before = Event.objects.count()
    refusal = luna.refused("messages/", {"to": ["@nova", "@testre"], "text": "Hi"})
    assert (refusal["code"], refusal["hint"]) == ("unknown_target", "Did you mean @tester?")
    assert Event.objects.count() == before


def test_a_stopped_target_is_refused(luna, nova):
    nova.stop()
    assert luna.refused("messages/", {"to": ["@nova"], "text": "Hi"})["code"] == "stopped_target"


def test_a_message_to_oneself_alone_is_refused(luna):
    assert luna.refused("messages/", {"to": ["@luna"], "text": "Hi"})["code"] == "self_target"


def test_a_broadcast_to_nobody_is_stored(luna):
    sent = luna.send("@all")
    assert sent["delivered_to"] == []
    assert luna.get(f"messages/{sent['event_id']}/")["text"] == "Hello"


def test_words_in_the_text_are_not_targets(luna, nova, kira):
    assert luna.send("@nova", "ask @kira about @dataclass")["delivered_to"] == ["nova"]


def test_bigboss_is_the_people(luna, nova, device):
    sent = luna.send("@bigboss", intent="request")
    assert (sent["delivered_to"], nova.inbox()) == ([], [])
    assert [one["event_id"] for one in device.get("requests/")["results"]] == [sent["event_id"]]


def test_a_persons_name_means_the_people(luna, django_user_model):
    django_user_model.objects.create_user("Owner")
    assert [one["name"] for one in luna.send("@owner")["recipients"]] == ["bigboss"]


def test_a_name_means_the_senders_device_first(luna, nova, other_device):
    other_device.start("nova")
    assert luna.send("@nova")["delivered_to"] == ["nova"]


def test_a_name_reaches_the_one_other_device_that_has_it_and_can_be_answered(luna, other_device):
    far = other_device.start("nova")
    assert luna.send("@nova")["delivered_to"] == [f"nova:{far.device_id}"]
    assert far.send(f"@{far.inbox()[0]['from']}")["delivered_to"] == [f"luna:{luna.device_id}"]


def test_a_name_on_several_other_devices_is_refused_with_the_choices(luna, other_device):
    namesakes = [other_device.start("nova"), Api.new_device().start("nova")]
    hint = luna.refused("messages/", {"to": ["@nova"], "text": "Hi"})["hint"]
    assert all(f"@nova:{one.device_id}" in hint for one in namesakes)
    assert len(luna.send(f"@nova:{other_device.device_id.lower()}")["delivered_to"]) == 1


def test_groups_span_devices(device, luna, other_device):
    device.start("one", tag="api")
    other_device.start("two", tag="api")
    assert luna.send("@api-")["delivered_to"] == ["api-one", f"api-two:{other_device.device_id}"]


@given(st.one_of(st.text(), st.text("@=:-_aB1 ", max_size=12)))
def test_any_text_is_a_target_or_a_refusal(typed):
    try:
        target = parse_target(typed)
    except Refused as refusal:
        assert refusal.code == "bad_target"
    else:
        again = parse_target(typed.swapcase())
        assert (again.form, again.name, again.device_id) == (target.form, target.name, target.device_id)


names = st.from_regex(r"[ab1_]{1,2}(-[ab1_]{1,2}){0,2}", fullmatch=True)
casts = st.lists(st.tuples(names, st.sampled_from(["HOME", "BOXE", "FARR"])), min_size=1, max_size=8, unique=True)


@given(casts)
def test_every_displayed_address_reaches_its_agent_and_the_exact_form_reaches_no_other(cast):
    live = [Recipient(number, name, device, "active", True) for number, (name, device) in enumerate(cast)]
    for agent in live:
        shown = agent.name if agent.device_id == "HOME" else f"{agent.name}:{agent.device_id}"
        assert agent in match_target(parse_target(f"@{shown}"), live, "HOME")
        assert match_target(parse_target(f"@={shown}"), live, "HOME") == [agent]


@given(casts, names)
def test_a_name_matches_whole_parts_only(cast, name):
    live = [Recipient(number, one, "HOME", "active", True) for number, (one, _) in enumerate(cast)]
    for agent in match_target(parse_target(f"@{name}"), live, "HOME"):
        assert f"-{name}-" in f"-{agent.name}-"
