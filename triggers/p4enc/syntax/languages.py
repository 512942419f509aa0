"""The table of languages: what each file is for, how it is written, and what its own tools can read."""

import re
from typing import NamedTuple

from p4enc.model.paths import extension_of
from p4enc.syntax import declarations
from p4enc.syntax.declarations import Declaration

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
    reads_utf16: bool = True
    skips_bom: bool = True
    # Where the two above are false a tool may yet cope. These are known not to.
    fails_on_utf16: bool = False
    fails_on_bom: bool = False
    # Whether a UTF-8 BOM may be added. None where nobody knows, or the kind's readers differ.
    bom_is_safe: bool | None = None
    bom_needs_exact_name: bool = False  # With a BOM, its declaration must say utf-8, and not even utf8.
    reads_code_page: bool = False  # With no BOM or declaration, its tool takes the machine's code page.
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
_SHADER = _C._replace(language=SHADER, reads_utf16=False, literals_are_bytes=False, escape="")
_CURLY = Syntax(OTHER_SOURCE, "", _SLASHES, _QUOTED, reads_utf16=False, bom_is_safe=True, escape=_U)
_SCRIPT = Syntax(
    OTHER_SOURCE, "", _HASH, _QUOTED, reads_utf16=False, skips_bom=False, fails_on_utf16=True, literals_are_bytes=True
)
_XML = Syntax(CONFIG, "", rb"<!--.*?(?:-->|\Z)", declaration=declarations.XML, bom_is_safe=True, escape="&#x{:X};")
_INI = Syntax(CONFIG, "", rb"(?<!\\\n)(?<!\\\r\n)^[ \t]*;[^\n]*")
_JSON = Syntax(CONFIG, "", literals=_QUOTED, reads_utf16=False, skips_bom=False, escape=_U)
_DOCUMENT = Syntax(None, "", reads_utf16=False)
_LISP = Syntax(SCI, "", rb";[^\n]*", rb'"[^"\\]*(?:\\.[^"\\]*)*"?|\{[^}\\]*(?:\\.[^}\\]*)*\}?', reads_utf16=False)

SCI_SCRIPT = _LISP._replace(extensions="sc shm shp", skips_bom=False)
UNKNOWN = Syntax(None, "")
TABLE = (
    _C._replace(extensions="c cc cp cpp cxx c++ cppm ixx h hh hpp hxx h++ inl ipp tpp tcc mm cu cuh", bom_is_safe=True),
    # MATLAB, PHP, Pascal and assemblers use these too.
    _C._replace(extensions="inc m", proof=rb"^[ \t]*(?:#[ \t]*(?:import|include|define|pragma)|@interface|@implem)"),
    _SHADER._replace(extensions="usf ush hlsl hlsli fx fxh"),
    _SHADER._replace(extensions="glsl vert frag geom comp", bom_is_safe=False),
    _SHADER._replace(extensions="cg cginc shader metal"),
    _C._replace(
        language=UNREALSCRIPT,
        extensions="uc uci",
        data_from=rb"(?i)^[ \t]*(?:struct)?defaultproperties\b|^[ \t]*#exec\b",
        skips_bom=False,
        reads_code_page=True,
        literals_are_bytes=False,
        escape="",
    ),
    SCI_SCRIPT,
    _CURLY._replace(extensions="cs", reads_utf16=True),
    _CURLY._replace(extensions="java", skips_bom=False, bom_is_safe=False, fails_on_utf16=True, fails_on_bom=True),
    _CURLY._replace(extensions="kt js jsx mjs ts tsx as"),
    _CURLY._replace(extensions="go", fails_on_utf16=True),
    _CURLY._replace(extensions="swift rs", fails_on_utf16=True, escape=_BRACED_U),
    _SCRIPT._replace(
        extensions="py",
        literals=rb'""".*?(?:"""|\Z)|' + rb"'''.*?(?:'''|\Z)|" + _QUOTED,
        declaration=declarations.CODING_LINE,
        skips_bom=True,
        bom_is_safe=True,
        bom_needs_exact_name=True,
        literals_are_bytes=False,
        escape=_U,
    ),
    _SCRIPT._replace(extensions="gd", literals_are_bytes=False, escape=_U),
    _SCRIPT._replace(
        extensions="rb",
        declaration=declarations.CODING_LINE._replace(default=None),
        literals_are_bytes=False,
        escape=_BRACED_U,
    ),
    _SCRIPT._replace(extensions="pl"),
    _SCRIPT._replace(extensions="sh", fails_on_bom=True),
    _SCRIPT._replace(extensions="php", comments=_SLASHES + b"|" + _HASH),
    _SCRIPT._replace(
        extensions="lua",
        comments=rb"--\[(?P<level>=*)\[.*?(?:\](?P=level)\]|\Z)|--[^\n]*",
        literals=rb"\[(?P<depth>=*)\[.*?(?:\](?P=depth)\]|\Z)|" + _QUOTED,
        bom_is_safe=False,
    ),
    _SCRIPT._replace(extensions="cmake", skips_bom=True, bom_is_safe=True, literals_are_bytes=False),
    Syntax(
        OTHER_SOURCE,
        "ps1",
        rb"<#.*?(?:#>|\Z)|" + _HASH,
        rb""""[^"]*"?|'[^']*'?""",
        bom_is_safe=True,
        reads_code_page=True,
    ),
    Syntax(
        OTHER_SOURCE,
        "bat cmd",
        rb"^[ \t@]*(?:[Rr][Ee][Mm]\b|::)[^\n]*",
        declaration=declarations.CHCP,
        fails_on_utf16=True,
        fails_on_bom=True,
        reads_utf16=False,
        skips_bom=False,
        reads_code_page=True,
    ),
    Syntax(OTHER_SOURCE, "sql", rb"--[^\n]*|/\*.*?(?:\*/|\Z)", rb"'[^']*'?"),
    _INI._replace(extensions="ini", comments_are_certain=True),
    Syntax(CONFIG, "cfg conf", _HASH, reads_utf16=False, skips_bom=False),
    _XML._replace(extensions="config xml"),
    _JSON._replace(extensions="json"),
    Syntax(CONFIG, "yaml yml", _HASH, _QUOTED, reads_utf16=False),
    Syntax(CONFIG, "toml", _HASH, _QUOTED, reads_utf16=False, skips_bom=False, bom_is_safe=False, escape=_U),
    _JSON._replace(extensions="uproject uplugin", reads_utf16=True, skips_bom=True, bom_is_safe=True),
    _INI._replace(
        language=LOCALISATION,
        extensions="int chn cht cze dan deu dut esm esn fin fra hun ita jpn kor nor pol por ptb rus slo swe tur",
    ),
    Syntax(LOCALISATION, "po", _HASH, _QUOTED, declaration=declarations.PO, reads_utf16=False, bom_is_safe=False),
    _XML._replace(
        language=None,
        extensions="vcproj vcxproj filters csproj props targets resx xaml manifest natvis plist xsd xsl xlf xliff svg",
    ),
    _XML._replace(language=None, extensions="html htm", declaration=declarations.HTML, reads_utf16=False),
    _C._replace(
        language=None,
        extensions="rc rc2",
        comments_are_certain=False,
        declaration=declarations.CODE_PAGE_PRAGMA,
        skips_bom=False,
        reads_code_page=True,
        literals_are_bytes=False,
        escape="",
    ),
    _DOCUMENT._replace(extensions="md rst adoc tex"),
    _DOCUMENT._replace(extensions="css csv tsv", bom_is_safe=True),
    # Unity's, Godot's, glTF's, Maya's and shells' files must start with their own first bytes.
    _DOCUMENT._replace(extensions="meta tscn tres gltf ma bash zsh", skips_bom=False, bom_is_safe=False),
    _DOCUMENT._replace(extensions="mk mak gradle properties gitignore p4ignore", comments=_HASH, skips_bom=False),
)
EXTENSIONS = {
    language: " ".join(syntax.extensions for syntax in TABLE if syntax.language == language)
    for language in (CPP, SHADER, UNREALSCRIPT, SCI, OTHER_SOURCE, CONFIG, LOCALISATION)
}

_BY_KIND = {name.encode(): syntax for syntax in TABLE for name in syntax.extensions.split()}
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
