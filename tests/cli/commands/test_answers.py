import json

from tests.support.live import eventually


def test_a_bot_waits_for_its_reply(server):
    luna = server.agent("luna")
    asking = server.spawn(
        "send", "@luna", "--from", "ci", "--intent", "request", "--wait", "60", "--json", "--", "Ship?"
    )
    luna.send("Not a reply")
    luna.send("Yes", intent="ack", reply_to=luna.inbox(30)[0]["event_id"])
    assert json.loads(asking.communicate(timeout=30)[0])["reply"]["text"] == "Yes"


def test_a_reply_that_was_printed_is_not_delivered_again(server):
    luna, nova = server.agent("luna"), server.agent("nova")
    asking = server.spawn("send", "@luna", "--name", "nova", "--intent", "request", "--wait", "60", "--", "Ship?")
    luna.send("Yes", reply_to=luna.inbox(30)[0]["event_id"])
    assert asking.communicate(timeout=30)[0].endswith("| Yes\n")
    assert nova.inbox() == []


def test_a_request_from_time_out_to_retraction(server):
    luna, _ = server.agent("luna"), server.agent("nova")
    as_nova = {"env": {"HCOM_NAME": "nova"}}
    assert (
        "No reply"
        in server.hcom("send", "@luna", "--intent", "request", "--wait", "0.1", "Ship?", status=1, **as_nova).stderr
    )
    request = eventually(luna.inbox)[0]["event_id"]
    assert f"#{request} to luna (queued)" in server.hcom("requests", **as_nova).stdout
    assert f"#{request} from nova" in server.hcom("requests", "--name", "luna").stdout
    assert server.hcom("receipts", request).stdout.endswith("| Ship?\nluna: queued\n")
    assert "Withdrawn from: luna" in server.hcom("retract", request, **as_nova).stdout
    assert server.json("requests", "--json", **as_nova) == {"owed": [], "awaited": []}
