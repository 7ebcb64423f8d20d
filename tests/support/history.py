"""A store with a little of everything in it, and a way to compare two stores."""

import base64
import json

AWKWARD_TEXT = 'Ünïcode 🎉 \x1b[31mred\x1b[0m \\N "quoted"\r\n\tneedle \u2028'
UTF16_FILE = "print('héllo')\n".encode("utf-16")


def fill(server):
    """Returns the id of a bundle that holds `UTF16_FILE` as a.py."""
    luna, nova = server.agent("luna"), server.agent("nova")
    server.agent(None, parent="luna")
    nova.post("subscriptions/", {"filters": {"type": ["life"]}})
    luna.post("tokens/", {"bot": "ci"})
    step = {"kind": "tool", "tool": "Edit", "exit_code": -1, "edits": [{"file": "/work/a.py", "diff": "+é"}]}
    entries = [{"key": "p", "kind": "prompt", "text": "Fix it"}, {"key": "s", **step}]
    luna.post("agents/luna/transcript/", {"entries": [{"exchange": "1", **entry} for entry in entries]})
    question = luna.send(AWKWARD_TEXT, ["@nova", "@bigboss"], intent="request", thread="review")["event_id"]
    nova.confirm([question])
    nova.send("Yes", reply_to=question)
    parent = luna.post("bundles/", {"title": "First", "description": "Start"})["bundle_id"]
    bundle = {
        "title": "Second",
        "description": AWKWARD_TEXT,
        "extends": parent,
        "refs": {"events": [question], "files": ["a.py"], "transcript": ["1:detailed"]},
        "snapshots": [{"path": "a.py", "base64": base64.b64encode(UTF16_FILE).decode()}],
    }
    return luna.post("handoffs/", {"to": ["@nova"], "text": "Yours", "bundle": bundle})["bundle_id"]


def contents(server):
    """Every row of every model but logins, as Django's own dump has it."""
    dump = json.loads(server.manage("dumpdata", "--all", "--exclude", "sessions").stdout)
    return {(row["model"], row["pk"]): row["fields"] for row in dump}


def check_round_trip(source, target):
    """`source` is running, and `target` has an empty store."""
    bundle_id, file = fill(source), source.root / "hcom.jsonl.gz"
    server_id = source.client().status()["server_id"]
    # A running server would move its cursors on after the backup.
    source.stop()
    source.manage("backup", file)
    target.manage("restore", file)
    restored, identity = contents(target), ("messaging.serveridentity", server_id)
    assert restored[identity]["restored_at"]
    restored[identity]["restored_at"] = None
    assert restored == contents(source)

    target.start().token = source.start().token
    old, new = source.client("nova"), target.client("nova")
    for path in ("events/", "inbox/", "threads/", "bundles/", f"bundles/{bundle_id}/expand/"):
        assert new.get(path) == old.get(path)
    assert new.get("search/", q="needle")["results"] == old.get("search/", q="needle")["results"] != []
    assert new.request("GET", f"bundles/{bundle_id}/file/", query={"path": "a.py"}).content == UTF16_FILE
    assert new.send("Onwards", ["@luna"])["event_id"] == old.send("Onwards", ["@luna"])["event_id"]
    assert "Onwards" in target.hcom("inbox", "--name", "luna").stdout
