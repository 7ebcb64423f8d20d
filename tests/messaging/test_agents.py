import pytest

from tests.support.api import Api


@pytest.mark.parametrize("name", ["all", "BigBoss", "system", "a b", "", "luna-", "-x", "lü", "x" * 65, "a:BOXE"])
def test_some_names_are_refused(device, name):
    assert device.refused("agents/", {"name": name})["code"] in ("bad_name", "reserved_name")


def test_a_tag_is_a_prefix_and_the_base_name_still_acts(device, nova):
    assert device.start("Luna", tag="api").name == "api-luna"
    Api(device.token, device.device_id, "LUNA").send("@nova")
    assert nova.inbox()[0]["from"] == "api-luna"


def test_made_up_names_share_no_part_with_a_live_one(device, monkeypatch):
    monkeypatch.setattr("messaging.services.names._SYLLABLES", ["lu", "na"])
    device.start("lulu-lun_nalu")
    assert {device.start().name, device.start().name} == {"luna", "nana"}
    assert len(device.start().name) == 6


def test_a_live_name_is_not_taken_from_another_session(device):
    device.start("luna", session_id="one")
    assert device.refused("agents/", {"name": "luna", "session_id": "two"})["code"] == "name_taken"
    device.start("luna", session_id="one").stop()
    assert device.start("luna", session_id="two").name == "luna"


def test_stopping_a_parent_stops_its_subagents_but_not_the_reverse(device, luna):
    first, second = device.start(parent="luna"), device.start(parent="luna")
    first.stop()
    assert [agent["name"] for agent in device.get("agents/")["results"]] == ["luna", second.name]
    luna.stop()
    assert device.get("agents/")["results"] == []


def test_a_stopped_agent_cannot_send(luna, nova):
    luna.stop()
    assert luna.refused("messages/", {"text": "Hi"})["hint"] == "Run `hcom start --as luna`."


def test_a_token_acts_for_its_own_devices_agents_only(luna, other_device):
    assert Api(other_device.token, other_device.device_id, "luna").refused("inbox/")["status"] == 403
    assert other_device.refused("agents/luna/stop/", {})["status"] == 403
    assert other_device.refused("agents/luna/status/", {"status": "blocked"})["status"] == 403


def test_only_a_change_of_status_is_an_event(luna):
    for status in ("active", "listening", "listening", "blocked"):
        luna.report(status)
    assert [event["data"]["status"] for event in luna.get("events/", type="status")["results"]] == [
        "listening",
        "blocked",
    ]
