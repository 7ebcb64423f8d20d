"""A scripted model on loopback that keeps what it was asked, which is how a test knows what reached the model."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.real_tools.model_apis import Reply, respond

MODEL_ITEMS = ("function_call", "custom_tool_call")


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings(inner)


def conversation(body):
    """A request of any of the three APIs as (whether the model wrote it, its text) for each item."""
    for item in body.get("messages") or body.get("contents") or body.get("input") or []:
        if item.get("type") != "additional_tools":
            by_model = item.get("role") in ("assistant", "model") or item.get("type") in MODEL_ITEMS
            yield by_model, "\n".join(strings(item))


class MockModel(ThreadingHTTPServer):
    """Plays the replies that follow the newest cue in the conversation, one for each request, and then says "OK"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = {}
        # A function of the request's text, which gives every reply in place of the script.
        self.director = None
        # For each request of a turn, all the text in it that the model did not write itself.
        self.requests = []
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def on(self, cue, *replies):
        """A reply may be a function of the request's text."""
        self.script[cue] = replies

    def reply_to(self, body):
        offers_tools = body.get("tools") or any(item.get("tools") for item in body.get("input", []))
        if not offers_tools:  # A side request, such as for the session's title.
            return Reply("OK")
        items = list(conversation(body))
        request = "\n".join(text for by_model, text in items if not by_model)
        self.requests.append(request)
        if self.director:
            return self.director(request)
        remaining = []
        for by_model, text in items:
            if by_model:
                remaining = remaining[1:]
            elif cues := [cue for cue in self.script if cue in text]:
                remaining = self.script[max(cues, key=text.rfind)]
        reply = remaining[0] if remaining else Reply("OK")
        return reply(request) if callable(reply) else reply

    def request_with(self, text):
        return next((request for request in self.requests if text in request), None)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *arguments):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        is_count = path.endswith(("/count_tokens", ":countTokens"))
        reply = Reply() if is_count else self.server.reply_to(body)
        content_type, text = respond(path, reply)
        with suppress(ConnectionError):  # The user interrupted the turn.
            self.send_response(reply.status)
            self.send_header("X-Should-Retry", "false")
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())
