"""Reads and judges once what several streams share: files with the same name, digest and settings."""

import pickle
import sqlite3
from collections.abc import Mapping, Sequence
from functools import lru_cache

from p4enc.engine.filters import DisplayLimit
from p4enc.engine.source_check import Options, Remedies, check_source, select
from p4enc.engine.tally import Tally
from p4enc.model.file import File
from p4enc.model.finding import FileResult
from p4enc.model.source import Source
from p4enc.policy.checklists import Checklist, Checklists
from p4enc.reading.traits import FileTraits

_CLEAN = b""


class SharedContent:
    """Files are judged as they stand, with no history, since copies differ in theirs."""

    def __init__(self, source: Source, digests: Mapping[bytes, bytes], remedies: Remedies) -> None:
        """`digests` is kept up to date by the source, which has no history, for the paths of its latest listing."""
        self._source = source
        self._digests = digests
        self._remedies = remedies
        self._judgings: list[tuple[FileTraits, DisplayLimit]] = []
        self._number_of = lru_cache(10_000)(self._find_number)
        # A temporary database, which moves to disk as it grows.
        self._outcomes = sqlite3.connect("")
        self._outcomes.execute("CREATE TABLE outcomes (key BLOB PRIMARY KEY, result BLOB)")

    def close(self) -> None:
        self._outcomes.close()

    def check(self, listing: Sequence[File], checklists: Checklists, tally: Tally, limit: DisplayLimit) -> None:
        """A copy's result has its own file, and names the file that was read in `same_as`."""
        keys = {
            file: self._key(file, checklist, limit) for file, checklist in select(listing, checklists, tally).items()
        }
        unknown = self._recall(keys, tally)
        first_of: dict[bytes | File, File] = {}
        for file, key in unknown.items():
            first_of.setdefault(key or file, file)
        self._judge({file: unknown.pop(file) for file in first_of.values()}, checklists, tally, limit)
        # What kept a file from being read may not hold for its copies.
        self._judge(self._recall(unknown, tally), checklists, tally, limit)

    def _key(self, file: File, checklist: Checklist, limit: DisplayLimit) -> bytes | None:
        digest = self._digests.get(file.path)
        return digest and b"%s %d %s" % (digest, self._number_of(checklist, limit), file.path.rpartition(b"/")[2])

    def _find_number(self, checklist: Checklist, limit: DisplayLimit) -> int:
        """Different entries of a policy, or of two policies, can come to the same settings."""
        if (checklist.traits, limit) not in self._judgings:
            self._judgings.append((checklist.traits, limit))
        return self._judgings.index((checklist.traits, limit))

    def _recall(self, keys: Mapping[File, bytes | None], tally: Tally) -> dict[File, bytes | None]:
        """Accounts for the files whose outcome is known, and gives the others."""
        unknown = {}
        for file, key in keys.items():
            row = self._outcomes.execute("SELECT result FROM outcomes WHERE key = ?", (key,)).fetchone()
            if row is None:
                unknown[file] = key
            elif row[0] == _CLEAN:
                tally.checked += 1
            else:
                result: FileResult = pickle.loads(row[0])
                tally.add(result if result.file == file else result._replace(file=file, same_as=result.name))
        return unknown

    def _judge(
        self, keys: Mapping[File, bytes | None], checklists: Checklists, tally: Tally, limit: DisplayLimit
    ) -> None:
        if not keys:
            return
        results: dict[File, bytes] = {}

        def keep(result: FileResult) -> None:
            results[result.file] = pickle.dumps(result)

        failures_before = len(tally.unchecked)
        with tally.watching(keep):
            check_source(self._source, checklists, tally, limit, Options(list(keys), remedies=self._remedies))
        failed = {failure.name for failure in tally.unchecked[failures_before:]}
        self._outcomes.executemany(
            "INSERT OR IGNORE INTO outcomes VALUES (?, ?)",
            ((key, results.get(file, _CLEAN)) for file, key in keys.items() if key and file.name not in failed),
        )
