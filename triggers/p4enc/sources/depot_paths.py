"""Several depot paths as one source. A file that two of them cover is listed once."""

from collections.abc import Iterator, Sequence

from p4enc.engine.tally import Tally
from p4enc.model.file import File
from p4enc.model.source import Receiver, Whereabouts
from p4enc.perforce.server import Server
from p4enc.sources.depot import DepotSource


class DepotPaths:
    history = None
    whereabouts = Whereabouts.SUBMITTED

    def __init__(self, server: Server, arguments: Sequence[bytes], tally: Tally) -> None:
        self._tally = tally
        self._depots = [DepotSource(server, argument, with_digests=True) for argument in arguments]
        self._current = self._depots[0]
        self.patterns = [depot.pattern.text for depot in self._depots]
        self.digests: dict[bytes, bytes] = {}  # Of the latest listing.

    def count(self) -> int:
        return sum(depot.count(depot.pattern.text) for depot in self._depots)

    def listings(self) -> Iterator[list[File]]:
        for index, depot in enumerate(self._depots):
            self._current = depot
            earlier = [other for other in self._depots[:index] if other.asked_revision == depot.asked_revision]
            with self._tally.catching_failures():  # A misspelt path does not keep the rest from being checked.
                for listing in depot.listings():
                    self.digests.clear()
                    self.digests.update(depot.digests)
                    yield [file for file in listing if not any(other.covers(file) for other in earlier)]

    def read(self, files: Sequence[File], receiver: Receiver) -> None:
        self._current.read(files, receiver)
