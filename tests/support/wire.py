"""Requests seen at the level of the socket: one that is known to be waiting, and one whose answer is lost."""

import json
import socket
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPResponse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class OpenWait:
    """A GET that the server has certainly read: it follows a health check in the same packet."""

    def __init__(self, server, path, token=None, agent=""):
        self._socket = socket.create_connection(("127.0.0.1", server.port), timeout=60)
        identity = f"Authorization: Bearer {token or server.token}\r\nHcom-Agent: {agent}\r\n"
        requests = [("/healthz", ""), (f"/api/v1/{path}", identity)]
        self._socket.sendall(
            "".join(f"GET {target} HTTP/1.1\r\nHost: localhost\r\n{more}\r\n" for target, more in requests).encode()
        )
        first_answer = b""
        while not first_answer.endswith(b"\r\n\r\nok\n"):
            byte = self._socket.recv(1)
            assert byte, first_answer
            first_answer += byte

    def answer(self):
        """The status and body. A body that was cut short raises an error."""
        with closing(self._socket), closing(HTTPResponse(self._socket)) as response:
            response.begin()
            return response.status, response.read()

    def texts(self):
        status, body = self.answer()
        assert status == 200, body
        return [mail["text"] for mail in json.loads(body)["results"]]


@contextmanager
def losing_answers(server, count):
    """A proxy's address. It passes every request on, and hangs up in place of the first `count` answers."""
    losses = iter(range(count))

    class Relay(BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = server.http(self.command, self.path, data=body, headers=dict(self.headers))
            with suppress(StopIteration):
                next(losses)
                return
            self.send_response(answer.status_code)
            self.end_headers()
            self.wfile.write(answer.content)

        do_GET = do_POST = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_port}"
        proxy.shutdown()
