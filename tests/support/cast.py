"""One caller of each kind, and one of each thing to call about, in this process."""

import json
from contextlib import contextmanager
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client

from bundles.models import BundleChange, BundleFile
from hcomsite.models import Destination
from messaging.services.enrolment import invite
from tests.support.api import Api
from tests.support.routes import EXPORT, PEOPLE

# Only luna's transcript holds this, outside what the bundle includes.
PRIVATE_WORD = "unshared"


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Cast:
    def __init__(self):
        owner, other, third = Api.new_device(is_owner=True), Api.new_device(), Api.new_device()
        luna, nova = owner.start("luna"), owner.start("nova")
        agents, bots, revoked = (owner.post("tokens/", scope) for scope in ({"agent": "luna"}, *[{"bot": "ci"}] * 2))
        owner.post(f"tokens/{revoked['id']}/revoke/")
        self.tokens = {"owner": owner.token, "other device": other.token, "invited": invite(60)}
        self.tokens |= {"agent": agents["token"], "bot": bots["token"], "revoked": revoked["token"]}
        self.people = {kind: User.objects.create_user(kind, is_staff=kind == "staff") for kind in sorted(PEOPLE)}
        self.names = {
            **_history(luna, nova),
            "bots_message": Api(bots["token"], None).send("@luna")["event_id"],
            "file": BundleFile.objects.get().pk,
            # No key opens its URL, so a test of it calls nobody.
            "destination": Destination.objects.create(sealed_url="x", label="json://…", kinds="mail", heard_until=0).pk,
            "approval": luna.post("approvals/", {"kind": "command", "text": "make deploy"})["id"],
            "token": bots["id"],
            "other_device": other.device_id,
            "third_device": third.device_id,
        }
        self._export = owner.call("GET", f"bundles/{self.names['bundle']}/export/").content

    def request_line(self, call):
        method, target = call.target.format(**self.names).split()
        return method, target if target.startswith("/") else f"/api/v1/{target}"

    def answer(self, kind, call):
        """What that kind of caller gets. The store is left as it was."""
        method, path = self.request_line(call)
        client, headers = Client(), {"Hcom-Agent": "luna"} if call.as_luna else {}
        if kind in self.tokens:
            headers["Authorization"] = f"Bearer {self.tokens[kind]}"
        with undone():
            if kind in self.people:
                client.force_login(self.people[kind])
            return client.generic(method, path, *self.body(call), headers=headers)

    def body(self, call):
        """The body and its media type."""
        if call.body is EXPORT:
            return self._export, "application/zip"
        if " /" in call.target:
            return urlencode(call.body or {}), "application/x-www-form-urlencoded"
        return "" if call.body is None else json.dumps(call.body), "application/json"


def _history(luna, nova):
    step = {"kind": "tool", "tool": "Edit", "command": "make", "edits": [{"file": "/work/a.py", "diff": "+hello"}]}
    luna.upload(
        {"exchange": "1", "key": "p", "kind": "prompt", "text": "Say hello"},
        {"exchange": "1", "key": "s", **step},
        {"exchange": "private", "key": "p", "kind": "prompt", "text": f"hello {PRIVATE_WORD}"},
    )
    message = luna.send("@nova @bigboss", thread="review", intent="request")["event_id"]
    nova.send("@luna", reply_to=message)
    parent = luna.post("bundles/", {"title": "First", "description": "Hello"})["bundle_id"]
    refs = {"events": [message], "files": ["a.py"], "transcript": ["1:detailed"]}
    snapshots = [{"path": "a.py", "text": "hello\n", "diff": "+hello\n"}]
    change = {"path": "a.py", "mode": "100644", "text": "hello\n"}
    commit = {"commit_id": "c" * 40, "parents": [], "text": "tree 0\n\nHello\n", "changes": []}
    tree = {"head": commit["commit_id"], "commits": [commit], "uncommitted": [change]}
    bundle = {"title": "Second", "description": "Hello", "extends": parent, "refs": refs, "snapshots": snapshots}
    return {
        "message": message,
        "parent": parent,
        "bundle": luna.post("bundles/", {**bundle, "tree": tree})["bundle_id"],
        "commit": commit["commit_id"],
        "version": BundleChange.objects.get().pk,
        "subscription": luna.post("subscriptions/", {"filters": {"type": ["bundle"]}})["id"],
    }
