"""Converts a file to UTF-8 or UTF-16, line by line, with its declaration."""

import codecs
from bisect import bisect_left
from itertools import accumulate

from p4enc.engine.repair.draft import Draft
from p4enc.model.repair import UTF8_WITH_BOM, UTF16, Declined, Request
from p4enc.syntax.declarations import Declaration
from p4enc.text.damage.accident import DOUBLE_BYTE
from p4enc.text.encodings import UTF8_BOM, is_valid, is_wide, label
from p4enc.text.plausibility import reads_as_writing
from p4enc.text.ranking import Doubt, Evidence, legacy_lines
from p4enc.text.readings import fitting_encodings
from p4enc.text.utf16_recovery import is_sound
from p4enc.text.writing import looks_written


class UnknownEncoding(Declined):
    def __init__(self, lines: list[bytes]) -> None:
        super().__init__(
            "its encoding is not known, and p4enc never guesses: give --from, or set encoding in the policy"
        )
        self.evidence = Evidence(legacy_lines(lines))


class DoubtfulEncoding(Declined):
    def __init__(self, number: int, doubt: Doubt, codec: str, evidence: Evidence) -> None:
        named, rival = label(codec), label(doubt.rival)
        if not doubt.is_whole_file:
            reason = f"it is {named}, but line {number} may be {rival}, and converting would garble that line"
        elif doubt.is_close:
            reason = f"it has too little text to tell {named} from {rival}"
        else:
            reason = f"it looks like {rival}, not {named}, and converting it from {named} would garble it"
        super().__init__(reason)
        self.doubt, self.codec, self.evidence = doubt, codec, evidence


class TwoReadings(Declined):
    def __init__(self, number: int, line: bytes, legacy: str) -> None:
        super().__init__(f"line {number} is valid both as UTF-8 and as {label(legacy)}")
        self.readings = {codec: line.decode(codec).strip() for codec in ("utf-8", legacy)}


def convert(draft: Draft, request: Request) -> Draft:
    document = draft.document
    document.require_own_encoding()
    document.require_sound()
    lines, read_as = _read(draft, request)
    is_to_utf16 = request.target == UTF16
    if not lines or (is_to_utf16 and document.is_utf16_with_bom):
        return draft
    text = _redeclared("".join(lines).encode(), _declaration_of(draft), is_to_utf16)
    has_bom = request.target == UTF8_WITH_BOM or (document.has_bom and not document.wide)
    content = codecs.BOM_UTF16_LE + text.decode().encode("utf-16-le") if is_to_utf16 else UTF8_BOM * has_bom + text
    if content == draft.content:
        return draft
    converted = draft.converted(content, [line.decode() for line in text.splitlines(keepends=True)], read_as)
    sources = " and ".join(map(label, dict.fromkeys(codec for codec in read_as if codec != "ascii"))) or "ASCII"
    step = f"convert it from {sources} to {'UTF-16' if is_to_utf16 else 'UTF-8'}"
    converted.steps += ("add a BOM" if content == UTF8_BOM + draft.content else step,)
    file_type = draft.traits.type
    if file_type.is_textual and is_to_utf16 != (file_type.base == "utf16"):
        return converted.retyped(file_type.respelled("utf16" if is_to_utf16 else "text"))
    return converted


def _read(draft: Draft, request: Request) -> tuple[list[str], list[str]]:
    """Each line's text, and its encoding."""
    document, stated = draft.document, next(iter(request.candidates), None)
    if document.wide:
        return document.text, [document.wide] * len(document.text)
    if stated and is_wide(stated):
        if not (is_sound(draft.content, stated) and reads_as_writing(text := draft.content.decode(stated))):
            raise Declined(f"it is not {label(stated)}")
        lines = [line.decode() for line in text.encode().splitlines(keepends=True)]
        return lines, [stated] * len(lines)
    legacy, doubts = _weighed(document.lines, _own_encodings(draft), request)
    if doubts and not doubts[0].doubt.is_close:
        raise doubts[0]
    read_as = _encodings(document.lines, legacy, request.ambiguous_as, document.has_bom)
    if doubts:
        raise doubts[0]
    return [line.decode(codec) for line, codec in zip(document.lines, read_as, strict=True)], read_as


def _weighed(
    lines: list[bytes], own: list[str | None], request: Request
) -> tuple[list[str | None], list[DoubtfulEncoding]]:
    """Of the encodings that were named, the one for each line that is not UTF-8; and any reason to doubt it."""
    chosen, doubts = dict[str | None, str | None](), []
    for codec in dict.fromkeys(own):
        named = request.candidates or ((codec,) if codec else ())
        part = [line for line, its_codec in zip(lines, own, strict=True) if its_codec == codec and not line.isascii()]
        if not (named and part) or request.insists:
            chosen[codec] = next(iter(named), None)
        elif legacy := legacy_lines(part):
            evidence = Evidence(legacy)
            best, doubt = evidence.choose(named, codec)
            chosen[codec] = best
            if doubt:
                doubts.append(DoubtfulEncoding(lines.index(doubt.line) + 1, doubt, best, evidence))
        else:
            # Valid UTF-8 may be so by chance.
            chosen[codec] = (
                request.ambiguous_as if request.ambiguous_as in named else Evidence(part).ranking(named)[0].codec
            )
    return [chosen[codec] for codec in own], doubts


def _own_encodings(draft: Draft) -> list[str | None]:
    """What the file or the policy says that each line is in, if it is not UTF-8."""
    lines, declaration = draft.document.lines, _declaration_of(draft)
    by_policy = _if_legacy(draft.traits.settings.encoding)
    encodings = [by_policy] * len(lines)
    if declaration:
        line_ends = list(accumulate(map(len, lines)))
        found = declaration.find(b"".join(lines))
        firsts = [bisect_left(line_ends, start) if declaration.may_change else 0 for start, _, _ in found]
        for (_, _, codec), first, end in zip(found, firsts, [*firsts[1:], len(lines)], strict=False):
            encodings[first:end] = [_if_legacy(codec) or by_policy] * (end - first)
    return encodings


def _if_legacy(codec: str | None) -> str | None:
    return None if codec is None or codec in ("ascii", "utf-8") or is_wide(codec) else codec


def _encodings(lines: list[bytes], legacy: list[str | None], ambiguous_as: str | None, has_bom: bool) -> list[str]:
    fitting = [
        ["ascii"] if line.isascii() else fitting_encodings(line, codec or "utf-8")
        for line, codec in zip(lines, legacy, strict=True)
    ]
    if [] in fitting:
        number = fitting.index([]) + 1
        codec = legacy[number - 1]
        if codec is None:
            raise UnknownEncoding(lines)
        fault = "is partly UTF-8 and partly" if is_valid(lines[number - 1], codec) else "is not valid"
        raise Declined(f"line {number} {fault} {label(codec)}, so converting would lose text")
    # Legacy text is seldom valid UTF-8, so one line that is plainly UTF-8 speaks for a file that has no other kind.
    decided = {choices[0] for choices in fitting if len(choices) == 1} - {"ascii"}
    is_valid_utf8 = is_valid(b"".join(lines), "utf-8")
    is_all_utf8 = is_valid_utf8 and (has_bom or decided == {"utf-8"})
    encodings = []
    for number, (line, codec, choices) in enumerate(zip(lines, legacy, fitting, strict=True), 1):
        # And a line that only looks more like legacy text needs others that cannot be anything else.
        is_doubtful = len(choices) > 1 or (choices[0] == codec != "utf-8" and is_valid_utf8)
        # As does one that only looks more like UTF-8, among lines that are not.
        is_doubtful |= choices == ["utf-8"] and not (is_valid_utf8 or has_bom) and _could_be(line, codec)
        if is_doubtful and not is_all_utf8 and ambiguous_as not in ("utf-8", codec or "utf-8"):
            raise TwoReadings(number, line, codec or "")
        encodings.append(choices[0] if not is_doubtful else "utf-8" if is_all_utf8 else ambiguous_as or "")
    return encodings


def _could_be(line: bytes, codec: str | None) -> bool:
    return codec in DOUBLE_BYTE and is_valid(line, codec) and looks_written(line[:2000].decode(codec, "ignore"))


def _declaration_of(draft: Draft) -> Declaration | None:
    return draft.traits.syntax.declaration_in(b"".join(draft.document.lines[:1]))


def _redeclared(text: bytes, declaration: Declaration | None, is_to_utf16: bool) -> bytes:
    name = declaration and (declaration.utf16 if is_to_utf16 else declaration.utf8)
    pieces, copied = [], 0
    for start, end, codec in declaration.find(text) if declaration and name else ():
        if codec != ("utf-16" if is_to_utf16 else "utf-8"):
            pieces += [text[copied:start], str(name).encode()]
            copied = end
    return b"".join([*pieces, text[copied:]])
