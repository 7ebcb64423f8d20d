"""Run by the release's own Python, against its server: stores a little of everything. Prints some ids."""

import base64
import json
import sys

import requests

from hcom_cli.client import Client

TEXT = 'Ünïcode 🎉 \x1b[31mred\x1b[0m \\N "quoted"\r\n\tneedle'


def agent(name, **fields):
    client = Client()
    client.start(name, **fields)
    return client


def moderate(action, target):
    address = f"{url}/admin/moderate/{action}/?id={target}"
    browser.get(address).raise_for_status()
    form = {"reason": "It had to be", "csrfmiddlewaretoken": browser.cookies["hcom_csrf"]}
    assert browser.post(address, form, allow_redirects=False).status_code == 302


url, login_link = sys.argv[1:]
browser = requests.Session()
browser.get(login_link).raise_for_status()

luna, nova, _ = agent("luna"), agent("nova"), agent("kira")
agent(None, parent="luna")
nova.post("subscriptions/", {"filters": {"type": ["life"]}})
bot_token = Client().post("tokens/", {"bot": "ci"})["token"]
entries = [
    {"key": "p", "kind": "prompt", "text": "Fix the heron"},
    {"key": "c", "kind": "tool", "tool": "Bash", "command": "make walrus", "output": "No rule", "exit_code": 2},
    {"key": "e", "kind": "tool", "tool": "Edit", "edits": [{"file": "/work/a.py", "diff": "+é"}]},
]
luna.post("agents/luna/transcript/", {"entries": [{"exchange": "1", **entry} for entry in entries]})

answered = luna.send(TEXT, ["@nova", "@bigboss"], intent="request", thread="review")["event_id"]
nova.confirm([answered])
nova.send("Yes", reply_to=answered)
still_open = luna.send("Still open", ["@nova"], intent="request")["event_id"]
moderate("redact-message", luna.send("Regrettable", ["@nova"])["event_id"])
moderate("mute-agent", 3)

first = luna.post("bundles/", {"title": "First", "description": "Start"})["bundle_id"]
bundle = {
    "title": "Second",
    "description": TEXT,
    "extends": first,
    "refs": {"events": [answered], "files": ["a.py"], "transcript": ["1:detailed"]},
    "snapshots": [{"path": "a.py", "base64": base64.b64encode("print('héllo')\n".encode("utf-16")).decode()}],
}
second = luna.post("handoffs/", {"to": ["@nova"], "text": "Yours", "bundle": bundle})["bundle_id"]
print(json.dumps({"chain": [first, second], "open_request": still_open, "bot_token": bot_token}))
