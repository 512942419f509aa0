"""Converts a file to another encoding, line by line, with its declaration."""

from functools import cached_property, lru_cache
from operator import indexOf

from p4enc.model.repair import UTF8, UTF8_WITH_BOM, UTF16, Declined, Request
from p4enc.repair.document import redeclared, saved_as
from p4enc.repair.draft import Draft
from p4enc.syntax.declarations import Declaration
from p4enc.text.damage.accident import DOUBLE_BYTE
from p4enc.text.damage.mojibake import may_be_utf8_by_chance
from p4enc.text.encodings import UTF8_BOM, if_code_page, is_valid, is_wide, label
from p4enc.text.lines import count_lines, decoded_lines, join_pieces, lines_at, lines_of, pieces_of
from p4enc.text.ranking import Doubt, Evidence, fitting_encodings, legacy_lines
from p4enc.text.utf16 import is_sound
from p4enc.text.writing import looks_written, reads_as_writing

_LINES_REMEMBERED = 1000  # Sources and tables repeat their lines.


class UnknownEncoding(Declined):
    def __init__(self, body: bytes) -> None:
        super().__init__(
            "its encoding is not known, and p4enc never guesses: give --from, or set encoding in the policy"
        )
        self._body = body

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(legacy_lines(lines_of(self._body)))

    def suggested_source(self) -> str | None:
        return self.evidence.suggestion()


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


def convert_draft(draft: Draft, request: Request) -> Draft:
    document = draft.document
    document.require_own_encoding()
    document.require_sound()
    codec = UTF8 if request.target in (None, UTF8_WITH_BOM) else str(request.target)
    code_page = None if codec == UTF8 or is_wide(codec) else codec
    if codec == UTF16 and document.is_utf16_with_bom:
        return draft
    body = document.body()
    declaration = draft.block.traits.syntax.declaration_in(next(lines_of(body), b""))
    text, read_as = _read(draft, body, declaration, request)
    if not text:
        return draft
    content = saved_as(codec, redeclared(text, declaration, codec))
    if code_page in read_as:  # Its lines keep their bytes, since some characters have two spellings.
        lines = zip(read_as, lines_of(body), lines_of(saved_as(codec, text)), strict=True)
        content = redeclared(join_pieces(old if was == codec else new for was, old, new in lines), declaration, codec)
    if request.target == UTF8_WITH_BOM or (codec == UTF8 and document.has_bom and not document.wide):
        content = UTF8_BOM + content
    base = "utf16" if codec.startswith(UTF16) else "text"
    keeps_type = draft.traits.type.base in (base, "binary", *(("utf8", "unicode") if codec == UTF8 else ()))
    if content == draft.content and keeps_type:
        return draft
    converted = draft.converted(content, redeclared(text, declaration, codec), read_as, code_page)
    if code_page or content != draft.content:  # Otherwise only its type was wrong.
        converted.steps += (_step(draft.content, content, read_as, codec),)
    return converted if keeps_type else converted.retyped(draft.traits.type.respelled(base))


def _step(old: bytes, new: bytes, read_as: list[str], codec: str) -> str:
    if old != new and old.removeprefix(UTF8_BOM) == new.removeprefix(UTF8_BOM):
        return "add a BOM" if len(new) > len(old) else "remove the BOM"
    sources = " and ".join(label(each) for each in dict.fromkeys(read_as) if each != "ascii") or "ASCII"
    return f"convert it from {sources} to {label(codec)}{' with a BOM' if new.startswith(UTF8_BOM) else ''}"


def _read(draft: Draft, body: bytes, declaration: Declaration | None, request: Request) -> tuple[bytes, list[str]]:
    """Its text, and each line's encoding."""
    document, stated = draft.document, next(iter(request.candidates), None)
    if document.wide:
        return body, [document.wide] * count_lines(body)
    if stated and is_wide(stated):
        if not (is_sound(draft.content, stated) and reads_as_writing(string := draft.content.decode(stated))):
            raise Declined(f"it is not {label(stated)}")
        text = string.encode()
        return text, [stated] * count_lines(text)
    by_policy = _if_legacy(draft.traits.settings.encoding)
    declared = declaration.by_line(body) if declaration else [None] * count_lines(body)
    own = [_if_legacy(codec) or by_policy for codec in declared]  # If it is not UTF-8.
    is_valid_utf8 = all(is_valid(piece, "utf-8") for piece in pieces_of(body))
    if is_valid_utf8 and (document.has_bom or not (stated or any(own))):
        return body, ["ascii" if line.isascii() else "utf-8" for line in lines_of(body)]
    if not (stated or any(own)):
        own = [_if_legacy(request.target)] * len(own)  # What is not UTF-8 may be there already.
    chosen, doubts = _weighed(body, own, request)
    if doubts and not doubts[0].doubt.is_close:
        raise doubts[0]
    legacy = list(map(chosen.get, own))
    read_as = _encodings(body, legacy, request.ambiguous_as, is_valid_utf8, document.has_bom)
    if doubts:
        raise doubts[0]
    return join_pieces(decoded_lines(body, read_as)), read_as


def _weighed(
    body: bytes, own: list[str | None], request: Request
) -> tuple[dict[str | None, str | None], list[DoubtfulEncoding]]:
    """For each of `own`: the named encoding that its lines are in, unless they are UTF-8. And any reason for doubt."""
    parts: dict[str | None, dict[bytes, None]] = {codec: {} for codec in dict.fromkeys(own)}
    for line, codec in zip(lines_of(body), own, strict=True):
        if (codec or request.source) and not (request.insists or line.isascii()):
            parts[codec][line] = None
    chosen, doubts = dict[str | None, str | None](), []
    for codec, part in parts.items():
        named = request.candidates or ((codec,) if codec else ())
        if not part:
            chosen[codec] = next(iter(named), None)
        elif legacy := legacy_lines(part):
            part.clear()
            evidence = Evidence(legacy)
            best, doubt = evidence.choose(named, codec)
            chosen[codec] = best
            if doubt:
                doubts.append(DoubtfulEncoding(indexOf(lines_of(body), doubt.line) + 1, doubt, best, evidence))
        elif request.ambiguous_as in named or len(named) == 1:
            chosen[codec] = request.ambiguous_as if request.ambiguous_as in named else named[0]
        else:
            chosen[codec] = Evidence(part).ranking(named)[0].codec  # Valid UTF-8 may be so by chance.
    return chosen, doubts


def _if_legacy(codec: str | None) -> str | None:
    return None if codec == "ascii" else if_code_page(codec)


def _encodings(
    body: bytes, legacy: list[str | None], ambiguous_as: str | None, is_valid_utf8: bool, has_bom: bool
) -> list[str]:
    fitting, could_be = lru_cache(_LINES_REMEMBERED)(fitting_encodings), lru_cache(_LINES_REMEMBERED)(_could_be)
    encodings, decided, doubtful = list[str](), set[str](), list[int]()
    for index, (line, codec) in enumerate(zip(lines_of(body), legacy, strict=True)):
        if line.isascii():
            encodings.append("ascii")
            continue
        choices = fitting(line, codec or "utf-8")
        if not choices:
            if codec is None:
                raise UnknownEncoding(body)
            fault = "is partly UTF-8 and partly" if is_valid(line, codec) else "is not valid"
            raise Declined(f"line {index + 1} {fault} {label(codec)}, so converting would lose text")
        encodings.append(choices[0])
        if len(choices) == 1:
            decided.add(choices[0])
        # A line that only looks more like legacy text needs others that cannot be anything else.
        is_doubtful = len(choices) > 1 or (choices[0] == codec != "utf-8" and is_valid_utf8)
        # As does one that only looks more like UTF-8, among lines that are not.
        if is_doubtful or (choices == ["utf-8"] and not (is_valid_utf8 or has_bom) and could_be(line, codec)):
            doubtful.append(index)
    # Legacy text is seldom valid UTF-8, so one line that is plainly UTF-8 speaks for a file that has no other kind.
    is_all_utf8 = decided == {"utf-8"}
    for index in doubtful:
        if not is_all_utf8 and ambiguous_as not in ("utf-8", legacy[index] or "utf-8"):
            raise TwoReadings(index + 1, lines_at(body, [index])[index], legacy[index] or "")
        encodings[index] = "utf-8" if is_all_utf8 else ambiguous_as or ""
    return encodings


def _could_be(line: bytes, codec: str | None) -> bool:
    if codec and may_be_utf8_by_chance(line, codec):
        return True
    return codec in DOUBLE_BYTE and is_valid(line, codec) and looks_written(line[:2000].decode(codec, "ignore"))
