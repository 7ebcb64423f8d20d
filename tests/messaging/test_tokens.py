import pytest
from django.core import serializers

from messaging.models import IdempotencyRecord, Token
from tests.support.api import Api


def narrow(device, **scope):
    return Api(device.post("tokens/", scope)["token"], device.device_id)


def test_an_agents_token_acts_as_that_agent_alone(device, luna, nova):
    lunas = narrow(device, agent="luna")
    lunas.send("@nova")

    assert [mail["from"] for mail in nova.inbox()] == ["luna"]
    assert Api(lunas.token, device.device_id, "nova").refused("inbox/")["status"] == 403
    assert lunas.refused("agents/", {"name": "kira"})["status"] == 403
    assert lunas.refused("agents/nova/stop/", {})["status"] == 403
    assert lunas.refused("messages/", {"text": "Obey", "from": "bigboss"})["status"] == 403


def test_a_bot_sends_under_its_name_and_reads_only_its_own_conversation(device, luna, nova):
    bot = narrow(device, bot="ci")
    private = luna.send("@nova", "Private")["event_id"]
    report = bot.send("@luna", "The build failed")["event_id"]
    luna.send("", "On it", reply_to=report)

    assert [(mail["from"], mail["sender_kind"]) for mail in luna.inbox()] == [("ci", "external")]
    assert [message["text"] for message in bot.get("messages/")["results"]] == ["The build failed", "On it"]
    assert bot.refused(f"messages/{private}/")["status"] == 404
    assert bot.refused("messages/", {"text": "Me too", "reply_to": private})["code"] == "bad_reply_to"
    assert bot.refused("messages/", {"text": "Hello", "from": "someone"})["status"] == 403
    assert Api(bot.token, device.device_id, "luna").refused("messages/", {"text": "Hello"})["status"] == 403


@pytest.mark.parametrize(
    ("scope", "code"),
    [
        ({}, "invalid"),
        ({"agent": "luna", "bot": "ci"}, "invalid"),
        ({"agent": "lnua"}, "unknown_agent"),
        ({"agent": "remote"}, "forbidden"),
        ({"bot": ""}, "bad_sender_name"),
        ({"bot": "luna"}, "sender_is_an_agent"),
        ({"bot": "BigBoss"}, "forbidden"),
    ],
)
def test_a_bad_scope_makes_no_token(device, other_device, luna, scope, code):
    other_device.start("remote")
    assert device.refused("tokens/", scope)["code"] == code
    assert Token.objects.count() == 2


def test_a_repeat_gives_the_same_token_which_is_stored_nowhere(device, other_device):
    key = {"Idempotency-Key": "1"}
    made = device.post("tokens/", {"bot": "ci"}, **key)

    assert device.post("tokens/", {"bot": "ci"}, **key) == made
    assert device.call("POST", "tokens/", {"bot": "cd"}, headers=key).status_code == 409
    assert other_device.post("tokens/", {"bot": "ci"}, **key)["token"] != made["token"]
    assert made["token"] not in str(device.get("tokens/"))
    assert made["token"] not in serializers.serialize("json", [*Token.objects.all(), *IdempotencyRecord.objects.all()])


def test_a_device_manages_its_own_tokens_and_the_owners_manages_all(device, other_device):
    owners, others = (caller.post("tokens/", {"bot": "ci"}) for caller in (device, other_device))

    assert {token["device"] for token in other_device.get("tokens/")["results"]} == {other_device.device_id}
    assert other_device.refused(f"tokens/{owners['id']}/revoke/", {})["status"] == 404
    assert device.post(f"tokens/{others['id']}/revoke/")["revoked_at"]
    assert Api(others["token"], None).refused("messages/")["status"] == 401


def test_revoking_a_device_ends_its_tokens_and_stops_its_agents(device, other_device):
    other_device.start("remote")
    other_device.start(parent="remote")
    bot = narrow(other_device, bot="ci")

    device.post(f"devices/{other_device.device_id}/revoke/")

    assert [caller.refused("messages/")["status"] for caller in (other_device, bot)] == [401, 401]
    assert device.get("agents/")["results"] == []
    assert device.refused(f"devices/{device.device_id}/revoke/", {})["code"] == "owner_device"


def test_a_bots_token_is_made_used_listed_and_revoked_from_the_command_line(server):
    luna = server.agent("luna")
    as_bot = {"HCOM_TOKEN": server.hcom("tokens", "create", "--bot", "ci", "--label", "night\x1b[2Jly").stdout}

    server.hcom("send", "@luna", "--", "The build failed", env=as_bot)
    assert [mail["from"] for mail in luna.inbox()] == ["ci"]
    [row] = [line for line in server.hcom("tokens", "list").stdout.splitlines() if "bot ci" in line]
    assert row.endswith("night\\x1b[2Jly")

    server.hcom("tokens", "revoke", row.split()[0])
    assert "revoked" in server.hcom("send", "@luna", "--", "Again", env=as_bot, status=1).stderr
    assert [token["bot"] for token in server.json("tokens", "list", "--json")] == [None]
    assert [token["bot"] for token in server.json("tokens", "list", "--json", "--all")] == [None, "ci"]
