"""Lists revisions and those before them, back through renames and branches."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, zip_longest

from p4enc.model.file import NEW_PATHS, WITHOUT_CONTENT, File
from p4enc.model.source import Receiver
from p4enc.perforce.revisions import Revision, Revisions

MOST_REVISIONS = 200


class ServerPast:
    def __init__(self, revisions: Revisions) -> None:
        self._revisions = revisions

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        self._revisions.read(files, receiver)

    def lineages(self, newest: Sequence[File]) -> dict[File, list[tuple[File, str]]]:
        """Newest first, each with its change. What the account may not see is left out."""
        names = (file.path + b"#" + file.revision for file in newest)
        logged: dict[Revision, tuple[File, str]] = {}
        previous: dict[Revision, Revision] = {}
        sources: dict[Revision, Revision] = {}
        # The records do not say which name they answer, so each lineage is followed through them all.
        for record in self._revisions.ask(["filelog", "-i", "-s", f"-m{MOST_REVISIONS}"], names):
            path, numbers = record["depotFile"], record["rev"]
            previous |= {(path, number): (path, before) for number, before in pairwise(numbers)}
            fields = (record.get(name, ()) for name in ("change", "action", "type", "how", "file", "erev"))
            for number, change, action, file_type, hows, paths, ends in zip_longest(numbers, *fields):
                logged[path, number] = File(path, file_type, action, number), change.decode()
                for how, source, end in zip(hows or (), paths or (), ends or (), strict=False):
                    is_first = how.endswith(b" from") and (path, number) not in sources
                    if action in NEW_PATHS and (is_first or how == b"moved from"):
                        sources[path, number] = source, end.lstrip(b"#")
        previous |= {revision: source for revision, source in sources.items() if source in logged}

        def lineage(revision: Revision | None) -> Iterator[tuple[File, str]]:
            while revision and revision in logged:
                yield logged[revision]
                revision = previous.get(revision)

        return {
            file: [
                each
                for each in islice(lineage((file.path, file.revision)), MOST_REVISIONS)
                if each[0].action not in WITHOUT_CONTENT
            ]
            for file in newest
        }
