"""Stands in for a coding tool: a process of its own that runs the hooks that a test asks for."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

if sys.argv[1:2] == ["queue"]:
    with Path(os.environ["HOME"], "queued").open("a") as queue:
        print(json.dumps(sys.argv[2:]), file=queue)
    sys.exit()

print(json.dumps({"arguments": sys.argv[1:], "environment": dict(os.environ)}), flush=True)
for call in map(json.loads, sys.stdin):
    if Path(sys.argv[0]).name == "codex":  # It keeps these two files open for the thread that is loaded.
        lock = Path(os.environ["HOME"], ".codex/thread-writer-locks", f"{call['payload']['session_id']}.lock")
        lock.parent.mkdir(parents=True, exist_ok=True)
        held = [lock.open("a"), lock.parent.with_name(f"rollout-{lock.stem}.jsonl").open("a")]
    with Path(call["output"]).open("w") as output:
        # Like the real tools, through a shell.
        hook = subprocess.Popen(call["command"], shell=True, stdin=subprocess.PIPE, stdout=output, stderr=output)
    hook.stdin.write(json.dumps(call["payload"]).encode())
    hook.stdin.close()
    if call["command"].endswith("--wait"):
        threading.Thread(target=hook.wait, daemon=True).start()
        print(hook.pid, flush=True)
    else:
        print(hook.wait(), flush=True)
