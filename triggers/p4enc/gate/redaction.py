"""Keeps from a submitter what only the trigger's account may see.

That account cannot ask for another user's protections. So a failure, a note or an earlier revision is shown only if it
names no depot path but those of the change, and does not quote the policy.
The log and doctor have the rest.
"""

import re
from collections.abc import Collection

from p4enc.engine.tally import Tally
from p4enc.gate.gate import BROKEN_POLICY
from p4enc.model.finding import Cause, FileResult, Finding, Unchecked

_ASK = "An administrator can see it with p4enc doctor, or in the trigger's log"
_BROKEN = "Every later submit would be refused, because the policy would not load. The cause is not shown here."
_LOST = Cause(
    "This edit destroys text that is whole in the file that it was merged or branched from. p4enc precheck shows it.",
    "copy the text from that file",
)
_END_OF_PATH = re.compile(r"""[#@'",;)]|[:.]?(?:\s|\Z)""")
_EVERYTHING = "//..."
# A branched file shares the archive file of its source, whose path has no leading slashes.
_ARCHIVE_FAILURE = re.compile(r"(Perforce said: )?(Librarian|RCS |(open|stat)( for read)?: \S.*,[vd]\b).*", re.DOTALL)


class Redaction:
    def __init__(self, own_paths: Collection[str], config: str | None) -> None:
        self._own_paths = set(own_paths)
        self._config = config

    def withhold(self, tally: Tally, results: list[FileResult]) -> None:
        tally.unchecked[:] = map(self._failure, tally.unchecked)
        tally.notes = dict.fromkeys(map(self._note, tally.notes))
        results[:] = (result._replace(findings=list(map(self._finding, result.findings))) for result in results)

    def _failure(self, failure: Unchecked) -> Unchecked:
        reason = _without_archive(failure.reason)
        if self._is_about_policy(reason):
            reason = f"the policy cannot be loaded. The cause is not shown here. {_ASK}"
        elif _names_a_path(reason, self._own_paths if failure.name else ()):
            reason = f"the cause is not shown here, because it names a path outside this change. {_ASK}"
        return failure._replace(reason=reason)

    def _note(self, note: str) -> str:
        note = _without_archive(note)
        if not (self._is_about_policy(note) or _names_a_path(note, self._own_paths)):
            return note
        return (
            "a file was not fully compared with the revision that it came from. The cause is not shown here, "
            "because it names a path outside this change. An administrator can see it in the trigger's log"
        )

    def _finding(self, finding: Finding) -> Finding:
        # Whoever submits a font may not be allowed to read the policy that names it.
        is_font = finding.rule == BROKEN_POLICY and self._config not in self._own_paths
        if is_font and _names_a_path(finding.message, self._own_paths):
            return finding._replace(message=_BROKEN)
        # Whoever unshelves another's merge may not be allowed to read its source, which the finding quotes.
        if finding.quotes and finding.quotes not in self._own_paths:
            cause = _LOST._replace(explains=finding.cause.explains if finding.cause else ())
            return finding._replace(message=_LOST.message, advice=_LOST.advice, cause=cause, edits=())
        return finding

    def _is_about_policy(self, text: str) -> bool:
        """The errors that quote a policy start with its place, which may be hidden too."""
        return bool(self._config) and text.startswith((f"{self._config}:", f"cannot read {self._config}:"))


def _names_a_path(text: str, allowed: Collection[str]) -> bool:
    """A path may hold spaces, so the longest allowed one that fits is taken."""
    position = 0
    while (start := text.find("//", position)) >= 0:
        paths = (text[start : found.start()] for found in _END_OF_PATH.finditer(text, start))
        fitting = [path for path in paths if path in allowed or path == _EVERYTHING]
        if not fitting:
            return True
        position = start + len(fitting[-1])
    return False


def _without_archive(text: str) -> str:
    return _ARCHIVE_FAILURE.sub("the server cannot read its archive file. An administrator can run p4 verify", text)
