"""One of our stores, served with the default settings apart from the rate limit, and each way to call it."""

import json
import random
import subprocess
import sys
from functools import cached_property
from http.client import HTTPConnection
from itertools import count
from urllib.parse import urlsplit

from tests.benchmarks import story
from tests.support.live import BIN, ROOT, Server


class Connection:
    """One kept-alive connection. The standard library's client costs a fifth of what requests does."""

    def __init__(self, port, headers):
        self.http, self.headers = HTTPConnection("127.0.0.1", port, timeout=300), headers

    def ask(self, path, body=None, **headers):
        path = path if path.startswith("/") else f"/api/v1/{path}"
        data = None if body is None else json.dumps(body).encode()
        self.http.request("GET" if body is None else "POST", path, data, {**self.headers, **headers})

    def answer(self):
        response = self.http.getresponse()
        body = response.read()
        assert response.status < 300, (response.status, body[:500])
        return json.loads(body) if response.getheader("Content-Type") == "application/json" else body.decode()

    def __call__(self, path, body=None, **headers):
        try:
            self.ask(path, body, **headers)
            return self.answer()
        except ConnectionError:  # The server closes a connection that has been idle for long.
            self.http.close()
            self.ask(path, body, **headers)
            return self.answer()


class Mcp:
    def __init__(self, server, agent):
        self.process, self.ids = server.spawn("mcp", "--name", agent, stdin=subprocess.PIPE, stderr=None), count(1)
        client = {"name": "benchmark", "version": "1"}
        self._request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self._write({"method": "notifications/initialized"})

    def _write(self, message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def _request(self, method, params):
        self._write({"id": next(self.ids), "method": method, "params": params})
        return json.loads(self.process.stdout.readline())["result"]

    def __call__(self, tool, **arguments):
        result = self._request("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), result
        return result["content"][0]["text"]


class Ours:
    def __init__(self, root, seed, database_url=None):
        self.server = Server(root, postgres=False, **({"HCOM_DATABASE_URL": database_url} if database_url else {}))
        self.seed, self.rng, self._connections = seed, random.Random(seed), {}

    def fill(self, length):
        story.write_files(self.server.cwd, self.seed)
        self.server.start().stop()
        command = [sys.executable, "-m", "tests.benchmarks.fill", str(length), str(self.seed)]
        self.tips = json.loads(self.server.run(command, cwd=ROOT, timeout=3600).stdout)
        self.server.start()
        return self

    def close(self):
        if "mcp" in vars(self):
            self.mcp.process.communicate(timeout=30)
        self.server.close()

    def connect(self, agent=None):
        headers = {"Authorization": f"Bearer {self.server.token}", "Content-Type": "application/json"}
        return Connection(self.server.port, headers | ({"Hcom-Agent": agent} if agent else {}))

    def rest(self, path, body=None, agent=story.BUSY[0], **headers):
        connection = self._connections.get(agent) or self._connections.setdefault(agent, self.connect(agent))
        return connection(path, body, **headers)

    def send(self, to, agent=story.BUSY[0], **fields):
        sent = self.rest("messages/", {"to": [f"@{to}"], "text": story.sentence(self.rng), **fields}, agent)
        assert sent["delivered_to"] == [to]
        return sent["event_id"]

    def drain(self, agent):
        while mail := self.rest("inbox/", agent=agent)["results"]:
            self.rest("inbox/receipts/", {"event_ids": [message["event_id"] for message in mail]}, agent)

    def cli(self, *arguments, agent=story.BUSY[0], **options):
        return self.server.hcom(*arguments[:1], *(["--name", agent] if agent else []), *arguments[1:], **options).stdout

    def import_requests(self):
        self.server.run([BIN / "python", "-c", "import requests"])

    @cached_property
    def mcp(self):
        return Mcp(self.server, story.BUSY[0])

    @cached_property
    def page(self):
        link = urlsplit(self.cli("open", "--print", agent=None).strip())
        cookie = self.server.http("GET", f"{link.path}?{link.query}", allow_redirects=False).cookies["hcom_session"]
        return Connection(self.server.port, {"Cookie": f"hcom_session={cookie}"})
