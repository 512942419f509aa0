"""Converts a file to UTF-8 or UTF-16, line by line, with its declaration."""

import codecs
from bisect import bisect_left
from itertools import accumulate

from p4enc.engine.repair.draft import Draft
from p4enc.model.repair import UTF8_WITH_BOM, UTF16, Declined, Request
from p4enc.syntax import declarations
from p4enc.syntax.declarations import Declaration
from p4enc.text.encodings import UTF8_BOM, is_valid, is_wide, label
from p4enc.text.plausibility import reads_as_writing
from p4enc.text.readings import fitting_encodings
from p4enc.text.utf16_recovery import is_sound


class UnknownEncoding(Declined):
    def __init__(self) -> None:
        super().__init__(
            "its encoding is not known, and p4enc never guesses: give --from, or set encoding in the policy"
        )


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
    if not lines or (is_to_utf16 and document.has_bom and (document.wide or "").startswith("utf-16")):
        return draft
    text = _redeclared("".join(lines).encode(), _declaration_of(draft), is_to_utf16)
    has_bom = request.target == UTF8_WITH_BOM or (document.has_bom and not document.wide)
    content = codecs.BOM_UTF16_LE + text.decode().encode("utf-16-le") if is_to_utf16 else UTF8_BOM * has_bom + text
    if content == draft.content:
        return draft
    converted = draft.converted(content, [line.decode() for line in text.splitlines(keepends=True)], read_as)
    sources = " and ".join(map(label, dict.fromkeys(codec for codec in read_as if codec != "ascii"))) or "ASCII"
    converted.steps += (f"convert it from {sources} to {'UTF-16' if is_to_utf16 else 'UTF-8'}",)
    file_type = draft.traits.type
    if file_type.is_textual and is_to_utf16 != (file_type.base == "utf16"):
        return converted.retyped(file_type.respelled("utf16" if is_to_utf16 else "text"))
    return converted


def _read(draft: Draft, request: Request) -> tuple[list[str], list[str]]:
    """Each line's text, and its encoding."""
    document, stated = draft.document, request.source
    if document.wide:
        return document.text, [document.wide] * len(document.text)
    if stated and is_wide(stated):
        if not (is_sound(draft.content, stated) and reads_as_writing(text := draft.content.decode(stated))):
            raise Declined(f"it is not {label(stated)}")
        lines = [line.decode() for line in text.encode().splitlines(keepends=True)]
        return lines, [stated] * len(lines)
    read_as = _encodings(document.lines, _legacy_encodings(draft, stated), request.ambiguous_as, document.has_bom)
    return [line.decode(codec) for line, codec in zip(document.lines, read_as, strict=True)], read_as


def _legacy_encodings(draft: Draft, stated: str | None) -> list[str | None]:
    """What the user, the file or the policy says that each line is in, if it is not UTF-8."""
    lines, declaration = draft.document.lines, _declaration_of(draft)
    by_policy = _if_legacy(draft.traits.settings.encoding)
    encodings = [stated or by_policy] * len(lines)
    if declaration and not stated:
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
            raise UnknownEncoding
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
        if is_doubtful and not is_all_utf8 and ambiguous_as not in ("utf-8", codec or "utf-8"):
            raise TwoReadings(number, line, codec or "")
        encodings.append(choices[0] if not is_doubtful else "utf-8" if is_all_utf8 else ambiguous_as or "")
    return encodings


def _declaration_of(draft: Draft) -> Declaration | None:
    """XML goes by many extensions."""
    is_xml = b"".join(draft.document.lines[:1]).startswith(b"<?xml")
    return declarations.XML if is_xml else draft.traits.syntax.declaration


def _redeclared(text: bytes, declaration: Declaration | None, is_to_utf16: bool) -> bytes:
    name = declaration and (declaration.utf16 if is_to_utf16 else declaration.utf8)
    pieces, copied = [], 0
    for start, end, codec in declaration.find(text) if declaration and name else ():
        if codec != ("utf-16" if is_to_utf16 else "utf-8"):
            pieces += [text[copied:start], str(name).encode()]
            copied = end
    return b"".join([*pieces, text[copied:]])
