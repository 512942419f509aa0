"""Runs the real pipeline on bytes in memory."""

from p4enc.engine.file_check import DisplayLimit
from p4enc.engine.source_check import check_source
from p4enc.engine.tally import Tally
from p4enc.model.file import File, LocalCopy
from p4enc.model.server_traits import ServerTraits
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import read_local_file
from p4enc.policy.schema import parse_policy


class MemorySource:
    history = None

    def __init__(self, file, pieces):
        self._file, self._pieces = file, pieces

    def listings(self):
        return [[self._file]]

    def read(self, files, receiver):
        for index, piece in enumerate(self._pieces, 1):
            receiver.receive(self._file, piece, index == len(self._pieces))


def checklists_for(preset="default", entry=""):
    """`entry` is the inside of one flow mapping, applied to //..."""
    text = f"extends: {preset}\n" + (f"paths: [{{match: //..., {entry}}}]" if entry else "")
    return Checklists(parse_policy(text.encode(), "policy.yaml", read_local_file), ServerTraits())


def judge(
    content, name="a.txt", type="text", preset="default", entry="", stored=False, checklists=None, line_end="win"
):
    """The findings in a workspace file, or with `stored` in what the server holds. `content` may be pieces."""
    results = []
    tally = Tally(results.append)
    local = None if stored else LocalCopy(name, line_end)
    file = File(b"//depot/" + name.encode(), type.encode(), local=local)
    source = MemorySource(file, [content] if isinstance(content, bytes) else content)
    check_source(source, checklists or checklists_for(preset, entry), tally, DisplayLimit(10_000))
    for failure in tally.unchecked:
        raise failure.crash or AssertionError(failure.reason)
    return results[0].findings if results else []


def places(findings, severity="error"):
    return [(finding.rule, finding.line) for finding in findings if finding.severity == severity]


def cpp(source, saved_as="utf-8", pages=None, encoding=None, entry="", type="text", name="a.cpp"):
    """The findings in a C++ file under cjk-source."""
    settings = [f"compiler-code-pages: {pages}" if pages else "", f"encoding: {encoding}" if encoding else "", entry]
    content = source if isinstance(source, bytes) else source.encode(saved_as)
    return judge(content, name, type, "cjk-source", ", ".join(filter(None, settings)))
