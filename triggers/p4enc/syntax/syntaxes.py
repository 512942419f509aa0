"""Ways of writing: comments, literals, escapes and declarations. Several kinds of file may share one."""

import re
from typing import NamedTuple

from p4enc.syntax import declarations
from p4enc.syntax.declarations import Declaration
from p4enc.text.escapes import Dialect

MAX_LEXED = 1 << 20  # No larger file is searched for comments and literals for the sake of one invisible character.
# Spaces that pose as ASCII's, and characters with no width. They come from web pages and input methods.
ODD_SPACES = "\xa0\u3000"
NO_WIDTH = "\u200b\ufeff"
CONTROLS = r"\x01-\x08\x0e-\x19\x1b-\x1f"  # Not the blanks, nor Ctrl-Z, with which old editors end a file.
_INVISIBLE = f"[{ODD_SPACES}{NO_WIDTH}{CONTROLS}]"


class Syntax(NamedTuple):
    # Patterns, each of which runs to the end of the file rather than fail. C's have a lexer instead.
    comments: bytes = b""
    literals: bytes = b""
    escape: str = ""  # How a literal spells a character in ASCII.
    dialect: Dialect = Dialect.DATA
    declaration: Declaration | None = None
    is_c_family: bool = False
    proof: bytes = b""  # What a file must hold, where other languages share its extension.
    data_from: bytes = b""  # Where the code ends. After it, only a whole line can be a comment.
    comments_are_certain: bool = False  # No construct can pass for a comment, so `fix` may edit them.
    literals_are_bytes: bool = False  # The program gets the file's own bytes, whatever they encode.
    # What stops its reader, outside comments and literals: a pattern whose group is the character.
    rejects_in_code: str = "^(\ufeff)"
    rejects_controls: bool = False  # Wherever they are.
    ignores_marks: bool = False  # U+FEFF past the start does no harm.

    def declaration_in(self, head: bytes) -> Declaration | None:
        """XML goes by many extensions."""
        return declarations.XML if head.startswith((b"<?xml ", b"\xef\xbb\xbf<?xml ")) else self.declaration

    def is_proved_by(self, data: bytes) -> bool:
        return not self.proof or re.search(self.proof, data, re.MULTILINE) is not None


_QUOTED = rb""""[^"\\\n]*(?:\\\r?.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\\r?.[^'\\\n]*)*'?"""
_LONG_QUOTED = rb'"[^"\\]*(?:\\.[^"\\]*)*"?'
_TRIPLE_QUOTED = rb'"""(?:[^"\\]+|\\.|"(?!""))*(?:""")?|' + rb"'''(?:[^'\\]+|\\.|'(?!''))*(?:''')?|"
# From Python 3.12, the braces of an f-string may hold its own kind of quote.
_FORMATTED = rb"""(?<=[fF])(?P<quote>["'])(?:(?!(?P=quote))[^\\\n{]|\\.|\{\{|\{[^{}\n]*\})*(?P=quote)|"""
_SLASHES = rb"//[^\n]*|/\*.*?(?:\*/|\Z)"
_HASH = rb"(?<![^\s;])#[^\n]*"  # In these languages, other signs and words may have a # in them.
_ANY_HASH = rb"#[^\n]*"
_U, _BRACED_U = r"\u{:04X}", r"\u{{{:X}}}"
_ANY_INVISIBLE = f"({_INVISIBLE})"


def _as_indent(code: str) -> str:
    """Where unquoted text is legal, only the start of a line is surely code."""
    return rf"^[ \t]*({_INVISIBLE})(?:[ \t]|{_INVISIBLE})*(?={code})"


PLAIN = Syntax(rejects_in_code="")
PROSE = PLAIN._replace(ignores_marks=True)
HASHED = Syntax(_HASH)
_C_LIKE = Syntax(is_c_family=True, comments_are_certain=True)
# Each C++ compiler has its own view of other characters, which `targets.cpp` knows.
C = _C_LIKE._replace(literals_are_bytes=True, escape=_U, rejects_in_code=f"([\ufeff{CONTROLS}])")
MAYBE_C = C._replace(proof=rb"^[ \t]*(?:#[ \t]*(?:import|include|define|pragma)|@interface|@implem)")
SHADER = _C_LIKE._replace(rejects_in_code="(\ufeff)")
GLSL = _C_LIKE._replace(rejects_in_code=_ANY_INVISIBLE)
UNREALSCRIPT = _C_LIKE._replace(data_from=rb"(?i)^[ \t]*(?:struct)?defaultproperties\b|^[ \t]*#exec\b")
RC = Syntax(is_c_family=True, declaration=declarations.CODE_PAGE_PRAGMA)
SCI = Syntax(rb";[^\n]*", _LONG_QUOTED + rb"|\{[^}\\]*(?:\\.[^}\\]*)*\}?")

CURLY = Syntax(_SLASHES, _QUOTED, _U)
LENIENT_CURLY = CURLY._replace(rejects_in_code="", ignores_marks=True)
JAVA = Syntax(_SLASHES, _TRIPLE_QUOTED + _QUOTED, _U, rejects_in_code=_as_indent(r"[\w@{}]"))
GO = Syntax(_SLASHES, rb"`[^`]*`?|" + _QUOTED, _U, rejects_in_code=_ANY_INVISIBLE)
RUST = CURLY._replace(escape=_BRACED_U)
PYTHON = Syntax(
    _ANY_HASH,
    _TRIPLE_QUOTED + _FORMATTED + _QUOTED,
    _U,
    declaration=declarations.PYTHON,
    rejects_in_code=_ANY_INVISIBLE,
)
GDSCRIPT = Syntax(_ANY_HASH, _TRIPLE_QUOTED + _LONG_QUOTED + b"|" + _QUOTED, _U, rejects_in_code=_ANY_INVISIBLE)
RUBY = Syntax(_HASH, _QUOTED, _BRACED_U, declaration=declarations.CODING_LINE)
PERL = Syntax(_HASH, _QUOTED, literals_are_bytes=True)
PHP = PERL._replace(comments=_SLASHES + b"|" + _HASH)
SHELL = PERL._replace(
    literals=rb"""<<-?[ \t]*["'\\]?(?P<word>[A-Za-z_]\w*).*?(?:^\t*(?P=word)\r?$|\Z)|'[^']*'?|""" + _LONG_QUOTED,
    rejects_in_code=_as_indent("[a-z#]"),
)
LUA = Syntax(
    rb"--\[(?P<level>=*)\[.*?(?:\](?P=level)\]|\Z)|--[^\n]*",
    rb"\[(?P<depth>=*)\[.*?(?:\](?P=depth)\]|\Z)|" + _QUOTED.replace(rb"\\\r?.", rb"\\(?:z\s*|\r?.)"),
    literals_are_bytes=True,
    rejects_in_code=_ANY_INVISIBLE,
)
CMAKE = Syntax(
    rb"#\[(?P<level>=*)\[.*?(?:\](?P=level)\]|\Z)|" + _ANY_HASH,
    rb"\[(?P<depth>=*)\[.*?(?:\](?P=depth)\]|\Z)|" + _LONG_QUOTED,
    rejects_in_code=_as_indent(r"\w+[ \t]*\("),
)
POWERSHELL = Syntax(rb"<#.*?(?:#>|\Z)|" + _HASH, rb""""[^"]*"?|'[^']*'?""")
BATCH = Syntax(rb"^[ \t@]*(?:[Rr][Ee][Mm]\b|::)[^\n]*", declaration=declarations.CHCP)
BASIC = Syntax(rb"'[^\n]*", rb'"[^"\n]*"?')
SQL = Syntax(rb"--[^\n]*|/\*.*?(?:\*/|\Z)", rb"'[^']*'?")

INI = Syntax(rb"(?<!\\\n)(?<!\\\r\n)^[ \t]*;[^\n]*")
XML = Syntax(
    rb"<!--.*?(?:-->|\Z)",
    escape="&#x{:X};",
    declaration=declarations.XML,
    rejects_in_code=rf"(?:\A|\?>)[ \t\r\n]*({_INVISIBLE})",
    rejects_controls=True,
)
HTML = PROSE._replace(comments=XML.comments, escape=XML.escape, declaration=declarations.HTML)
# Games allow comments in it, and even text with no quotes.
JSON = Syntax(
    _SLASHES,
    _LONG_QUOTED,
    _U,
    rejects_in_code=rf'(?:^|[\[{{:,"])[ \t]*({_INVISIBLE})(?=[\s"\[\]{{}}:,\d]|\Z)',
    rejects_controls=True,
)
YAML = Syntax(
    _HASH, _QUOTED, dialect=Dialect.YAML, rejects_in_code=_as_indent(r"(?a:[\w.-]+):\s"), rejects_controls=True
)
UNITY = PLAIN._replace(dialect=Dialect.YAML)
TOML = Syntax(
    _ANY_HASH,
    rb"'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?|" + _TRIPLE_QUOTED + _QUOTED,
    _U,
    rejects_in_code=_ANY_INVISIBLE,
    rejects_controls=True,
)
PO = Syntax(_HASH, _QUOTED, dialect=Dialect.PO, declaration=declarations.PO, rejects_in_code=_as_indent('msg|"'))
