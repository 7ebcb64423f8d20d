"""For tests of the pages: their addresses, something to show on them, and ways to read them."""

import re
from html import unescape
from urllib.parse import quote

from django.contrib import admin
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from bundles.models import BundleFile

_COMMIT = "c" * 40
_ALWAYS = "/ /threads/ /messages/ /inbox/ /requests/ /compose/ /agents/ /bundles/ /events/ /search/ /password/"


def page_addresses(*, agent, thread, message, bundle, file, path, commit, exchange, event, word):
    return [
        *_ALWAYS.split(),
        *(f"/agents/{agent}/{tab}" for tab in ("", "messages/", "bundles/", "transcript/", "transcript/1/")),
        *(f"/bundles/{bundle}/{part}" for part in ("", "chain/", f"files/{file}/", f"files/{file}/?diff")),
        *(f"/bundles/{bundle}/{part}" for part in ("opening/", "changes/", "uncommitted/", f"events/{event}/")),
        *(f"/bundles/{bundle}/{part}?path={quote(path)}" for part in ("changes/", "history/")),
        *(f"/bundles/{bundle}/{part}/" for part in (f"commits/{commit}", f"exchanges/{exchange}")),
        f"/bundles/compare/?old={bundle}&new={bundle}",
        "/bundles/import/",
        f"/threads/{thread}/",
        f"/messages/{message}/",
        f"/search/?q={word}",
    ]


def admin_lists():
    options = {model: model._meta for model in admin.site._registry}
    return {model: reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist") for model, meta in options.items()}


def fill(sender, recipient, text="Hello", *, path="a.py", extends=None):
    """Puts `text` in every field that a user fills. Returns the arguments of `page_addresses`."""
    turn = f"turn-{sender.get('status/')['last_event_id']}"
    diff = f"@@ -1 +1 @@\n-old\n+{text}\n"
    tool = {"tool": text, "file": path, "command": text, "input": text, "output": text}
    sender.upload(
        {"exchange": turn, "key": "prompt", "kind": "prompt", "text": text},
        {"exchange": turn, "key": "call", "kind": "tool", **tool, "edits": [{"file": path, "diff": diff}]},
        *({"exchange": turn, "key": kind, "kind": kind, "text": text} for kind in ("text", "context", "error")),
    )
    sender.report("blocked", detail=text, context=text[:100])
    asked = recipient.send(f"@{sender.name} @bigboss", text, intent="request", thread="work")["event_id"]
    change = {"path": path, "mode": "100644", "text": text}
    commit = {"commit_id": _COMMIT, "parents": [], "text": f"author {text} 1 +0000\n\n{text}", "changes": [change]}
    bundle = {
        "title": text[:200],
        "description": text,
        "extends": extends,
        "refs": {"events": [f"1-{asked}"], "transcript": ["1-99:detailed"]},
        "checkout": {"branch": text[:200], "folder": text[:200], "host": text[:200]},
        "snapshots": [{"path": path, "text": f"{text}\n{turn}\n", "diff": diff}],
        "tree": {"head": _COMMIT, "commits": [commit], "uncommitted": [{**change, "text": f"{turn}\n"}]},
    }
    sent = sender.post("handoffs/", {"text": text, "reply_to": asked, "bundle": bundle})
    return {
        "agent": sender.name,
        "thread": "work",
        "message": sent["event_id"],
        "bundle": sent["bundle_id"],
        "file": BundleFile.objects.get(bundle=sent["bundle_id"]).pk,
        "path": path,
        "commit": _COMMIT,
        "exchange": 1,
        "event": asked,
    }


def logged_in(username, *, is_staff=False):
    client = Client()
    client.force_login(User.objects.create_user(username, is_staff=is_staff))
    return client


def html_of(client, address):
    response = client.get(address)
    assert response.status_code == 200, f"{address}: {response.status_code}"
    return response.text


def message_ids(html):
    return [int(found) for found in re.findall(r'<article class="message[^"]*" id="m(\d+)"', html)]


def link(html, label):
    found = re.search(rf'href="([^"]*)">{label}<', html)
    return found and unescape(found[1])


def make_bundle(agent, title, extends=None, refs=None, **files):
    snapshots = [{"path": f"{name}.py", "text": text} for name, text in files.items()]
    body = {"title": title, "description": "Why", "extends": extends, "refs": refs or {}, "snapshots": snapshots}
    return agent.post("bundles/", body)["bundle_id"]
