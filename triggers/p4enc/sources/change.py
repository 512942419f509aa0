"""A change on the server: in flight, shelved or submitted."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import WITHOUT_CONTENT, File, path_bytes, path_text
from p4enc.model.source import Receiver, Whereabouts
from p4enc.perforce.printing import listed_files, print_matching, print_revisions
from p4enc.perforce.server import Record, Server
from p4enc.perforce.submitted import digests_by_reading, has_keywords
from p4enc.sources.submission import Changelist, Sources, Submission, sources_of_opened, sources_of_submitted

# What reading a file by accident is taken to cost: assets are far larger than text.
_TEXT_COST, _ASSET_COST = 1, 100
_EVERYTHING = b"//..."


class ChangeSource(Submission):
    may_hide_files = True
    changelist: Changelist

    def __init__(self, server: Server, number: str, is_in_flight: bool, request: str | None = None) -> None:
        """`request` is the submitter's command: %command%,%argsQuoted%."""
        super().__init__(server)
        self._request = request
        self._is_in_flight = is_in_flight
        self._at_change = b"@=" + number.encode()
        self.changelist = Changelist(server, number)

    @cached_property
    def _wildcards(self) -> list[bytes]:
        """For a submitted change, p4d would also ask each remote depot for its own change of that number."""
        return [_EVERYTHING] if self._is_in_flight else self._server.without_remote_depots()

    @property
    def _all_files(self) -> list[bytes]:
        return [wildcard + self._at_change for wildcard in self._wildcards]

    @cached_property
    def listing(self) -> list[File]:
        # `describe` lists nothing during populate, and too much with revertunchanged.
        files = listed_files(self._server.run("files", self._all_files))
        if not files and not self.changelist.is_submitted:
            self._refuse_if_only_pending()
        if not self._is_in_flight and all(file.action == b"branch" for file in files):
            return self._listing_in_task_stream(files)
        return files

    def _listing_in_task_stream(self, visible: list[File]) -> list[File]:
        """Once it is submitted, the change that filled a task stream shows only to that stream's workspaces."""
        for view in filter(None, map(self.earlier.view_of, self.earlier.task_streams)):
            files = listed_files(view.run("files", self._all_files))
            if len(files) > len(visible):
                self._server = view
                return files
        return visible

    @cached_property
    def whereabouts(self) -> Whereabouts:
        if self.changelist.is_submitted:
            return Whereabouts.SUBMITTED
        if self._is_plain_submit or self._describes_files():
            return Whereabouts.OPENED
        if not self._is_in_flight or self._describes_files("-S"):
            return Whereabouts.SHELVED
        return Whereabouts.OPENED if self._is_from_edge else Whereabouts.POPULATED

    @property
    def _is_plain_submit(self) -> bool:
        """Surely not `submit -e`. Knowing it saves a command that lists the whole change."""
        command, *words = (self._request or "").split(",")
        return command == "user-submit" and not any(word.startswith("-") and "e" in word for word in words)

    @cached_property
    def _is_from_edge(self) -> bool:
        """An edge passes a submit to the commit server as a shelf, whose files `describe` does not list there."""
        return any("shelved" in record and "depotFile" not in record for record in self._described("-S"))

    def _describes_files(self, *flags: str) -> bool:
        return any("depotFile" in record for record in self._described(*flags))

    def _described(self, *flags: str) -> list[Record]:
        return self._server.run("describe", "-s", *flags, self.changelist.number)

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        if self._wildcards != [_EVERYTHING] and self.changelist.is_submitted:
            print_revisions(self._server, files, receiver)
        else:
            print_matching(self._server, [each + self._at_change for each in self._covering(files)], files, receiver)

    def _covering(self, files: Sequence[File]) -> list[bytes]:
        wanted = {file.path for file in files}
        others = [file for file in self.listing if file.path not in wanted and file.action not in WITHOUT_CONTENT]
        if not others:
            return [_EVERYTHING]
        from p4enc.perforce.wildcards import cover  # It would cost a change of nothing but text 0.3 ms.

        folded = self._server.folded
        costs = {path_text(folded(file.path)): _TEXT_COST if b"text" in file.type else _ASSET_COST for file in others}
        return list(map(path_bytes, cover([path_text(folded(file.path)) for file in files], costs)))

    def _refuse_if_only_pending(self) -> None:
        number = self.changelist.number
        # In flight, a change with no files at all is one of a stream spec, or of files that the policy skips.
        if self._is_in_flight and not self._describes_files():
            return
        if any("shelved" in record and "stream" in record for record in self._described("-S")):
            return  # A shelf of only a stream spec.
        raise CouldNotCheck(
            f"change {number} is pending, and the server has none of its content. Shelve it (p4 shelve -c {number}), "
            f"or in its workspace run: p4enc precheck -c {number}"
            + (". A trigger must be of type change-content, not change-submit" if self._is_in_flight else "")
        )

    def previous_revision(self, file: File) -> bytes:
        if self.changelist.is_submitted:
            return b"%d" % (int(file.revision) - 1)
        if file.action == b"add":
            return b"0" if self._is_in_flight and file.revision == b"1" else b"head"
        # A shelf lists the revision that it was made from.
        return b"head" if self._is_in_flight else file.revision

    def is_earlier(self, revision: File, file: File) -> bool:
        return not self.changelist.is_submitted or int(revision.revision) < int(file.revision)

    def digests(self, files: Sequence[File]) -> Mapping[bytes, bytes]:
        read = digests_by_reading(self.read, list(filter(has_keywords, files)))
        return self._digests | {file.path: digest for file, digest in read.items()}

    @cached_property
    def _digests(self) -> dict[bytes, bytes]:
        records = self._server.run("fstat", "-Ol", "-T", "depotFile,digest", self._all_files)
        return {record["depotFile"]: record["digest"] for record in records if "digest" in record}

    @cached_property
    def _stored_sources(self) -> Sources | None:
        """None unless the change is submitted or on a shelf."""
        if self.changelist.is_submitted:
            return sources_of_submitted(self._server.run("filelog", "-m1", self._all_files))
        if self._is_in_flight and self._is_plain_submit:
            return None
        shelved = self._server.run("fstat", "-Or", "-Rs", "-e", self.changelist.number, "//...")
        return sources_of_opened(shelved) if any("depotFile" in record for record in shelved) else None

    @cached_property
    def _opened_sources(self) -> Sources:
        workspace = self._server.in_workspace(self.changelist.client)
        return sources_of_opened(workspace.run("fstat", "-Or", "-Rr", self._all_files))

    def sources(self, files: Sequence[File]) -> Sources:
        if self._stored_sources is not None:
            return self._stored_sources
        sources = self._opened_sources
        # Neither a populate nor an edge's submit tells this server where a branched file comes from.
        if unknown := [file.path for file in files if file.action == b"branch" and file.path not in sources]:
            found = self._found_by_digest({path: self._digests[path] for path in unknown if path in self._digests})
            return {
                **sources,
                **{path: [(each.path, each.revision) for each in equal] for path, equal in found.items()},
            }
        return sources

    def _found_by_digest(self, digests: Mapping[bytes, bytes]) -> Mapping[bytes, Sequence[File]]:
        from p4enc.perforce.populate import populate_arguments, populate_sources  # It would cost each submit 1 ms.

        arguments = populate_arguments(self._request, self.changelist.description)
        return populate_sources(self.earlier, digests, arguments, self.changelist.client)

    def shows_source(self, file: File, folder: bytes) -> bool:
        """Whether the submitter knows of it: p4 shows them a recorded source, and they typed that of a populate."""
        from p4enc.perforce.populate import named_sources, populate_arguments

        if file.path in (self._stored_sources or self._opened_sources):
            return True
        arguments = populate_arguments(self._request, self.changelist.description)
        named = map(self._server.folded, named_sources(self.earlier, arguments, self.changelist.client))
        return any(path.startswith(self._server.folded(folder + b"/")) for path in named)

    def copied_from(self, files: Sequence[File]) -> dict[File, File]:
        """Of a change in flight. It asks for no more than a file's first source, which is all that a copy has."""
        fields = "depotFile,digest,resolveAction0,resolveFromFile0,resolveEndFromRev0"
        workspace, by_path = self._server.in_workspace(self.changelist.client), {file.path: file for file in files}
        records = workspace.run("fstat", "-Olr", "-T", fields, self._all_files)
        records = [record for record in records if "digest" in record and record["depotFile"] in by_path]
        taken = {
            record["depotFile"]: ((record["resolveFromFile"][0], record["resolveEndFromRev"][0]), record["digest"])
            for record in records
            if "resolveEndFromRev" in record and record["resolveAction"][0].endswith(b" from")
        }
        if taken:
            stored = self.earlier.digests_of({revision for revision, _ in taken.values()})
            found = ((path, stored.get(revision), digest) for path, (revision, digest) in taken.items())
            return {by_path[path]: source[0] for path, source, digest in found if source and source[1] == digest}
        if self.whereabouts is not Whereabouts.POPULATED:
            return {}
        equal = self._found_by_digest({record["depotFile"]: record["digest"] for record in records})
        return {by_path[path]: sources[0] for path, sources in equal.items()}

    def only_opens_sparse_files(self) -> bool:
        """Whether it gives a sparse stream its own copies of files that it already showed, as `p4 edit` does there."""
        files = [file for file in self.listing if file.action not in WITHOUT_CONTENT]
        if not files or any(file.action != b"branch" for file in files):
            return False
        parents = {}
        for file in files:
            if (parent := self.earlier.path_in_sparse_parent(file.path)) is None:
                return False
            parents[file.path] = parent
        known = self.earlier.by_content(parents.values())
        return all((self._server.folded(parent), self._digests.get(path)) in known for path, parent in parents.items())
