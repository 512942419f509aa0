"""Just enough of p4d to list and print one change, and the revisions before it. Other answers are given by the test."""

import contextlib
import hashlib
import re
import socketserver
import threading

from support.wire import encode, read_frame

_NO_SUCH_FILE = 2 << 28 | 17 << 16 | 6519
_NO_PROTECTIONS = 3 << 28 | 35 << 16 | 6600
_OTHER_ERROR = 3 << 28 | 35 << 16 | 1
_UNICODE_ONLY = 3 << 28 | 36 << 16 | 7190


class StandIn(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, unicode=False, ignore_case=False):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.port = f"127.0.0.1:{self.server_address[1]}"
        self.unicode, self.ignore_case = unicode, ignore_case
        self.files = {}  # By depot path: type, action, and the stored content.
        self.submitted = {}  # By depot path: the content of each `text` revision, the oldest first.
        self.answers = {
            "change": [{"User": "admin", "Client": "ws", "Status": "pending"}]
        }  # By a command's first words.
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):  # On Windows, a client that exits resets its connection.
            self._serve()

    def _serve(self):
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
        typed = b" ".join([command.encode(), *arguments]).decode("latin-1")
        if known := [start for start in self.server.answers if f"{typed} ".startswith(f"{start} ")]:
            answer = self.server.answers[max(known, key=len)]
            if isinstance(answer, str):
                yield _message(_OTHER_ERROR, answer)
            else:
                yield from (encode("client-FstatInfo", **record) for record in answer)
        elif command == "protects":
            yield _message(_NO_PROTECTIONS)
        elif command in ("files", "print", "fstat"):
            for argument in (argument for argument in arguments if argument.startswith(b"//")):
                found = list(self._revisions(argument, b"-Of" in arguments))
                if b"-F" in arguments:
                    found = [item for item in found if b"digest=" + _digest(item[-1]) in arguments]
                yield from (frame for revision in found for frame in _described(command, *revision))
                if not found:
                    yield _message(_NO_SUCH_FILE)
        elif command == "dirs":
            folder = arguments[0].partition(b"*")[0]
            below = [path.removeprefix(folder) for path in self.server.submitted if path.startswith(folder)]
            for name in sorted({rest.partition(b"/")[0] for rest in below if b"/" in rest}):
                yield encode("client-FstatInfo", dir=folder + name)
        elif command == "describe":
            yield encode("client-FstatInfo", **({} if b"-S" in arguments else {"depotFile0": min(self.server.files)}))
        else:
            assert command in ("streams", "changes", "depot", "depots", "property"), typed

    def _revisions(self, argument, all_of_them):
        wildcard, _, number = argument.partition(b"@")[0].partition(b"#")
        pattern = re.escape(wildcard).replace(rb"\.\.\.", b".*").replace(rb"\*", b"[^/]*")
        flags = re.DOTALL | (re.IGNORECASE if self.server.ignore_case else 0)
        files = self.server.files if b"@=" in argument else self.server.submitted
        for path in (path for path in sorted(files) if re.fullmatch(pattern, path, flags)):
            history = self.server.submitted.get(path, [])
            if b"@=" in argument:
                yield path, len(history) + 1, *files[path]
                continue
            newest = int(number) if number.isdigit() else len(history)
            for revision in range(newest, 0 if all_of_them else newest - 1, -1):
                yield path, revision, "text", "edit" if revision > 1 else "add", history[revision - 1]


def _described(command, path, revision, file_type, action, content):
    if command == "fstat":
        digest = {} if content is None else {"digest": _digest(content)}
        yield encode(
            "client-FstatInfo", depotFile=path, headRev=revision, headAction=action, headType=file_type, **digest
        )
        return
    record = {"depotFile": path, "rev": revision, "change": 1, "action": action, "type": file_type}
    if command == "files" or content is None:
        yield encode("client-FstatInfo", **record)
        return
    yield encode("client-FstatInfo", **record, fileSize=len(content))
    function = "client-OutputBinary" if "binary" in file_type else "client-OutputText"
    yield from (encode(function, data=content[at : at + 4096]) for at in range(0, len(content), 4096))
    yield encode(function, data=b"")


def _digest(content):
    return hashlib.md5(content).hexdigest().upper().encode()


def _message(code, text="A message from the stand-in."):
    return encode("client-Message", code0=code, fmt0=text)
