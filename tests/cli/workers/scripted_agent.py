"""An agent of the Agent Client Protocol that obeys the lines of its mail, and logs all that it is sent.

Its arguments say what it can do (steer, fork, load), or how it fails to start (logged-out, broken).
"""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from functools import partial
from itertools import count
from pathlib import Path
from uuid import uuid4

HOME, NAME = Path(os.environ["HOME"]), os.environ["HCOM_NAME"]
ABILITIES = sys.argv[1:] or ["steer", "fork", "load"]
OPTIONS = [{"optionId": kind, "kind": kind} for kind in ("allow_always", "reject_once", "allow_once")]
numbers, answers, steered, output = count(1), queue.Queue(), [], threading.Lock()


def write(**message):
    with output:
        print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def log(**facts):
    with (HOME / f"{NAME}.log").open("a") as file:
        file.write(json.dumps({"at": time.time(), **facts}) + "\n")


class Turn:
    def __init__(self, session):
        self.session, self.words = session, "OK"

    def update(self, kind, /, **fields):
        write(method="session/update", params={"sessionId": self.session, "update": {"sessionUpdate": kind, **fields}})

    def call(self, *, asks=False, during=lambda: None, **call):
        call["toolCallId"] = f"call-{os.getpid()}-{next(numbers)}"
        self.update("tool_call", **call, status="pending")
        choice = "allow_once"
        if asks:
            request = {"sessionId": self.session, "toolCall": {"toolCallId": call["toolCallId"]}, "options": OPTIONS}
            write(id=next(numbers), method="session/request_permission", params=request)
            choice = answers.get()["result"]["outcome"]["optionId"]
            log(choice=choice)
        if is_allowed := choice == "allow_once":
            during()
        self.update("tool_call_update", toolCallId=call["toolCallId"], status="completed" if is_allowed else "failed")
        return is_allowed

    def obey(self, text):
        """Returns an error, if the turn fails."""
        for verb, _, rest in (line[2:].partition(" ") for line in text.splitlines() if line.startswith("| ")):
            match verb:
                case "say":
                    self.words = rest
                case "run" | "ask":
                    # What is left in the background holds the protocol's pipe open.
                    run = partial(subprocess.run, rest, shell=True, stdout=None if rest.endswith("&") else sys.stderr)
                    if not self.call(kind="execute", rawInput={"command": rest}, asks=verb == "ask", during=run):
                        self.words = ""
                case "call":
                    self.call(**json.loads(rest))
                case "update":
                    self.update(rest.partition(" ")[0], **json.loads(rest.partition(" ")[2]))
                case "plan":
                    self.update("plan", entries=[{"content": rest, "status": "in_progress"}])
                case "fail" if not (HOME / "mended").exists():
                    self.update("agent_message_chunk", content={"type": "text", "text": "API Error: 429"})
                    return {"code": -32603, "message": "Limit reached", "data": {"errorKind": "rate_limit"}}
                case "crash" if not (HOME / "mended").exists():
                    print("Error: out of memory", file=sys.stderr, flush=True)
                    os._exit(3)
        return None

    def take(self, request_id, text):
        error = self.obey(text)
        while steered and not error:
            error = self.obey(steered[0])
            del steered[0]
        is_in_turn.clear()
        if error:
            return write(id=request_id, error=error)
        for piece in (self.words[:1], self.words[1:]):
            self.update("agent_message_chunk", content={"type": "text", "text": piece})
        return write(id=request_id, result={"stopReason": "end_turn"})


def answer(method, parameters):
    match method:
        case "initialize":
            can = {
                "loadSession": "load" in ABILITIES,
                "sessionCapabilities": {"fork": {}} if "fork" in ABILITIES else {},
            }
            steering = {"steering": {"supported": "steer" in ABILITIES}}
            return {"protocolVersion": 1, "agentCapabilities": can, "_meta": steering}
        case "_session/steering":
            if not is_in_turn.is_set():
                return {"outcome": "promptRequired"}
            steered.append(parameters["prompt"][0]["text"])
            return {"outcome": "injected"}
        case "session/load":
            Turn(parameters["sessionId"]).update("agent_message_chunk", content={"type": "text", "text": "Replayed"})
    write(method="_own/notification", params={})
    modes = {"availableModes": [{"id": "careful"}, {"id": "bold"}]}
    models = {"id": "brain", "category": "model", "options": [{"value": "small"}]}
    return {"sessionId": str(uuid4()), "modes": modes, "configOptions": [models]}


is_in_turn = threading.Event()
if "broken" in ABILITIES:
    sys.exit("Error: no such setting")
print("A banner, which is not JSON", flush=True)
for message in map(json.loads, sys.stdin):
    method, parameters = message.get("method"), message.get("params")
    if not method:
        if message["id"] is not None:
            answers.put(message)
        continue
    log(method=method, **parameters)
    if method == "session/prompt":
        is_in_turn.set()
        arguments = (message["id"], parameters["prompt"][0]["text"])
        threading.Thread(target=Turn(parameters["sessionId"]).take, args=arguments, daemon=True).start()
    elif method == "session/new" and "logged-out" in ABILITIES:
        write(id=message["id"], error={"code": -32000, "message": "Authentication required"})
    else:
        write(id=message["id"], result=answer(method, parameters))
