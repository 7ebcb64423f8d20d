"""Short ways to make bundles, and things to put in them, in this process."""

from django.apps import apps

from messaging.callers import SYSTEM
from messaging.models import Event
from tests.support.credentials import made_up

GITHUB_TOKEN = made_up("ghp_<36>")


def body(title="Auth fix", description="What happened", *, events=(), transcript=(), files=None, **fields):
    """`files` maps each path to its text, or to the fields of its snapshot."""
    snapshots = [
        {"path": path, **(given if isinstance(given, dict) else {"text": given})}
        for path, given in (files or {}).items()
    ]
    refs = {"events": list(events), "transcript": list(transcript), "files": list(files or ())}
    return {"title": title, "description": description, "refs": refs, "snapshots": snapshots, **fields}


def create(api, *words, **fields):
    return api.post("bundles/", body(*words, **fields))["bundle_id"]


def expand(api, bundle_id, **query):
    return api.get(f"bundles/{bundle_id}/expand/", **query)


def cat(api, bundle_id, **query):
    response = api.call("GET", f"bundles/{bundle_id}/text/", query=query)
    assert response.status_code == 200, response.content
    return response.content.decode()


def exchanges_in(expansion):
    return [exchange for entry in expansion["transcript"] for exchange in entry["exchanges"]]


def exchange(number, answer=None, output=None, edits=()):
    """The transcript entries of one exchange."""
    tool = {"tool": "Bash", "command": "make", "output": output or f"output {number}"}
    tool["edits"] = [{"file": path, "diff": "+x"} for path in edits]
    return [
        {"exchange": str(number), "key": "prompt", "kind": "prompt", "text": f"question {number}"},
        {"exchange": str(number), "key": "tool", "kind": "tool", **tool},
        {"exchange": str(number), "key": "answer", "kind": "text", "text": answer or f"answer {number}"},
    ]


def talk(api, first, last, **fields):
    api.upload(*(entry for number in range(first, last + 1) for entry in exchange(number, **fields)))


def fill_log(count):
    """Returns the ids of the first and the last new event."""
    events = Event.objects.bulk_create(SYSTEM.event("status", detail=f"step {number}") for number in range(count))
    return events[0].pk, events[-1].pk


def is_stored_anywhere(text):
    values = (value for model in apps.get_models() for row in model.objects.values_list() for value in row)
    return any(text in str(bytes(value) if isinstance(value, memoryview) else value) for value in values)
