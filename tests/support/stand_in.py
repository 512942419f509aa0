"""Just enough of p4d to list and print one change. The same tests run on a real server, which proves it."""

import re
import socketserver
import threading

from support.wire import encode, read_frame

_NO_SUCH_FILE = 2 << 28 | 17 << 16 | 6519
_NO_PROTECTIONS = 3 << 28 | 35 << 16 | 6600
_UNICODE_ONLY = 3 << 28 | 36 << 16 | 7190


class StandIn(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, unicode=False, ignore_case=False):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.port = f"127.0.0.1:{self.server_address[1]}"
        self.unicode, self.ignore_case = unicode, ignore_case
        self.files = {}  # By depot path: type, action, and the stored content.
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        modes = ({"unicode": 1} if self.server.unicode else {}) | ({"nocase": ""} if self.server.ignore_case else {})
        greeting = encode("protocol", server2=39, xfiles=7, **modes)
        while frame := read_frame(self.rfile):
            raw, function, arguments = frame
            if function.startswith("user-"):
                is_refused = self.server.unicode and b"\0unicode\0" not in raw
                replies = [_message(_UNICODE_ONLY)] if is_refused else self._answer(function[5:], arguments)
                self.wfile.write(greeting + b"".join(replies) + encode("release"))
                greeting = b""

    def _answer(self, command, arguments):
        if command == "protects":
            yield _message(_NO_PROTECTIONS)
            return
        if command == "change":
            yield encode("client-FstatInfo", User="admin", Status="pending")
            return
        if command == "describe":
            yield encode("client-FstatInfo", depotFile0=min(self.server.files))
            return
        assert command in ("files", "print"), command
        for argument in (argument for argument in arguments if argument.startswith(b"//")):
            pattern = re.escape(argument.partition(b"@=")[0]).replace(rb"\.\.\.", b".*")
            flags = re.DOTALL | (re.IGNORECASE if self.server.ignore_case else 0)
            paths = [path for path in sorted(self.server.files) if re.fullmatch(pattern, path, flags)]
            if not paths:
                yield _message(_NO_SUCH_FILE)
            for path in paths:
                file_type, action, content = self.server.files[path]
                record = {"depotFile": path, "rev": 1, "change": 1, "action": action, "type": file_type}
                if command == "files" or content is None:
                    yield encode("client-FstatInfo", **record)
                    continue
                yield encode("client-FstatInfo", **record, fileSize=len(content))
                function = "client-OutputBinary" if "binary" in file_type else "client-OutputText"
                yield from (encode(function, data=content[at : at + 4096]) for at in range(0, len(content), 4096))
                yield encode(function, data=b"")


def _message(code):
    return encode("client-Message", code0=code, fmt0="A message from the stand-in.")
