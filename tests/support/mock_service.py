"""A notification service on loopback, which records what it is sent."""

import json
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class MockService:
    """Set `status` to make it fail, and clear `may_answer` to make it hang. `url` holds `secret`."""

    def __init__(self):
        self.received, self.status, self.may_answer = [], 200, threading.Event()
        self.may_answer.set()
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                service.received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                service.may_answer.wait(60)
                answer = b"ok" if service.status == 200 else self.path.encode()
                self.send_response(service.status)
                self.send_header("Content-Length", str(len(answer)))
                self.flush_headers()
                # A header that is not valid makes urllib3 log the address that it called.
                self.wfile.write(b"not a header\r\n\r\n" + answer)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.secret, self.host = secrets.token_hex(12), f"127.0.0.1:{self._server.server_port}"
        self.url = f"json://{self.host}/{self.secret}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.may_answer.set()
        self._server.shutdown()
        self._server.server_close()
