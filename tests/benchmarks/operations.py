"""Every feature through every interface. An operation takes a store, does one thing, and checks the answer.

Lists ask for no more rows than the smallest store has, so that every size does the same work.
"""

import json
import shutil
import time
import uuid

from tests.benchmarks import story
from tests.benchmarks.timing import since
from tests.support.live import SAMPLES

ME, OTHER = story.BUSY[0], story.BUSY[12]
THREAD = story.OLDEST_THREAD


def has(expected, answer):
    assert expected in (answer if isinstance(answer, str) else json.dumps(answer)), (expected, str(answer)[:500])


def fill_in(text, store):
    return text.format(**store.tips, me=ME, other=OTHER, quiet=story.QUIET, thread=THREAD, rare=story.RARE_WORD)


def get(path, expected):
    return lambda store: has(fill_in(expected, store), store.rest(fill_in(path, store)))


def page(path, expected):
    return lambda store: has(fill_in(expected, store), store.page(fill_in(path, store)))


def cli(command, expected):
    return lambda store: has(fill_in(expected, store), store.cli(*fill_in(command, store).split()))


def mcp(tool, expected, **arguments):
    def call(store):
        filled = {key: fill_in(value, store) if isinstance(value, str) else value for key, value in arguments.items()}
        has(fill_in(expected, store), store.mcp(tool, **filled))

    return call


def with_mail(read, agent=ME):
    """Times `read` alone, with one message waiting."""

    def call(store):
        store.drain(agent)
        sent = store.send(agent, OTHER)
        began = time.perf_counter()
        answer = read(store, sent)
        took = since(began)
        has(str(sent), answer)
        return took

    return call


def _receipt(store, sent):
    assert store.rest("inbox/receipts/", {"event_ids": [sent]}) == {"delivered": 1}
    return str(sent)


def _bundle(store):
    snapshots = [{"path": path, "text": story.source_file(store.rng, 50)} for path in story.FILES[:3]]
    return {"title": "Work", "description": "Done", "refs": {"events": ["101-120"]}, "snapshots": snapshots}


def _upload(store):
    step = {"exchange": uuid.uuid4().hex, "key": "1", "kind": "tool", "tool": "Bash", "command": "make", "output": "ok"}
    has("masked", store.rest(f"agents/{OTHER}/transcript/", {"entries": [step]}))


REST = {
    "send": lambda store: store.send(OTHER),
    "send in a thread": lambda store: store.send(OTHER, thread="bench"),
    "inbox": with_mail(lambda store, sent: store.rest("inbox/")),
    "receipt": with_mail(_receipt),
    "request and ack": lambda store: store.send(OTHER, intent="ack", reply_to=store.send(ME, OTHER, intent="request")),
    "retract": lambda store: has(OTHER, store.rest(f"messages/{store.send(OTHER)}/retract/", {})),
    "status": lambda store: has("", store.rest(f"agents/{ME}/status/", {"status": "active"})),
    "transcript upload": _upload,
    "create a bundle": lambda store: has("bundle:", store.rest("bundles/", _bundle(store))),
    "handoff": lambda store: has(
        OTHER, store.rest("handoffs/", {"to": [f"@{OTHER}"], "text": "Yours", "bundle": _bundle(store)})
    ),
    "agents": get("agents/", "{quiet}"),
    "threads": get("threads/?limit=5", "members"),
    "threads of a member": get("threads/?member={me}&limit=3", "members"),
    "open requests": get("requests/?side=awaited", "results"),
    "events, latest": get("events/?order=desc", "instance"),
    "events of the oldest thread": get("events/?thread={thread}", "{thread}"),
    "events of a quiet agent": get("events/?agent={quiet}&order=desc", "started"),
    "events of an agent, by type": get("events/?agent={me}&type=message&order=desc&limit=10", "{me}"),
    "events to an agent": get("events/?mention={me}&order=desc&limit=10", "{me}"),
    "events from or to an agent": get("events/?participant={me}&order=desc&limit=10", "{me}"),
    "events from or to a quiet agent": get("events/?participant={quiet}&order=desc&limit=10", "results"),
    "events of a file": get("events/?file=src/mod3.py&order=desc&limit=5", "mod3.py"),
    "events of a rare type": get("events/?type=life&order=desc&limit=10", "started"),
    "events of a rare intent": get("events/?intent=ack&order=desc&limit=3", "ack"),
    "events of a rare context": get("events/?context=tool:Write&order=desc", "results"),
    "events since a time": get("events/?since=2100-01-01T00:00:00Z&order=desc", "results"),
    "events of a command that was never run": get("events/?cmd=absent&order=desc", "results"),
    "replies": get("messages/?reply_to=30", "results"),
    "transcript": get("agents/{me}/transcript/?range=1&detail=detailed", "tools"),
    "timeline": get("transcripts/?limit=5", "instance"),
    "bundles": get("bundles/?limit=20", "bundle:"),
    "bundle": get("bundles/{oldest}/", "{oldest}"),
    "expansion": get("bundles/{oldest}/expand/", "mod9.py"),
    "chain": get("bundles/{old_chain}/chain/", "{old_chain}"),
    "export": lambda store: has(
        "PK", store.server.client().request("GET", f"bundles/{store.tips['oldest']}/export/").text[:2]
    ),
    "prepare": get("bundles/prepare/?agent={me}&last_transcript=1&last_events=5", "template_command"),
    "search, a rare word": get("search/?q={rare}", "{rare}"),
    "search, common words": get("search/?q=review+token", "review"),
    "search, no match": get("search/?q=review+absentword", "results"),
    "search, 20 common words": get(f"search/?q={'+'.join(story.WORDS[12:32])}", "results"),
}

BUNDLE_FLAGS = f"--title Work --description Done --events 101-120 --files {','.join(story.FILES[:3])}"
CLI = {
    "send": cli("send @{other} -- Hello there", "Sent to"),
    "listen": with_mail(lambda store, sent: store.cli("listen", "5")),
    "inbox": with_mail(lambda store, sent: store.cli("inbox")),
    "list": cli("list", "{quiet}"),
    "status": cli("status", "Device"),
    "requests": cli("requests", "You owe"),
    "events": cli("events --thread {thread}", "{thread}"),
    "transcript": cli("transcript {me} 1", "Tools"),
    "search": cli("search {rare}", "{rare}"),
    "bundle list": cli("bundle list", "bundle:"),
    "bundle show": cli("bundle show {oldest}", "{oldest}"),
    "bundle cat": cli("bundle cat {oldest}", "mod9.py"),
    "bundle chain": cli("bundle chain {old_chain}", "100 levels"),
    "bundle prepare": cli("bundle prepare --last-transcript 1 --last-events 5", "CREATE"),
    "bundle create": cli(f"bundle create {BUNDLE_FLAGS}", "bundle:"),
    "send with a bundle": cli(f"send @{{other}} {BUNDLE_FLAGS} -- Yours", "bundle:"),
}

MCP = {
    "send": mcp("send", "Sent to", to=[f"@{OTHER}"], text="Hello there"),
    "inbox": with_mail(lambda store, sent: store.mcp("inbox")),
    "agents": mcp("agents", "{quiet}"),
    "prepare": mcp("prepare", "{me}", last_transcript=1),
    "create_bundle": mcp("create_bundle", "bundle:", title="Work", description="Done", files=story.FILES[:3]),
    "read_bundle": mcp("read_bundle", "mod9.py", id="{oldest}"),
}

HOOKED = "hooked"


def join(store, name=HOOKED):
    """Joins a Claude Code session of the same id, whose transcript is then in the working folder under that name."""
    shutil.copy(SAMPLES / "claude" / "transcript.jsonl", store.server.cwd / f"{name}.jsonl")
    store.cli("start", "--as", name, agent=None, env={"CLAUDE_CODE_SESSION_ID": name})


def hook(store, session=HOOKED):
    payload = {"hook_event_name": "PostToolBatch", "cwd": str(store.server.cwd), "tool_calls": []}
    payload |= {"session_id": session, "transcript_path": str(store.server.cwd / f"{session}.jsonl")}
    return store.cli("hook", "claude", agent=None, input=json.dumps(payload))


def silent_hook(session):
    def call(store):
        assert hook(store, session) == ""

    return call


HOOKS = {
    "with mail": with_mail(lambda store, sent: hook(store), HOOKED),
    "nothing to deliver": silent_hook(HOOKED),
    "not joined": silent_hook("stranger"),
}

PAGES = {
    "home": page("/", "{quiet}"),
    "agents": page("/agents/", "{quiet}"),
    "agent": page("/agents/{me}/", "{me}"),
    "agent's bundles": page("/agents/{me}/bundles/", "{me}"),
    "transcript": page("/agents/{me}/transcript/", "{me}"),
    "threads": page("/threads/", "th-"),
    "thread": page("/threads/{thread}/", "review"),
    "messages": page("/messages/", "{me}"),
    "requests": page("/requests/", "equests"),
    "inbox": page("/inbox/", "bigboss"),
    "events": page("/events/", "{me}"),
    "bundles": page("/bundles/", "bundle:"),
    "bundle": page("/bundles/{oldest}/", "mod9.py"),
    "chain": page("/bundles/{old_chain}/chain/", "{old_chain}"),
    "search": page("/search/?q=review+token", "<mark>"),
}

ADMIN_LISTS = (
    *(f"messaging/{name}" for name in ("event", "message", "delivery", "thread", "agent", "exchange", "token")),
    *(f"bundles/{name}" for name in ("bundle", "bundlefile", "content")),
)
ADMIN = {name: page(f"/admin/{name}/", "result_list") for name in ADMIN_LISTS}
ADMIN["search of messages"] = page("/admin/messaging/message/?q={rare}", "result_list")

INTERFACES = {"REST": REST, "CLI": CLI, "MCP": MCP, "Hook": HOOKS, "Page": PAGES, "Admin": ADMIN}
