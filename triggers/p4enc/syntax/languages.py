"""The table of languages: what each file is for, how it is written, and what its own tools can read."""

import re
from typing import NamedTuple

from p4enc.model.paths import extension_of
from p4enc.syntax import declarations
from p4enc.syntax.declarations import Declaration
from p4enc.syntax.forms import Outcome, Reads

CPP = "c++"
SHADER = "shader"
UNREALSCRIPT = "unrealscript"
SCI = "sci"
OTHER_SOURCE = "other-source"
CONFIG = "config"
LOCALISATION = "localisation"
PROGRAM_SOURCES = frozenset({CPP, SHADER, UNREALSCRIPT, SCI, OTHER_SOURCE})

# MPEG video shares this one with TypeScript, and is too large to read in order to find out.
MEDIA_WHEN_BINARY = frozenset({b"ts"})


WORKS, FAILS, VARIES, NOT_KNOWN = Outcome


class Syntax(NamedTuple):
    language: str | None  # As a policy names it.
    extensions: str
    # Patterns, each of which runs to the end of the file rather than fail. C's have a lexer instead.
    comments: bytes = b""
    literals: bytes = b""
    is_c_family: bool = False
    proof: bytes = b""  # What a file must hold, where other languages share its extension.
    data_from: bytes = b""  # Where the code ends. After it, only a whole line can be a comment.
    comments_are_certain: bool = False  # No construct can pass for a comment, so `fix` may edit them.
    declaration: Declaration | None = None
    reads: Reads = Reads()  # Ask `Block.reading`, which also knows what the file and the policy say.
    is_data: bool = False  # Games read it with their own code, so the policy and its history outrank `reads`.
    is_table: bool = False  # Rows of cells, with a delimiter between them.
    unreal: bool = False  # Unreal Engine 4 and 5 load it themselves.
    bom_needs_exact_name: bool = False  # With a BOM, its declaration must say utf-8, and not even utf8.
    literals_are_bytes: bool = False  # The program gets the file's own bytes, whatever they encode.
    escape: str = ""  # How a literal spells a character in ASCII.

    def declaration_in(self, head: bytes) -> Declaration | None:
        """XML goes by many extensions."""
        return declarations.XML if head.startswith((b"<?xml ", b"\xef\xbb\xbf<?xml ")) else self.declaration

    def is_proved_by(self, data: bytes) -> bool:
        return not self.proof or re.search(self.proof, data, re.MULTILINE) is not None


_QUOTED = rb""""[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?"""
_SLASHES = rb"//[^\n]*|/\*.*?(?:\*/|\Z)"
_HASH = rb"(?<![^\s;])#[^\n]*"
_U, _BRACED_U = r"\u{:04X}", r"\u{{{:X}}}"

_C = Syntax(CPP, "", is_c_family=True, comments_are_certain=True, literals_are_bytes=True, escape=_U)
_SHADER = _C._replace(language=SHADER, literals_are_bytes=False, escape="")
_CURLY = Syntax(OTHER_SOURCE, "", _SLASHES, _QUOTED, escape=_U)
_SCRIPT = Syntax(OTHER_SOURCE, "", _HASH, _QUOTED, literals_are_bytes=True)
_XML = Syntax(CONFIG, "", rb"<!--.*?(?:-->|\Z)", declaration=declarations.XML, escape="&#x{:X};")
_INI = Syntax(CONFIG, "", rb"(?<!\\\n)(?<!\\\r\n)^[ \t]*;[^\n]*")
_JSON = Syntax(CONFIG, "", literals=_QUOTED, escape=_U)
_DOCUMENT = Syntax(
    None,
    "",
)
_LISP = Syntax(
    SCI,
    "",
    rb";[^\n]*",
    rb'"[^"\\]*(?:\\.[^"\\]*)*"?|\{[^}\\]*(?:\\.[^}\\]*)*\}?',
)

SCI_SCRIPT = _LISP._replace(
    extensions="sc shm shp",
    reads=Reads(NOT_KNOWN, VARIES, VARIES, NOT_KNOWN),
)
UNKNOWN = Syntax(None, "", is_data=True)
TABLE = (
    _C._replace(
        extensions="c cc cp cpp cxx c++ cppm ixx h hh hpp hxx h++ inl ipp tpp tcc mm cu cuh",
        reads=Reads(VARIES, WORKS, WORKS, VARIES),
    ),
    # MATLAB, PHP, Pascal and assemblers use these too.
    _C._replace(
        extensions="inc m",
        reads=Reads(VARIES, NOT_KNOWN, WORKS, VARIES),
        proof=rb"^[ \t]*(?:#[ \t]*(?:import|include|define|pragma)|@interface|@implem)",
    ),
    _SHADER._replace(extensions="usf ush", unreal=True, reads=Reads(NOT_KNOWN, NOT_KNOWN, VARIES, NOT_KNOWN)),
    _SHADER._replace(extensions="hlsl hlsli fx fxh", reads=Reads(NOT_KNOWN, NOT_KNOWN, VARIES, NOT_KNOWN)),
    _SHADER._replace(
        extensions="glsl vert frag geom comp",
        reads=Reads(WORKS, VARIES, VARIES, NOT_KNOWN),
    ),
    _SHADER._replace(extensions="cg cginc shader metal", reads=Reads(NOT_KNOWN, NOT_KNOWN, VARIES, NOT_KNOWN)),
    _C._replace(
        language=UNREALSCRIPT,
        extensions="uc uci",
        reads=Reads(FAILS, VARIES, WORKS, WORKS),
        data_from=rb"(?i)^[ \t]*(?:struct)?defaultproperties\b|^[ \t]*#exec\b",
        literals_are_bytes=False,
        escape="",
    ),
    SCI_SCRIPT,
    _CURLY._replace(
        extensions="cs",
        reads=Reads(WORKS, WORKS, WORKS, VARIES),
    ),
    _CURLY._replace(
        extensions="java",
        reads=Reads(VARIES, FAILS, FAILS, VARIES),
    ),
    _CURLY._replace(extensions="kt js jsx mjs ts tsx as", reads=Reads(WORKS, WORKS, VARIES, NOT_KNOWN)),
    _CURLY._replace(
        extensions="go",
        reads=Reads(WORKS, WORKS, FAILS, FAILS),
    ),
    _CURLY._replace(extensions="swift rs", reads=Reads(WORKS, WORKS, FAILS, FAILS), escape=_BRACED_U),
    _SCRIPT._replace(
        extensions="py",
        reads=Reads(WORKS, WORKS, FAILS, FAILS),
        literals=rb'""".*?(?:"""|\Z)|' + rb"'''.*?(?:'''|\Z)|" + _QUOTED,
        declaration=declarations.CODING_LINE,
        bom_needs_exact_name=True,
        literals_are_bytes=False,
        escape=_U,
    ),
    _SCRIPT._replace(extensions="gd", reads=Reads(WORKS, VARIES, FAILS, FAILS), literals_are_bytes=False, escape=_U),
    _SCRIPT._replace(
        extensions="rb",
        reads=Reads(WORKS, VARIES, FAILS, FAILS),
        declaration=declarations.CODING_LINE._replace(default=None),
        literals_are_bytes=False,
        escape=_BRACED_U,
    ),
    _SCRIPT._replace(extensions="pl", reads=Reads(WORKS, VARIES, FAILS, WORKS)),
    _SCRIPT._replace(
        extensions="sh",
        reads=Reads(WORKS, FAILS, FAILS, WORKS),
    ),
    _SCRIPT._replace(extensions="php", reads=Reads(WORKS, VARIES, FAILS, WORKS), comments=_SLASHES + b"|" + _HASH),
    _SCRIPT._replace(
        extensions="lua",
        reads=Reads(WORKS, VARIES, FAILS, WORKS),
        comments=rb"--\[(?P<level>=*)\[.*?(?:\](?P=level)\]|\Z)|--[^\n]*",
        literals=rb"\[(?P<depth>=*)\[.*?(?:\](?P=depth)\]|\Z)|" + _QUOTED,
    ),
    _SCRIPT._replace(extensions="cmake", reads=Reads(WORKS, WORKS, FAILS, NOT_KNOWN), literals_are_bytes=False),
    Syntax(
        OTHER_SOURCE,
        "ps1",
        rb"<#.*?(?:#>|\Z)|" + _HASH,
        rb""""[^"]*"?|'[^']*'?""",
        reads=Reads(FAILS, WORKS, WORKS, WORKS),
    ),
    Syntax(
        OTHER_SOURCE,
        "bat cmd",
        rb"^[ \t@]*(?:[Rr][Ee][Mm]\b|::)[^\n]*",
        declaration=declarations.CHCP,
        reads=Reads(FAILS, FAILS, FAILS, WORKS),
    ),
    Syntax(
        OTHER_SOURCE,
        "sql",
        rb"--[^\n]*|/\*.*?(?:\*/|\Z)",
        rb"'[^']*'?",
        reads=Reads(NOT_KNOWN, NOT_KNOWN, WORKS, NOT_KNOWN),
    ),
    _INI._replace(
        extensions="ini",
        unreal=True,
        is_data=True,
        reads=Reads(NOT_KNOWN, NOT_KNOWN, WORKS, NOT_KNOWN),
        comments_are_certain=True,
    ),
    Syntax(CONFIG, "cfg conf", _HASH, is_data=True, reads=Reads(NOT_KNOWN, VARIES, VARIES, NOT_KNOWN)),
    _XML._replace(extensions="config xml", is_data=True, reads=Reads(WORKS, WORKS, WORKS, FAILS)),
    _JSON._replace(extensions="json", is_data=True, reads=Reads(WORKS, VARIES, VARIES, VARIES)),
    Syntax(CONFIG, "yaml yml", _HASH, _QUOTED, is_data=True, reads=Reads(WORKS, NOT_KNOWN, VARIES, FAILS)),
    Syntax(CONFIG, "toml", _HASH, _QUOTED, reads=Reads(WORKS, VARIES, VARIES, FAILS), escape=_U),
    _JSON._replace(
        extensions="uproject uplugin",
        reads=Reads(WORKS, WORKS, WORKS, FAILS),
    ),
    _INI._replace(
        language=LOCALISATION,
        extensions="int chn cht cze dan deu dut esm esn fin fra hun ita jpn kor nor pol por ptb rus slo swe tur",
        reads=Reads(NOT_KNOWN, NOT_KNOWN, WORKS, NOT_KNOWN),
    ),
    Syntax(
        LOCALISATION,
        "po",
        _HASH,
        _QUOTED,
        declaration=declarations.PO,
        unreal=True,
        reads=Reads(WORKS, VARIES, VARIES, NOT_KNOWN),
    ),
    _XML._replace(
        language=None,
        extensions="vcproj vcxproj filters csproj props targets resx xaml manifest natvis plist xsd xsl xlf xliff svg",
        reads=Reads(WORKS, WORKS, WORKS, FAILS),
    ),
    _XML._replace(
        language=None,
        extensions="html htm",
        reads=Reads(NOT_KNOWN, WORKS, VARIES, NOT_KNOWN),
        declaration=declarations.HTML,
    ),
    _C._replace(
        language=None,
        extensions="rc rc2",
        reads=Reads(FAILS, VARIES, WORKS, WORKS),
        comments_are_certain=False,
        declaration=declarations.CODE_PAGE_PRAGMA,
        literals_are_bytes=False,
        escape="",
    ),
    _DOCUMENT._replace(extensions="md rst adoc tex", reads=Reads(WORKS, NOT_KNOWN, VARIES, NOT_KNOWN)),
    _DOCUMENT._replace(extensions="css", reads=Reads(WORKS, WORKS, VARIES, NOT_KNOWN)),
    _DOCUMENT._replace(
        extensions="csv tsv",
        is_data=True,
        is_table=True,
        reads=Reads(VARIES, WORKS, VARIES, VARIES),
    ),
    # Unity's, Godot's, glTF's, Maya's and shells' files must start with their own first bytes.
    _DOCUMENT._replace(
        extensions="meta tscn tres gltf ma bash zsh",
        reads=Reads(WORKS, VARIES, VARIES, NOT_KNOWN),
    ),
    _DOCUMENT._replace(
        extensions="mk mak gradle properties gitignore p4ignore",
        reads=Reads(NOT_KNOWN, VARIES, VARIES, NOT_KNOWN),
        comments=_HASH,
    ),
)
EXTENSIONS = {
    language: " ".join(syntax.extensions for syntax in TABLE if syntax.language == language)
    for language in (CPP, SHADER, UNREALSCRIPT, SCI, OTHER_SOURCE, CONFIG, LOCALISATION)
}

_BY_KIND = {name.encode(): syntax for syntax in TABLE for name in syntax.extensions.split()}
_BY_KIND[b"txt"] = UNKNOWN._replace(reads=Reads(VARIES, WORKS, WORKS, VARIES))
_BY_KIND[b"/cmakelists.txt"] = _BY_KIND[b"cmake"]._replace(language=None)
_BY_KIND[b"/makefile"] = _BY_KIND[b"/dockerfile"] = _BY_KIND[b"mk"]


def kind_of(path: bytes, extension: bytes | None = None) -> bytes:
    """The file's extension; or, for the few that are known by it, a slash and its name."""
    extension = extension_of(path) if extension is None else extension
    if extension in (b"", b"txt", b"TXT") and (name := path[path.rfind(b"/") :].lower()) in _BY_KIND:
        return name
    return extension


def syntax_of(kind: bytes, language: str | None = None) -> Syntax:
    """`language` is the one that a policy gives to this extension."""
    syntax = _BY_KIND.get(kind.lower(), UNKNOWN)
    if language in (None, syntax.language):
        return syntax
    # These two have no one way of writing.
    if language in (OTHER_SOURCE, CONFIG):
        return syntax._replace(language=language)
    return next(row for row in TABLE if row.language == language)
