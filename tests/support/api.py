"""Calling the REST API in this process, where a test can count queries and look at the store."""

import json

from django.test import Client

from messaging.services.credentials import add_device, issue_token


class Api:
    """A caller. `get` and `post` insist on success and return the JSON; `refused` insists on a refusal."""

    def __init__(self, token, device_id, name=None):
        self.token, self.device_id, self.name = token, device_id, name

    @classmethod
    def new_device(cls, *, is_owner=False):
        device = add_device("test machine", is_owner=is_owner)
        return cls(issue_token(device.pk)[1], device.pk)

    def call(self, method, path, body=None, query=None, headers=None):
        identity = {"Authorization": f"Bearer {self.token}", **({"Hcom-Agent": self.name} if self.name else {})}
        return Client().generic(
            method,
            f"/api/v1/{path}",
            body if isinstance(body, bytes) else b"" if body is None else json.dumps(body),
            "application/json",
            headers={**identity, **(headers or {})},
            query_params=query,
        )

    def get(self, path, **query):
        response = self.call("GET", path, query=query)
        assert response.status_code == 200, response.content
        return response.json()

    def post(self, path, body=None, **headers):
        response = self.call("POST", path, body or {}, headers=headers)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def refused(self, path, body=None, **query):
        """POSTs the body, or GETs if there is none. Returns the error, with its status."""
        response = self.call("GET" if body is None else "POST", path, body, query)
        assert 400 <= response.status_code < 500, response.content
        return {**response.json(), "status": response.status_code}

    def start(self, name=None, **fields):
        return Api(self.token, self.device_id, self.post("agents/", {"name": name, **fields})["name"])

    def stop(self):
        return self.post(f"agents/{self.name}/stop/")

    def report(self, status, **fields):
        self.post(f"agents/{self.name}/status/", {"status": status, **fields})

    def send(self, to, text="Hello", **fields):
        """`to` is targets with spaces between."""
        return self.post("messages/", {"to": to.split(), "text": text, **fields})

    def inbox(self):
        return self.get("inbox/")["results"]

    def read(self):
        """Takes delivery, and returns the texts."""
        mail = self.inbox()
        self.post("inbox/receipts/", {"event_ids": [message["event_id"] for message in mail]})
        return [message["text"] for message in mail]

    def upload(self, *entries):
        return self.post(f"agents/{self.name}/transcript/", {"entries": entries})
