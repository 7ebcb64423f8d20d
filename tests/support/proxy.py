"""A proxy on loopback that keeps every byte that clients send through it."""

import socket
import socketserver
from contextlib import suppress
from threading import Thread


class RecordingProxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target_port, self.connections = port, []
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def sent(self):
        return b"\n".join(self.connections).decode(errors="replace")


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.connections.append(sent := bytearray())
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target_port)) as upstream:
            Thread(target=_pipe, args=(upstream, self.request, bytearray()), daemon=True).start()
            _pipe(self.request, upstream, sent)


def _pipe(source, sink, kept):
    with suppress(OSError):
        while data := source.recv(65536):
            kept += data
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)
