"""The files of a workspace, as a submit would send them."""

import codecs
import hashlib
import io
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import zip_longest

from p4enc.model.errors import CouldNotCheck, ServerError
from p4enc.model.file import File, LocalCopy, escape_name, path_bytes
from p4enc.model.file_type import parse_type
from p4enc.model.source import PIECE_SIZE, Receiver, Whereabouts
from p4enc.perforce.charsets import codec_of
from p4enc.perforce.server import Record, Server
from p4enc.perforce.submitted import Revision, digests_by_reading
from p4enc.reading.reader import as_stored
from p4enc.sources.local import FilesOnDisk, LocalSource, read_local_copies
from p4enc.sources.submission import Changelist, Sources, Submission, sources_of_opened

FROM_P4V = "P4ENC_FROM_P4V"  # P4V has a charset of its own, so the one that p4 would choose is only a guess.


class WorkspaceSource(Submission):
    """The files that are open."""

    whereabouts = Whereabouts.OPENED

    def __init__(self, server: Server, change: str | None, paths: Sequence[bytes] = ()) -> None:
        super().__init__(server)
        self._change = change
        self._paths = list(paths)
        self.changelist = Changelist(server, change) if change and change != "default" else None

    @cached_property
    def _opened(self) -> list[Record]:
        server = self._server
        if not _has_workspace(server):
            raise CouldNotCheck(f"there is no workspace '{server.client}': set P4CLIENT, or pass --client")
        if self.changelist and (
            self.changelist.is_submitted or server.folded(self.changelist.client) != server.folded(server.client)
        ):
            raise CouldNotCheck(
                f"change {self._change} is not pending in the workspace '{server.client}'. "
                f"For a submitted or shelved change, run: p4enc change {self._change}"
            )
        # A refusal spells a name by the depot's bytes, which on a plain server may not be those that Windows sends.
        paths = [*map(server.as_typed, self._paths), *([] if server.is_unicode else self._paths)]
        found = server.run("fstat", "-Ro", "-Or", list(dict.fromkeys(paths)) or f"//{server.client}/...")
        records = {record["depotFile"]: record for record in found}.values()
        return [record for record in records if self._change is None or record["change"] == self._change.encode()]

    @cached_property
    def listing(self) -> list[File]:
        opened = self._opened
        form = written_form(self._server, needs_charset=any(b"unicode" in record["type"] for record in opened))
        return [
            File(
                record["depotFile"],
                record["type"],
                record["action"],
                record.get("haveRev", b"head"),
                None
                if record["depotFile"] in self._lazy_copies
                else form._replace(location=self._server.local_path(record["clientFile"])),
                self._server.native_name(record["depotFile"]),
                record["change"].decode(),
            )
            for record in opened
        ]

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        read_local_copies([file for file in files if file.local], receiver)
        copies = [file for file in files if not file.local]
        originals = self.earlier.look_up(self._lazy_copies[file.path] for file in copies)
        while copies:
            # A revision is printed once a command, so its second copy waits for the next.
            targets: dict[File, File] = {}
            waiting = []
            for file in copies:
                original = originals.get(self._lazy_copies[file.path])
                if original is None:
                    receiver.fail(file, "the revision that it is copied from cannot be read")
                elif targets.setdefault(original, file) != file:
                    waiting.append(file)
            self.earlier.read(list(targets), _Renaming(targets, receiver))
            copies = waiting

    @cached_property
    def _lazy_copies(self) -> dict[bytes, Revision]:
        """The files that a submit takes from a revision on the server, whatever is on the disk."""
        return {record["depotFile"]: revision for record in self._opened if (revision := _copied_revision(record))}

    def previous_revision(self, file: File) -> bytes:
        return file.revision or b"head"  # One that is not open, and was never synced, has none.

    def in_changes_of(self, files: Sequence[File]) -> list[File]:
        """With those that were not named."""
        whole = WorkspaceSource(self._server, self._change) if self._paths else self
        change_of = {record["depotFile"]: record["change"] for record in whole._opened}
        changes = {change_of.get(file.path) for file in files}
        return [file for file in whole.listing if change_of[file.path] in changes]

    def sources(self, files: Sequence[File]) -> Sources:
        return sources_of_opened(self._opened)

    def digests(self, files: Sequence[File]) -> Mapping[bytes, bytes]:
        digests = {file.path: digest for file in files if file.local and (digest := stored_digest(file))}
        copies = digests_by_reading(self.read, [file for file in files if not file.local])
        return digests | {file.path: digest for file, digest in copies.items()}


class NamedFiles(WorkspaceSource):
    """Local files as their workspace knows them, open or not: with their depot paths, types and history."""

    def __init__(self, server: Server, local: LocalSource, keeps_types: bool) -> None:
        super().__init__(server, None)
        self._local = local
        self._keeps_types = keeps_types
        self.outside = FilesOnDisk()  # Those that the workspace does not map.

    def listings(self) -> Iterator[list[File]]:
        opened = {self._server.folded(file.path): file for file in self.listing}
        for listing in self._local.listings():
            paths = self._depot_paths(listing)
            self.outside.files += (file for file in listing if file not in paths)
            closed = {file: path for file, path in paths.items() if self._server.folded(path) not in opened}
            yield [
                *(opened[self._server.folded(path)] for file, path in paths.items() if file not in closed),
                *self._as_synced(closed),
            ]

    def _depot_paths(self, files: Sequence[File]) -> dict[File, bytes]:
        by_location = {_key(file.name): file for file in files}
        names = [escape_name(self._server.as_typed(path_bytes(os.path.abspath(file.name)))) for file in files]
        paths = {}
        # Later lines of the view win. A file outside it is an error, and has no record.
        for record in self._server.attempt("where", names)[0] if names else ():
            if file := by_location.get(_key(self._server.local_path(record["path"]))):
                paths[file] = None if "unmap" in record else record["depotFile"]
        return {file: path for file, path in paths.items() if path}

    def _as_synced(self, paths: dict[File, bytes]) -> Iterator[File]:
        records = self._server.attempt("files", [path + b"#have" for path in paths.values()])[0] if paths else []
        synced = {self._server.folded(record["depotFile"]): record for record in records}
        for file, path in paths.items():
            record = synced.get(self._server.folded(path))
            if record is None or file.type == b"symlink":
                yield file._replace(path=path)
            else:
                file_type = file.type if self._keeps_types else record["type"]
                local = file.local and file.local._replace(is_type_detected=False)
                yield File(record["depotFile"], file_type, b"edit", record["rev"], local)


def _key(location: str) -> str:
    return os.path.normcase(os.path.abspath(location))


def _has_workspace(server: Server) -> bool:
    return server.info.get("clientName", "*unknown*") != "*unknown*"


def why_no_workspace(server: Server, must_answer: bool) -> str:
    """Empty if there is one. With `must_answer`, a server that is reached and then refuses is an error."""
    try:
        if not _has_workspace(server):
            return f"there is no workspace '{server.client}'"
    except ServerError:
        return f"the server at {server.port} did not answer"
    try:
        server.run("depots")
    except ServerError as error:
        if must_answer:
            raise
        return str(error)
    return ""


def written_form(server: Server, needs_charset: bool) -> LocalCopy:
    """How the workspace writes its files. It has no location."""
    line_end = server.run("client", "-o")[0].get("LineEnd", "local")
    if line_end == "local":
        line_end = "win" if os.name == "nt" else "unix"
    if needs_charset and os.environ.get(FROM_P4V) and server.user_charset in ("auto", "none"):
        raise CouldNotCheck(
            "P4V did not say which encoding it uses for files of the type unicode. See Connection > Choose Character "
            "Encoding in P4V, and tell p4enc once. For utf8, run: p4enc p4v --charset utf8"
        )
    return LocalCopy("", line_end, codec_of(server.user_charset) if needs_charset else "utf-8", in_workspace=True)


def _copied_revision(record: Record) -> Revision | None:
    if record["action"] not in (b"branch", b"integrate") or "unresolved" in record:
        return None
    revision = (record["depotFile"], record["haveRev"]) if "haveRev" in record else None
    resolves = (record.get(f"resolve{field}", ()) for field in ("Type", "Action", "FromFile", "EndFromRev"))
    for kind, action, path, number in zip_longest(*resolves):
        if action in (b"branch from", b"copy from") and kind in (None, b"content", b"branch"):
            revision = (path, number)
        elif action != b"ignored" and kind in (None, b"content"):
            revision = None  # A merged result is only on the disk.
    return revision


class _Renaming:
    """Hands a revision's content over as that of its copy."""

    def __init__(self, targets: Mapping[File, File], receiver: Receiver) -> None:
        self._targets = targets
        self._receiver = receiver

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        self._receiver.receive(self._targets[file], piece, is_last)

    def fail(self, file: File, reason: str) -> None:
        self._receiver.fail(self._targets[file], reason)


def stored_digest(file: File) -> bytes | None:
    """None for a file that the client could not send."""
    assert file.local
    file_type, digest = parse_type(file.type), hashlib.md5(usedforsecurity=False)
    try:
        with open(file.local.location, "rb") as stream:
            if not file_type.is_textual:
                while piece := stream.read(PIECE_SIZE):
                    digest.update(piece)
                return digest.hexdigest().upper().encode()
            wide = "utf-16-be" if stream.peek(2).startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
            codec = {"text": "latin-1", "utf8": "utf-8", "utf16": wide}.get(file_type.base, file.local.charset)
            text, mark = io.TextIOWrapper(stream, codec, newline="\n"), "\ufeff"
            while lines := "".join(text.readlines(PIECE_SIZE)):
                data = lines.removeprefix(mark).encode("latin-1" if file_type.base == "text" else "utf-8")
                digest.update(as_stored(data, file.local.line_end, file_type))
                mark = ""
    except (OSError, UnicodeError):
        return None
    return digest.hexdigest().upper().encode()
