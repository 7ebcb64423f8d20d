"""What the server offers the sessions that outlive a restore."""

import pytest

from hcom_cli.errors import CliError
from messaging.models import Agent
from messaging.services.stays import note_restore
from tests.support.live import Server


def stay_of(agent):
    return agent.get(f"agents/{agent.name}/")["stay"]


def test_sessions_learn_of_a_restore_and_take_up_the_stays_that_it_lost(server, tmp_path):
    client = server.client()
    kept, ended = (client.start(name)["stay"] for name in ("luna", "nova"))
    client.stop("nova")
    server.manage("backup", tmp_path / "backup")
    lost = {name: client.start(name)["stay"] for name in ("nova", "kira")}
    assert client.status()["restored_at"] is None
    with Server(tmp_path / "restored") as restored:
        restored.manage("restore", tmp_path / "backup")
        client = restored.start().client()
        assert client.status()["restored_at"]
        with pytest.raises(CliError, match="has ended"):
            client.start("nova", stay=ended)
        for name, stay in {"luna": kept, **lost}.items():
            assert client.start(name, stay=stay)["stay"] == stay
            client.report_status("listening", stay=stay)
        assert client.send("Back", ["@all"])["delivered_to"] == ["luna", "nova"]


def test_a_stay_that_was_ended_is_never_taken_up(device, luna):
    backed_up = Agent.objects.values("stay").get()
    luna.stop()
    lost = stay_of(device.start("luna"))
    luna.stop()
    assert device.refused("agents/", {"name": "luna", "stay": lost})["code"] == "agent_stopped"
    Agent.objects.update(**backed_up, status="active", stopped_at=None)
    note_restore()
    luna.stop()
    assert device.refused("agents/", {"name": "luna", "stay": lost})["code"] == "agent_stopped"
    later = stay_of(device.start("luna"))
    for stay in (lost, "made-up", f"{'0' * 16}.{lost.partition('.')[2]}"):
        assert device.refused("agents/", {"name": "luna", "stay": stay})["code"] == "agent_stopped"
    assert device.refused("agents/", {"name": "nova", "stay": later})["code"] == "agent_stopped"
