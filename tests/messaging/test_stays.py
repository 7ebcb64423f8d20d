import pytest

ENTRY = {"exchange": "1", "key": "p", "kind": "prompt", "text": "Hello"}


@pytest.fixture
def stay(device, luna):
    return device.get("agents/luna/")["stay"]


def ask(device, stay, size, *, key="first", joined_at=10, **more):
    body = {"key": key, "stay": stay, "session": "file", "joined_at": joined_at, "size": size, **more}
    answer = device.post("agents/luna/shares/", body)
    return answer["stay_lasts"], answer["ranges"]


def restart(device):
    device.post("agents/luna/stop/", {})
    return device.post("agents/", {"name": "luna"})["stay"]


def test_a_stay_names_its_server_lasts_until_a_stop_and_is_shown_only_to_its_device(device, other_device, stay):
    assert stay.startswith(f"{other_device.get('status/')['server_id']}.")
    assert other_device.get("agents/luna/")["stay"] is None
    assert device.post("agents/", {"name": "luna"})["stay"] == stay
    assert restart(device) != stay


def test_an_earlier_stay_can_neither_report_for_a_later_one_nor_stop_it(device, stay):
    restart(device)
    assert device.refused("agents/luna/status/", {"status": "blocked", "stay": stay})["code"] == "agent_stopped"
    assert device.refused("agents/luna/stop/", {"stay": stay})["code"] == "agent_stopped"
    assert device.get("agents/luna/")["status"] == "active"


def test_a_share_grows_only_while_its_stay_lasts(device, stay):
    assert ask(device, stay, 20) == (True, [[0, 20]])
    later = restart(device)
    assert ask(device, stay, 30) == (False, [[0, 20]])
    assert ask(device, stay, 30, stay_outlasted=True) == (False, [[0, 30]])
    assert ask(device, later, 60, key="second", joined_at=50) == (True, [[50, 60]])


def test_a_stopped_agent_takes_entries_only_from_a_client_that_has_asked(device, stay):
    ask(device, stay, 20)
    device.post("agents/luna/stop/", {})
    assert device.post("agents/luna/transcript/", {"entries": [ENTRY]})["outlived_agent"]
    assert device.get("agents/luna/transcript/")["results"] == []
    device.post("agents/luna/transcript/", {"entries": [ENTRY], "share": "first"})
    assert len(device.get("agents/luna/transcript/")["results"]) == 1
