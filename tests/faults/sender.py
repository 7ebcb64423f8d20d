"""`python -m tests.faults.sender NAME LISTENER...` sends one message for each number that it reads.

It prints a JSON line for each that the server confirms, and has no retries but the client's own.
"""

import json
import sys

from hcom_cli.client import Client


def main(name, *listeners):
    client = Client(agent=name)
    client.get("status/")
    for number in map(int, sys.stdin):
        to = sorted({listeners[number % len(listeners)], listeners[number // 3 % len(listeners)]})
        body = {"to": [f"@{listener}" for listener in to], "text": f"{name} {number}"}
        if number % 10 == 0:
            sent = client.post("handoffs/", {**body, "bundle": {"title": body["text"], "description": "Under fire"}})
        else:
            sent = client.post("messages/", body)
        record = {"event_id": sent["event_id"], "bundle_id": sent.get("bundle_id"), "text": body["text"], "to": to}
        print(json.dumps(record), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
