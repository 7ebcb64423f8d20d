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
