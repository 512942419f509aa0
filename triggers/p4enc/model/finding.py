"""What checking produces."""

from collections import Counter
from typing import NamedTuple

from p4enc.model.errors import CouldNotCheck, explain_failure
from p4enc.model.file import File
from p4enc.model.repair import Edit, Remedy
from p4enc.model.settings import ERROR
from p4enc.model.source import Whereabouts


class Cause(NamedTuple):
    """Words for many findings at once, where those of one line would not do for the others."""

    message: str  # Empty if the first finding's will do, as an example.
    advice: str
    explains: tuple[str, ...] = ()  # Other rules, whose findings in the file go away with these.


class Origin(NamedTuple):
    """Findings with the same one are alike, unless their causes differ."""

    rule: str
    check: int  # Which of the rule's checks.
    severity: str
    is_inherited: bool


class Finding(NamedTuple):
    line: int
    column: int
    rule: str
    severity: str
    message: str
    advice: str  # What a person can do, with no command.
    length: int = 1  # Of its span, in columns.
    excerpt: str = ""  # Its line, or the part of a long line that is around it.
    excerpt_column: int = 1  # Where the excerpt starts.
    identity: bytes = b""  # What stays the same when its line moves.
    is_inherited: bool = False
    cause: Cause | None = None
    remedy: Remedy | None = None  # None unless `fix` repairs it.
    edits: tuple[Edit, ...] = ()  # What `fix` changes on its line.
    check: int = 0
    quotes: str = ""  # The path of another file, if the message or advice shows its name or its text.

    @property
    def origin(self) -> Origin:
        return Origin(self.rule, self.check, self.severity, self.is_inherited)

    @property
    def fingerprint(self) -> str:
        """The same in every run, on every machine, until the offending text changes."""
        import hashlib  # The trigger needs none, and it would cost every submit 9 ms.

        return hashlib.blake2b(b"%s\0%s" % (self.rule.encode(), self.identity), digest_size=8).hexdigest()


class Excuse(NamedTuple):
    """A finding that a comment in the file has excused."""

    line: int
    rule: str
    reason: str


class FileResult(NamedTuple):
    file: File
    findings: list[Finding]  # The ones that were described, in the file's order.
    counts: Counter[tuple[str, str]]  # All of them, by rule and severity.
    whereabouts: Whereabouts = Whereabouts.OPENED
    excuses: tuple[Excuse, ...] = ()
    has_uncounted: bool = False  # It has more findings than the limit.
    same_as: str | None = None  # In an audit: an earlier file with the same content and findings.
    by_origin: Counter[Origin] = Counter()  # noqa: RUF012  # All of them again.

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def errors(self) -> Counter[str]:
        """By rule."""
        return Counter({rule: count for (rule, severity), count in self.counts.items() if severity == ERROR})

    @property
    def omitted(self) -> Counter[tuple[str, str]]:
        return self.counts - Counter((finding.rule, finding.severity) for finding in self.findings)


class Unchecked(NamedTuple):
    name: str | None  # None when it is not about one file.
    reason: str
    crash: Exception | None = None  # A bug, for the log.

    @classmethod
    def because_of(cls, error: Exception, name: str | None = None) -> "Unchecked":
        return cls(name, explain_failure(error), None if isinstance(error, CouldNotCheck) else error)


class Waiver(NamedTuple):
    verdict: str  # "bypassed" or "exempt"
    reason: str
