"""The filter for inline exceptions: comments of the form `p4enc: allow RULE, RULE -- the reason`."""

import re
from collections.abc import Iterable, Iterator

from p4enc.engine.hits import Hits
from p4enc.model.finding import Excuse
from p4enc.reading.block import Block
from p4enc.rules.common.rule import Scope
from p4enc.syntax.regions import COMMENT, regions_of

_MARK = rb"(?i:p4enc:[ \t]{0,9}allow)\b"
_REQUEST = re.compile(r"([\w\s,-]*?)\s*(?:(?:\s--|[\u2013\u2014])\s*(.*?))?\s*(?:\*/.*|-->.*|#>.*)?", re.DOTALL)
_OPENER = rb"(?:#|//|;|--|/\*|<!--|<#|::|(?i:@?rem))"
_MAX_LINE = 500  # Bytes each way from the mark. It bounds the work on a file that is one line.


class Excuses:
    def __init__(self, is_allowed: bool) -> None:
        self._is_allowed = is_allowed
        self._reasons: dict[tuple[int, str], str] = {}  # By line and rule.
        self.used: list[Excuse] = []

    def collect(self, block: Block) -> None:
        for start, end in _marks(block):
            line_start, line_end = block.line_span(start, _MAX_LINE)
            request = _REQUEST.fullmatch(block.decoded(end, line_end).strip())
            stands_alone = re.fullmatch(
                rb"[\s*]*(?:%s[\s/*;#!]*)?" % _OPENER, block.data[max(line_start, block.bom_length) : start]
            )
            line = block.position(start)[0] + bool(stands_alone)
            for rule in re.findall(r"\w[\w-]*", request[1].lower().replace("_", "-")) if request else ():
                self._reasons[line, rule] = (request and request[2]) or ""

    def filter(self, block: Block, all_hits: Iterable[Hits]) -> Iterator[Hits]:
        for hits in all_hits:
            if self._is_allowed and self._reasons and hits.check.scope not in (Scope.FILE, Scope.WHOLE_MEANING):
                hits = hits._replace(
                    offsets=[offset for offset in hits.offsets if not self._excuses(block, hits, offset)]
                )
            if hits.offsets:
                yield hits

    def _excuses(self, block: Block, hits: Hits, offset: int) -> bool:
        line, rule = block.position(offset)[0], hits.rule.name
        is_about_the_bom = offset == 0 and block.is_first and block.form.has_bom
        reason = None if is_about_the_bom else self._reasons.get((line, rule))
        if reason:
            self.used.append(Excuse(line, rule, reason))
        return bool(reason)

    def why_not_excused(self, line: int, rule: str) -> str:
        """Empty unless a comment asks for it."""
        if (line, rule) not in self._reasons:
            return ""
        if not self._is_allowed:
            return "Its p4enc comment has no effect, because the policy does not set allow-inline here."
        if not self._reasons[line, rule]:
            return f"Its p4enc comment needs a reason: p4enc: allow {rule} -- the reason."
        return "No comment can excuse a finding about the whole file."


def _marks(block: Block) -> Iterator[tuple[int, int]]:
    syntax, mark = block.traits.syntax, re.compile(_MARK)
    if block.is_whole and (syntax.is_c_family or syntax.comments) and syntax.is_proved_by(block.data):
        for kind, start, end in regions_of(block.data, block.codec, syntax, holding=_MARK):
            yield from (found.span() for found in mark.finditer(block.data, start, end) if kind == COMMENT)
    else:
        # Where the comments are not known, any common sign of one will do.
        yield from (found.span(1) for found in re.finditer(rb"%s[ \t]{0,9}(%s)" % (_OPENER, _MARK), block.data))
