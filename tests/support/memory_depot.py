"""A source with a history, all in memory."""

from p4enc.engine.filters import DisplayLimit
from p4enc.engine.source_check import check_source
from p4enc.engine.tally import Tally
from p4enc.model.file import File
from p4enc.model.source import Whereabouts


class MemoryDepot:
    whereabouts = Whereabouts.OPENED

    def __init__(self):
        self.history = self
        self.contents, self.made_from, self.opened, self.reads = {}, {}, [], []

    def revision(self, name, content, type="text"):
        """A submitted revision. With None for its content, it is never sent."""
        file = File(b"//depot/" + name.encode(), type.encode(), b"edit", b"%d" % (len(self.contents) + 1))
        self.contents[file] = content
        return file

    def open(self, name, content, *ancestors, type="text"):
        file = self.revision(name, content, type)
        self.made_from[file] = ancestors
        self.opened.append(file)

    def listings(self):
        return [self.opened]

    def ancestors(self, files, may_back_out):
        return {file: self.made_from[file] for file in files}

    def lineage(self, newest):
        """Each revision's number stands for its change too."""
        older = [
            file for file in self.contents if file.path == newest.path and int(file.revision) <= int(newest.revision)
        ]
        return [(file, file.revision.decode()) for file in reversed(older)]

    def read(self, files, receiver):
        self.reads.append(sorted(file.name for file in files))
        for file in files:
            if self.contents[file] is not None:
                receiver.receive(file, self.contents[file], True)

    def check(self, checklists):
        """The tally, and every finding."""
        results = []
        tally = Tally(results.append)
        check_source(self, checklists, tally, DisplayLimit(1000))
        return tally, [finding for result in results for finding in result.findings]
