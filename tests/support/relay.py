"""Sits between p4enc and a test's server, to count what passes and to cut it short."""

import contextlib
import socket
import socketserver
import threading

from support.wire import read_frame


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server_port):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.target = ("127.0.0.1", int(server_port.rpartition(":")[2]))
        self.port = f"127.0.0.1:{self.server_address[1]}"
        self.commands = []  # Each a name and its arguments.
        self.bytes_received = 0
        self.limit, self.at_limit = None, None  # After so many bytes, calls this and hangs up.
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def names(self):
        return [name for name, _ in self.commands]

    def printed(self):
        return [word for name, words in self.commands if name == "print" for word in words if word.startswith(b"//")]

    def __exit__(self, *details):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class _Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with socket.create_connection(self.server.target) as upstream, contextlib.suppress(OSError):
            upstream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._pass_back, args=(upstream,), daemon=True).start()
            while frame := read_frame(self.rfile):
                if frame[1].startswith("user-"):
                    self.server.commands.append((frame[1][5:], frame[2]))
                upstream.sendall(frame[0])

    def _pass_back(self, upstream):
        relay = self.server
        with contextlib.suppress(OSError):
            while data := upstream.recv(1 << 16):
                relay.bytes_received += len(data)
                if relay.limit is not None and relay.bytes_received > relay.limit:
                    if relay.at_limit:
                        relay.at_limit()
                    break
                self.request.sendall(data)
            self.request.shutdown(socket.SHUT_RDWR)
