"""A source that is, or will be, one submit; and the revisions that its files were made from."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, zip_longest

from p4enc.model.file import DELETES, WITHOUT_CONTENT, File
from p4enc.model.limits import MAX_KEYWORD_REVISIONS
from p4enc.model.source import Receiver, Whereabouts
from p4enc.perforce.server import Record, Server, text_of
from p4enc.perforce.submitted import Revision, SubmittedFiles, digests_by_reading, has_keywords

Sources = Mapping[bytes, Sequence[Revision]]

_REPLACING_ACTIONS = (b"edit", b"integrate", b"delete")
_TAKING_TEXT_AWAY = (b"edit", b"delete", b"move/add")


class Changelist:
    """A change's form."""

    def __init__(self, server: Server, number: str) -> None:
        self._server = server
        self.number = number

    @cached_property
    def _form(self) -> dict[str, str]:
        record = self._server.run("change", "-o", self.number)[0]
        form = {field: text_of(value) for field, value in record.items() if not isinstance(value, list)}
        if "\ufffd" in form["User"] + form["Client"]:
            # P4Python has replaced what is not UTF-8. It leaves this command's output alone.
            described = self._server.run("describe", "-s", self.number)[0]
            form |= {"User": text_of(described["user"]), "Client": text_of(described["client"])}
        return form

    @property
    def user(self) -> str:
        return self._form["User"]

    @property
    def client(self) -> str:
        return self._form["Client"]

    @property
    def is_submitted(self) -> bool:
        return self._form["Status"] == "submitted"

    @property
    def description(self) -> str | None:
        """None when the change is restricted, and the server hides it from this account."""
        text = self._form.get("Description", "")
        return None if self._form.get("Type") == "restricted" and text.startswith("<description: restricted") else text


class Submission(ABC):
    may_hide_files = False  # The listing is only what the account may see.

    def __init__(self, server: Server) -> None:
        self._server = server
        self.earlier = EarlierOnServer(server, self)
        self.changelist: Changelist | None = None  # None for files that are not yet in one numbered change.

    @property
    @abstractmethod
    def whereabouts(self) -> Whereabouts: ...

    @property
    @abstractmethod
    def listing(self) -> list[File]: ...

    def listings(self) -> Iterable[list[File]]:
        return [self.listing]

    @abstractmethod
    def read(self, files: Sequence[File], receiver: Receiver) -> None: ...

    @abstractmethod
    def previous_revision(self, file: File) -> bytes: ...

    @abstractmethod
    def sources(self, files: Sequence[File]) -> Sources:
        """What was branched, moved or merged into each path."""

    @abstractmethod
    def digests(self, files: Sequence[File]) -> Mapping[bytes, bytes]:
        """Of the content as the server stores it, with no keyword expanded, by path."""

    def in_changes_of(self, files: Sequence[File]) -> list[File]:
        return self.listing

    def is_earlier(self, revision: File, file: File) -> bool:
        return True


class EarlierOnServer(SubmittedFiles):
    def __init__(self, server: Server, submission: Submission) -> None:
        super().__init__(server)
        self._submission = submission

    def made_from(self, files: Sequence[File], receiver: Receiver | None = None) -> dict[File, list[File]]:
        sources, previous = self._submission.sources(files), self._submission.previous_revision
        replaced = {file.path: previous(file) for file in files if file.action in _REPLACING_ACTIONS}
        found = self.look_up_by_reading(replaced, receiver) if receiver else {}
        wanted = chain(replaced.items(), *(sources[file.path] for file in files if file.path in sources))
        found |= self.look_up(revision for revision in wanted if revision not in found)
        earlier = {}
        for file in files:
            older = found.get((file.path, replaced[file.path])) if file.path in replaced else None
            earlier[file] = [older] if older else []
            for source in sources.get(file.path, ()):
                if source in found and found[source] not in earlier[file]:
                    earlier[file].append(found[source])
        return earlier

    def before_deletion(self, added: Sequence[File]) -> dict[File, File]:
        wanted = {file: self._submission.previous_revision(file) for file in added}
        last: dict[File, File] = {}
        # A merge can delete a file that is deleted already.
        while wanted := {file: number for file, number in wanted.items() if number != b"0"}:
            found = self.look_up((file.path, number) for file, number in wanted.items())
            older = {file: found[file.path, number] for file, number in wanted.items() if (file.path, number) in found}
            last |= {file: each for file, each in older.items() if each.action not in WITHOUT_CONTENT}
            wanted = {file: b"%d" % (int(each.revision) - 1) for file, each in older.items() if each.action in DELETES}
        return last

    def companions(self, added: Sequence[File]) -> list[File]:
        return [file for file in self._submission.in_changes_of(added) if file.action in _TAKING_TEXT_AWAY]

    def backed_out(self, files: Sequence[File]) -> dict[File, File]:
        folded = self.server.folded
        stored = dict(self.with_digests((file.path for file in files if file.action != b"branch"), "-Of"))
        by_path = defaultdict(list)
        for revision in sorted(stored, key=lambda revision: -int(revision.revision)):
            by_path[folded(revision.path)].append(revision)
        earlier = {}
        for file in files:
            revisions = [
                revision for revision in by_path[folded(file.path)] if self._submission.is_earlier(revision, file)
            ]
            if revisions:
                earlier[file] = revisions[:MAX_KEYWORD_REVISIONS] if has_keywords(file) else revisions
        to_read = [revision for file in filter(has_keywords, earlier) for revision in earlier[file]]
        stored |= digests_by_reading(self.read, to_read)
        digests = self._submission.digests(list(earlier)) if earlier else {}
        restored = {}
        for file, revisions in earlier.items():
            if equal := [revision for revision in revisions if stored[revision] == digests.get(file.path)]:
                restored[file] = next((revision for revision in equal if revision.type == file.type), equal[0])
        return restored


def sources_of_opened(records: Iterable[Record]) -> Sources:
    """From `fstat -Or`."""
    return {
        record["depotFile"]: _taken(
            record["resolveAction"],
            record["resolveFromFile"],
            [b"%d" % (int(first) - 1) if first and first.isdigit() else b"" for first in record["resolveStartFromRev"]],
            record["resolveEndFromRev"],
        )
        for record in records
        if "resolveFromFile" in record
    }


def sources_of_submitted(records: Iterable[Record]) -> Sources:
    """From `filelog -m1`."""
    return {
        record["depotFile"]: _taken(record["how"][0], record["file"][0], record["srev"][0], record["erev"][0])
        for record in records
        if "how" in record
    }


def _taken(
    actions: Sequence[bytes], paths: Sequence[bytes], before: Sequence[bytes], last: Sequence[bytes]
) -> list[Revision]:
    """Each action is about a range of revisions: those after `before`, up to `last`."""
    taken: list[Revision] = []
    for action, path, start, end in zip_longest(actions, paths, before, last):
        # "ignored" took nothing from its source, and "... into" points the other way.
        revision = start if action == b"undid" else end if (action or b"").endswith(b" from") else None
        if path and revision and (number := revision.lstrip(b"#")).isdigit():
            taken.insert(0 if action == b"moved from" else len(taken), (path, number))
    return taken
