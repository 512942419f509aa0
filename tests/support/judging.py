"""Runs the real pipeline on bytes in memory."""

from p4enc.engine.file_check import NOTHING_EARLIER
from p4enc.engine.filters import DisplayLimit
from p4enc.engine.source_check import Options, check_source
from p4enc.engine.tally import Tally
from p4enc.model.file import File, LocalCopy
from p4enc.model.repair import Request
from p4enc.model.source import Whereabouts
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import parse_policy, read_local_file
from p4enc.reading.traits import ServerTraits
from p4enc.repair.draft import Draft
from p4enc.repair.planning import plan_repair
from p4enc.repair.remedies import with_remedies
from p4enc.report.advice import advice_lines


class MemorySource:
    earlier = None
    whereabouts = Whereabouts.OPENED

    def __init__(self, file, pieces):
        self._file, self._pieces = file, pieces

    def listings(self):
        return [[self._file]]

    def read(self, files, receiver):
        for index, piece in enumerate(self._pieces, 1):
            receiver.receive(self._file, piece, index == len(self._pieces))


def checklists_for(preset="default", entry="", **server):
    """`entry` is the inside of one flow mapping, applied to //..."""
    text = f"extends: {preset}\n" + (f"paths: [{{match: //..., {entry}}}]" if entry else "")
    return Checklists(parse_policy(text.encode(), "policy.yaml", read_local_file), ServerTraits(**server))


def judge(*arguments, **options):
    result = result_of(*arguments, **options)
    return result.findings if result else []


def advice(*arguments, **options):
    """What each finding's fix line says."""
    result = result_of(*arguments, **options)
    return [", ".join(advice_lines(result, finding, ())) for finding in result.findings]


def plan(content, name, type, checklists, *request):
    file = File(b"//depot/" + name.encode(), type.encode(), local=LocalCopy(name, "win"))
    original = Draft(file, content, checklists, NOTHING_EARLIER)
    return original, plan_repair(original, Request(*request)).draft


def result_of(
    content, name="a.txt", type="text", preset="default", entry="", stored=False, checklists=None, line_end="win"
):
    """For a workspace file, or with `stored` for what the server holds. `content` may be pieces."""
    results = []
    tally = Tally(results.append)
    local = None if stored else LocalCopy(name, line_end)
    file = File(b"//depot/" + name.encode(), type.encode(), local=local)
    source = MemorySource(file, [content] if isinstance(content, bytes) else content)
    check_source(
        source,
        checklists or checklists_for(preset, entry),
        tally,
        DisplayLimit(10_000),
        Options(remedies=with_remedies),
    )
    for failure in tally.unchecked:
        raise failure.crash or AssertionError(failure.reason)
    return results[0] if results else None


def places(findings, severity="error"):
    return [(finding.rule, finding.line) for finding in findings if finding.severity == severity]


def cpp(source, saved_as="utf-8", pages=None, encoding=None, entry="", type="text", name="a.cpp"):
    """The findings in a C++ file under cjk-source."""
    settings = [f"compiler-code-pages: {pages}" if pages else "", f"encoding: {encoding}" if encoding else "", entry]
    content = source if isinstance(source, bytes) else source.encode(saved_as)
    return judge(content, name, type, "cjk-source", ", ".join(filter(None, settings)))
