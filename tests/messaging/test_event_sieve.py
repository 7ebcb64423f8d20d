import random
from urllib.parse import urlencode

from messaging.models import Event
from messaging.selectors.event_sieve import _CLUES, Sieve
from messaging.services.subscriptions import events_matching


def test_the_sieve_never_rules_out_a_query_that_matches(device, other_device, nova):
    tagged, far = device.start("luna", tag="api-v2", project="shop"), other_device.start("nova")
    asked = tagged.send(f"@nova:{far.device_id} @bigboss", intent="request", thread="Review")["event_id"]
    far.send(f"@api-v2-luna:{device.device_id}", reply_to=asked, intent="ack")
    device.send(f"@nova:{device.device_id}", **{"from": "CI.bot"})
    nova.report("blocked", context="tool:Bash", detail="Make TEST ΟΔΟΣa")
    edits = [{"file": "/repo/src/Auth.py", "diff": ""}]
    step = {"kind": "tool", "tool": "Edit", "command": "git push", "edits": edits, "timestamp": "2020-01-02T00:00:00Z"}
    tagged.upload({"exchange": "1", "key": "a", **step})
    far.stop()
    names = ["luna", "@LUNA", "api-v2-luna", "nova", f"nova:{far.device_id.lower()}", "CI.bot", "BigBoss", "nobody"]
    ids, times = [asked - 1, asked, asked + 1], ["2020-01-02T00:00:00Z", "2020-01-02T03:00:00+02:00"]
    values = {
        **dict.fromkeys(("agent", "from", "mention", "participant"), names),
        **dict.fromkeys(("id", "after", "before", "reply_to"), ids),
        **dict.fromkeys(("since", "until"), times),
        "type": ["Message", "status", "life"],
        "thread": ["Review", " Review ", "other"],
        "project": ["shop", " SHOP", "other"],
        "intent": ["request", "ACK", "inform"],
        "status": ["blocked", "active", "stopped"],
        "action": ["started", "stopped"],
        "context": ["tool:Bash", "tool:*", "*", "other"],
        "cmd": ["TEST", "test", "ΟΔΟΣ", "git p", "other"],
        "file": ["./src/Auth.py", "Auth.py", "*.py", "/repo/*/A?th*", "*", "other"],
    }
    assert values.keys() == _CLUES.keys()
    pairs, chance = [(name, value) for name in values for value in values[name]], random.Random(1)
    queries = [urlencode([pair]) for pair in pairs] + [urlencode(chance.sample(pairs, 2)) for _ in range(150)]
    matches = {query: set(events_matching(query).values_list("id", flat=True)) for query in queries}
    assert {query.partition("=")[0] for query in queries[: len(pairs)] if matches[query]} == values.keys()
    sieve = Sieve(queries)
    for event_id in Event.objects.values_list("id", flat=True):
        kept = sieve.worth_running(event_id - 1, event_id)
        assert {query for query in queries if event_id in matches[query]} <= kept
        assert len(kept) < len(queries) / 2
