"""The demo's agents. All that they do goes through the services that the API calls."""

import hashlib
import time
from itertools import count
from typing import Any

from bundles.models import BundleCommit
from bundles.services.creation import plan_bundle
from bundles.services.handoffs import send_handoff
from bundles.services.snapshots import Snapshot
from bundles.services.trees import Change, Tree
from hcom_cli.shared.wire.bundles import HandoffJSON
from hcomsite.ops.demo.checkout import diff
from messaging.callers import Caller
from messaging.services.agents import start_agent
from messaging.services.sending import send_message
from messaging.services.statuses import confirm_receipt, report_status
from messaging.services.transcripts import store_entries

_FOLDER = "/srv/shop"
_COMMIT = "4e1c9a7b20d35f68c1e0a94b7d2f3c85a6b90e12"
_WEEK = 7 * 86400


class Player:
    def __init__(self, device_id: str, name: str, tool: str) -> None:
        self.agent = start_agent(Caller(device_id), name=name, tool=tool, directory=_FOLDER)
        self.caller = Caller(device_id, agent=self.agent)
        self._turns = count(1)

    def say(self, to: str, text: str, **envelope: Any) -> int:
        return send_message(self.caller, to=to.split(), text=text, **envelope)["event_id"]

    def read(self) -> None:
        confirm_receipt(self.agent, list(self.agent.deliveries.filter(queued=True).values_list("message", flat=True)))

    def become(self, status: str, detail: str = "") -> None:
        report_status(self.caller, self.agent.name, status=status, detail=detail, expires_in=_WEEK)

    def work(self, prompt: str, calls: list[dict[str, Any]], answer: str) -> None:
        steps = [{"kind": "prompt", "text": prompt}, *calls, {"kind": "text", "text": answer}]
        turn = f"turn-{next(self._turns)}"
        store_entries(self.caller, self.agent, [{"exchange": turn, "key": str(n), **s} for n, s in enumerate(steps)])

    def hand_over(self, to: str, text: str, bundle: dict[str, Any], **envelope: Any) -> HandoffJSON:
        head = bundle["tree"].head if "tree" in bundle else _COMMIT
        checkout = {"folder": _FOLDER, "branch": "fix/token-refresh", "commit": head}
        plan = plan_bundle(self.caller, checkout=checkout, **bundle)
        return send_handoff(self.caller, bundle=plan, to=to.split(), text=text, **envelope)


def run(command: str, output: str, exit_code: int = 0) -> dict[str, Any]:
    facts = {"command": command, "output": output, "exit_code": exit_code, "is_error": exit_code != 0}
    return {"kind": "tool", "tool": "Bash", **facts}


def edit(path: str, old: str, new: str) -> dict[str, Any]:
    return {"kind": "tool", "tool": "Edit", "file": path, "edits": [{"file": path, "diff": diff(old, new)}]}


def saved(path: str, text: str, *, committed: str | None = None, **facts: Any) -> Snapshot:
    """`committed` is what git has, if that differs."""
    if committed is not None:
        facts |= {"git_status": "modified", "diff": diff(committed, text).encode()}
    return Snapshot(path, data=text.encode(), **facts)


def working_tree(before: dict[str, str], commits: dict[str, dict[str, str]], uncommitted: dict[str, str]) -> Tree:
    """`commits` has each message with the texts that it commits. `before` has the files that were there already."""
    tree = Tree(_COMMIT)
    for message, texts in commits.items():
        who = f"luna <luna@example.com> {int(time.time())} +0000"
        text = f"tree {_COMMIT}\nparent {tree.head}\nauthor {who}\ncommitter {who}\n\n{message}\n".encode()
        row = BundleCommit(commit_id=hashlib.sha256(message.encode()).hexdigest()[:40], parents=[tree.head])
        tree.add_commit(row, text, [_version(path, new) for path, new in texts.items()])
        tree.head = row.commit_id
    tree.changes += [_version(path, new) for path, new in uncommitted.items()]
    paths = dict.fromkeys(change.row.path for change in tree.changes)
    tree.add_bases([_version(path, before.get(path), commit_id=_COMMIT) for path in paths])
    return tree


def _version(path: str, text: str | None, **facts: Any) -> Change:
    return Change(path=path, **facts) if text is None else Change(path=path, mode="100644", data=text.encode(), **facts)
