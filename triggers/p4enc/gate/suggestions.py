"""Tells when a refusal looks like the policy's fault, and words the entry that would mend it.

The submitter reads that entry. So it quotes nothing of the policy, and names only folders of the change, or the source
of a branch where Perforce shows them that too.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain

from p4enc.engine.store import Store
from p4enc.engine.tally import Suggestion
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import NEW_PATHS, WITHOUT_CONTENT, File, path_text
from p4enc.model.finding import FileResult
from p4enc.model.source import History, Source
from p4enc.perforce.printing import listed_files
from p4enc.perforce.server import Server
from p4enc.policy.checklists import Checklists
from p4enc.policy.clues import (
    BUILD_FILE,
    LEAST_FILES,
    LICENCE,
    MAINLINE,
    PERHAPS_THIRD_PARTY,
    THIRD_PARTY,
    Clue,
    clue_in,
    flags_in,
)
from p4enc.policy.editing import inline_entry, inline_path
from p4enc.policy.patterns import common_start
from p4enc.sources.change import ChangeSource
from p4enc.sources.submission import Submission
from p4enc.targets.cpp.code_pages import UTF8_PAGE
from p4enc.text.encodings import label

_MOST_FILES = 200  # That are looked into: the submitter is waiting.
_MOST_LIBRARIES = 3  # In one entry, which has to fit in a short reply.
_LEAST_IN_A_TITLE = 20  # Files. A few in a new folder are someone's notes.
_ENCODING_RULES = {"invalid-encoding", "non-ascii"}
_COMPILER_RULES = {"garbled-literal", "swallowed-byte", "swallowed-newline"}
_TITLE_DEPTH = 3  # The slashes in //depot/Game, which is no library whatever it holds.


def suggest_entry(
    server: Server, submission: Submission, checklists: Checklists, results: Sequence[FileResult]
) -> Suggestion | None:
    # No entry brings lost text back.
    refused = [result for result in results if result.errors and "lost-text" not in result.errors]
    with suppress(CouldNotCheck):  # The refusal stands without it.
        search = _Search(server, submission, checklists, refused)
        ways = (search.new_branch, search.new_title, search.library, search.new_build_flag, search.other_encoding)
        return next(filter(None, (way() for way in ways)), None)
    return None


class _Search:
    def __init__(
        self, server: Server, submission: Submission, checklists: Checklists, refused: Sequence[FileResult]
    ) -> None:
        self._server, self._submission, self._checklists, self._refused = server, submission, checklists, refused
        self._is_new = cache(lambda folder: not server.run("files", "-m1", "-e", folder + b"/..."))

    def new_branch(self) -> Suggestion | None:
        submission, checklists = self._submission, self._checklists
        files = [result.file for result in self._refused if result.file.action in NEW_PATHS][:_MOST_FILES]
        earlier = submission.earlier.made_from(files) if files and submission.earlier else {}
        for file, older in [(each, made_from[0]) for each, made_from in earlier.items() if made_from]:
            if checklists.of(file).traits.settings == checklists.of(older).traits.settings:
                continue
            # A stream that has files may have settings of its own, which `like` would replace. So it comes last.
            alike = list(_folders_alike(file.path, older.path))
            new = (pair for pair in alike if self._is_new(pair[0]))
            for target, source in chain(new, (pair for pair in alike if self._is_child_stream(*pair))):
                if isinstance(submission, ChangeSource) and not submission.shows_source(file, source):
                    return None
                entry = inline_entry([target + b"/..."], [f"like: {inline_path(source + b'/...')}"])
                return Suggestion("it does not know this branch", entry)
        return None

    def _is_child_stream(self, stream: bytes, parent: bytes) -> bool:
        return any(record["Parent"] == parent for record in self._server.attempt("streams", "-m1", stream)[0])

    def new_title(self) -> Suggestion | None:
        for file in [result.file for result in self._refused if result.file.action == b"add"][:1]:
            elsewhere = file._replace(path=b"//-/" + file.path.rpartition(b"/")[2])
            if self._checklists.of(file).traits.settings != self._checklists.of(elsewhere).traits.settings:
                return None  # It has an entry.
            for top in (folder for folder in _folders_of(file.path) if folder.count(b"/") <= _TITLE_DEPTH):
                files = sum(each.path.startswith(top + b"/") for each in self._submission.listing)
                if files >= _LEAST_IN_A_TITLE and self._is_new(top):
                    return Suggestion("it does not know this project", path_text(top + b"/..."), "--fit")
        return None

    def _entry(self, patterns: Sequence[bytes], *settings: str) -> str:
        return inline_entry(list(map(self._in_every_stream, patterns)), settings)

    def _in_every_stream(self, pattern: bytes) -> bytes:
        """Or the same files would be refused again at each merge and copy. Another mainline may be another title."""
        depot = next(_folders_of(pattern))
        streams = self._server.attempt("streams", depot + b"/...")[0]
        if sum(record["Type"] == b"mainline" for record in streams) != 1:
            return pattern
        levels: int = streams[0]["Stream"].count(b"/") - 2
        return depot + b"/*" * levels + b"/" + pattern[len(depot) + 1 :].split(b"/", levels)[-1]

    def library(self) -> Suggestion | None:
        added = (file.path.rpartition(b"/") for file in self._submission.listing if file.action in NEW_PATHS)
        licensed = {folder for folder, _, name in added if LICENCE.fullmatch(name)}
        patterns = Counter(self._library_of(result.file, licensed) for result in self._refused[:_MOST_FILES])
        libraries = [pattern for pattern, _ in patterns.most_common() if pattern][:_MOST_LIBRARIES]
        return (
            Suggestion("this looks like third-party code", self._entry(libraries, "skip: true")) if libraries else None
        )

    def _library_of(self, file: File, licensed: set[bytes]) -> bytes | None:
        folders = list(_folders_of(file.path))
        for folder, inner in zip(folders, [*folders[1:], None], strict=True):
            name, pattern = folder.rpartition(b"/")[2], inner + b"/..." if inner else file.path
            if folder.count(b"/") >= _TITLE_DEPTH and THIRD_PARTY.fullmatch(name):
                return folder + b"/..."
            if file.action not in NEW_PATHS or folder.count(b"/") <= _TITLE_DEPTH or MAINLINE.search(name):
                continue
            if PERHAPS_THIRD_PARTY.fullmatch(name) and (inner is None or self._is_new(inner)):
                return pattern
            if folder in licensed and self._is_new(folder):
                return folder + b"/..."
        return None

    def new_build_flag(self) -> Suggestion | None:
        listing, checklists = self._submission.listing, self._checklists
        files = [result.file for result in self._refused if _COMPILER_RULES & result.errors.keys()]
        files = [file for file in files if checklists.of(file).traits.settings.compiler_code_pages != (UTF8_PAGE,)]
        builds = [file for file in listing if BUILD_FILE.fullmatch(file.path.rpartition(b"/")[2])] if files else []
        for build, content in _texts(self._submission, builds):
            if "/utf-8" in flags_in(content) and (folder := _common_folder([build, *files])):
                entry = self._entry([folder + b"/..."], f"compiler-code-pages: {UTF8_PAGE}")
                return Suggestion("a build file in this change passes /utf-8", entry)
        return None

    def other_encoding(self) -> Suggestion | None:
        """Every file of the folder must agree, in the change and in the depot. Else the entry would refuse those."""
        files = [result.file for result in self._refused if _ENCODING_RULES & result.errors.keys()]
        files = [file for file in files if file.action not in (b"branch", b"integrate")]  # Their source needs it more.
        if all(file.action == b"edit" for file in files):
            return None  # Far more often, an editor has converted them by accident.
        if len(files) < LEAST_FILES or not self._submission.earlier or not (folder := _common_folder(files)):
            return None
        if any(self._checklists.of(file).traits.settings.engine != "none" for file in files):
            return None  # The engine has decided.
        beside = [file for file in self._submission.listing if file.path.startswith(folder + b"/")]
        stored = listed_files(self._server.run("files", "-m", str(_MOST_FILES + 1), "-e", folder + b"/..."))
        if len(stored) > _MOST_FILES:
            return None
        refused, replaced = _clues(self._submission, files), {file.path for file in beside}
        stored = [file for file in stored if file.path not in replaced]
        clues = [*refused, *_clues(self._submission, beside), *_clues(self._submission.earlier, stored)]
        for codec, _ in Counter(clue.likeliest for clue in refused if clue.is_clear).most_common(1):
            if all(clue.fits(codec) for clue in clues) and all(clue.fitting for clue in refused):
                entry = self._entry([folder + b"/..."], f"encoding: {codec}", "rules: {non-ascii: off}")
                return Suggestion(f"this whole folder is {label(codec)}", entry)
        return None


def _folders_of(path: bytes) -> Iterator[bytes]:
    """From its depot down."""
    return (path[: slash.start()] for slash in re.finditer(b"/", path) if slash.start() > 1)


def _folders_alike(path: bytes, source: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The pairs of folders in which the two files have the same place, from the top down."""
    for folder in _folders_of(path):
        if source.endswith(path[len(folder) :]) and len(its_folder := source[: len(folder) - len(path)]) > len("//"):
            yield folder, its_folder


def _common_folder(files: Sequence[File]) -> bytes | None:
    """Never a whole depot."""
    folder = common_start([file.path for file in files]).rpartition(b"/")[0]
    return folder if folder.count(b"/") >= _TITLE_DEPTH else None


def _texts(origin: Source | History, files: Sequence[File]) -> Iterator[tuple[File, bytes]]:
    texts = [file for file in files if file.type.startswith((b"text", b"utf8")) and file.action not in WITHOUT_CONTENT]
    texts = texts[:: len(texts) // _MOST_FILES + 1]
    store = Store(origin).fetch(texts)
    return ((file, store.content(file) or b"") for file in texts)


def _clues(origin: Source | History, files: Sequence[File]) -> list[Clue]:
    clues = (clue_in(file, content) for file, content in _texts(origin, files) if file.type.startswith(b"text"))
    return list(filter(None, clues))
