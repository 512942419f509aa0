"""A source with a history, all in memory."""

from p4enc.engine.filters import DisplayLimit
from p4enc.engine.source_check import Options, check_source
from p4enc.engine.tally import Tally
from p4enc.model.file import File
from p4enc.model.source import Whereabouts
from p4enc.repair.remedies import with_remedies


class MemoryDepot:
    whereabouts = Whereabouts.OPENED

    def __init__(self):
        self.earlier = self
        self.contents, self.parents, self.opened, self.reads = {}, {}, [], []

    def revision(self, name, content, type="text"):
        """A submitted revision. With None for its content, it is never sent."""
        file = File(b"//depot/" + name.encode(), type.encode(), b"edit", b"%d" % (len(self.contents) + 1))
        self.contents[file] = content
        return file

    def open(self, name, content, *earlier, type="text"):
        file = self.revision(name, content, type)
        self.parents[file] = earlier
        self.opened.append(file)

    def listings(self):
        return [self.opened]

    def delete(self, older):
        file = older._replace(action=b"delete")
        self.parents[file] = [older]
        self.opened.append(file)

    def add(self, name, content, type="text"):
        file = File(b"//depot/" + name.encode(), type.encode())
        self.contents[file], self.parents[file] = content, []
        self.opened.append(file)

    def made_from(self, files, receiver=None):
        return {file: self.parents[file] for file in files}

    def backed_out(self, files):
        return {}

    def before_deletion(self, added):
        return {}

    def companions(self, added):
        return [file for file in self.opened if file.action != b"add"]

    def histories(self, newest):
        """Each revision's number stands for its change too."""
        return {
            file: [
                (older, older.revision.decode())
                for older in reversed(self.contents)
                if older.path == file.path and int(older.revision) <= int(file.revision)
            ]
            for file in newest
        }

    def read(self, files, receiver):
        self.reads.append(sorted(file.name for file in files))
        for file in files:
            if self.contents[file] is not None:
                receiver.receive(file, self.contents[file], True)

    def check(self, checklists, in_all=None):
        """The tally, and every finding."""
        results = []
        tally = Tally(results.append)
        check_source(self, checklists, tally, DisplayLimit(1000, in_all), Options(remedies=with_remedies))
        return tally, [finding for result in results for finding in result.findings]
