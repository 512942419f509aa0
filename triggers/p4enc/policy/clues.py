"""What a file's text, a build file and a folder's name say about the policy that they need."""

import re
from enum import IntEnum
from typing import NamedTuple

from p4enc.model.file import File
from p4enc.syntax.kinds import kind_named_by
from p4enc.text.encodings import UTF8_BOM, is_valid, is_wide
from p4enc.text.ranking import Evidence, excerpt, legacy_lines
from p4enc.text.writing import CODE_PAGES

LEAST_FILES = 3  # That agree on a code page, before it is taken for their folder's.
_LINES_READ = 200  # Of a file, evenly spread. Weighing a line in every code page is slow.
_CLOSE = 6  # Bits. A folder's files decide together, so each needs less of a lead than a conversion does.

THIRD_PARTY = re.compile(
    rb"(?i)_*(?:(?:third|3rd)(?:[-_ ]?part(?:y|ies))(?:[-_ ]?(?:libs?|libraries|code|source))?|3rd"
    rb"|externals?|extern|ext(?:ernal)?[-_]?libs?|node_modules|site-packages)"
)
# Studios keep their own code under these names too. A game's vendor may sell swords.
PERHAPS_THIRD_PARTY = re.compile(rb"(?i)vendor(?:s|ed)?|contrib|deps|dependenc(?:y|ies)|middleware|sdks?|libs|ext")
LICENCE = re.compile(rb"(?i)(?:licen[cs]e|copying|unlicense)(?:[-.][\w.-]*)?")
# A folder's name, or a word of it: main, Game_Main.
MAINLINE = re.compile(rb"(?i)(?<![a-z])(?:main|mainline|trunk|master)(?![a-z])")
BUILD_FILE = re.compile(
    rb"(?i)cmakelists\.txt|cmakepresets\.json|meson\.build|(?:premake\d?|genie|xmake)\.lua|scons(?:truct|cript)|scsub"
    rb"|(?:gnu)?makefile(?:\.\w+)?|.*\.(?:(?:build|target|sharpmake)\.cs|vcx?proj|props|targets"
    rb"|cmake|mk|mak|pr[oi]|gni?|gypi?|bff|bzl|bazel|bazelrc)"
)
_FLAG = re.compile(
    rb"""(?<![^\s"'>(:;=\[])[/-](?:utf-8|(?:source|execution)-charset:[\w.-]+)(?![\w/-])"""
    rb"""|set_encodings\("(?:source:)?utf-8"|CONFIG\s*\+=.*\butf8_source"""
)
_COMMENT = re.compile(rb"(?s)<!--.*?-->|(?:^|(?<=\s))(?:#|//|-- |(?i:rem) |::)[^\n]*")


class Literals(IntEnum):
    """The widest that hold text beyond ASCII, in C++."""

    ASCII = 0
    NARROW = 1
    WIDE = 2


class Clue(NamedTuple):
    """What one `text` file that is not ASCII says."""

    likeliest: str
    fitting: frozenset[str]  # Every encoding that it could well be in. Empty if a BOM or a declaration decides.
    is_clear: bool  # No other reading comes close.
    sample: str
    literals: Literals = Literals.ASCII

    def fits(self, codec: str | None) -> bool:
        return codec is not None and (not self.fitting or codec in self.fitting)


def clue_in(file: File, content: bytes) -> Clue | None:
    if b"\0" in content or content.isascii():
        return None  # UTF-16 or data, whose type is wrong. No `encoding` is about that.
    lines = [line for line in content.removeprefix(UTF8_BOM).splitlines() if not line.isascii()]
    lines = lines[:: len(lines) // _LINES_READ + 1]
    declared = _declared(file, content)
    if codec := declared or ("utf-8" if content.startswith(UTF8_BOM) else None):
        # No game is known to honour a BOM, so a code page as `encoding` would refuse its data that has one.
        needs_utf8 = not declared and kind_named_by(file.path).is_data
        return Clue(codec, frozenset([codec] * needs_utf8), needs_utf8, excerpt(lines[0], codec) if lines else "")
    legacy = [] if is_valid(content, "utf-8") else legacy_lines(lines)
    if len(legacy) * 2 < len(lines):
        return Clue("utf-8", frozenset({"utf-8"}), True, excerpt(Evidence(lines).telling_line(), "utf-8"))
    evidence = Evidence(legacy)
    best, *others = evidence.wide_ranking(within=_CLOSE)
    close = {best.text, *(other.text for other in others if other.bits < best.bits + _CLOSE)}
    fitting = frozenset(codec for codec in (best.codec, *CODE_PAGES) if evidence.read_as(codec) in close)
    return Clue(best.codec, fitting, len(close) == 1, excerpt(evidence.telling_line(), best.codec))


def _declared(file: File, content: bytes) -> str | None:
    declaration = kind_named_by(file.path).syntax.declaration_in(content)
    for _, _, codec in declaration.find(content)[:1] if declaration else ():
        if codec and not is_wide(codec) and is_valid(content, codec):
            return codec
    return None


def flags_in(content: bytes) -> tuple[str, ...]:
    """What a build file tells MSVC about encodings."""
    if not (b"utf-8" in content or b"-charset:" in content or b"utf8_source" in content):
        return ()
    found = _FLAG.findall(_COMMENT.sub(b"", content))
    return tuple(dict.fromkeys(flag.decode() if flag[0] in b"/-" else "/utf-8" for flag in found))
