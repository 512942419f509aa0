"""The table of kinds: how each is known, how it is written, and what its reader does with each form."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from p4enc.model.file import extension_of
from p4enc.syntax import syntaxes
from p4enc.syntax.syntaxes import Syntax
from p4enc.text.escapes import Dialect

# The languages that a policy names. Each is a group of kinds, and decides which rules apply.
CPP = "c++"
SHADER = "shader"
UNREALSCRIPT = "unrealscript"
SCI = "sci"
OTHER_SOURCE = "other-source"
CONFIG = "config"
LOCALISATION = "localisation"
LANGUAGES = (CPP, SHADER, UNREALSCRIPT, SCI, OTHER_SOURCE, CONFIG, LOCALISATION)
_PROGRAM_SOURCES = frozenset({CPP, SHADER, UNREALSCRIPT, SCI, OTHER_SOURCE})


class Form(Enum):
    """How text is saved."""

    UTF8 = "UTF-8"  # With no BOM.
    UTF8_BOM = "UTF-8 with a BOM"
    UTF16 = "UTF-16"
    CODE_PAGE = "a code page"


class Outcome(Enum):
    """Only WORKS is safe, and only FAILS is a reason to refuse."""

    WORKS = "works"
    FAILS = "fails"  # The reader stops, or takes it for other text.
    VARIES = "varies"  # It depends on which tool reads the file, or on the machine.
    UNKNOWN = "?"

    @property
    def is_risky(self) -> bool:
        return self in (Outcome.FAILS, Outcome.VARIES)


class Reads(NamedTuple):
    """What a kind's reader does with text beyond ASCII, in a file that declares no encoding."""

    utf8: Outcome = Outcome.UNKNOWN
    utf8_bom: Outcome = Outcome.UNKNOWN
    utf16: Outcome = Outcome.UNKNOWN
    code_page: Outcome = Outcome.UNKNOWN

    def of(self, form: Form) -> Outcome:
        return self[list(Form).index(form)]

    @property
    def assumes_code_page(self) -> bool:
        """With no BOM or declaration, it takes the machine's."""
        return self.utf8 is Outcome.FAILS and self.code_page is Outcome.WORKS


class Basis(Enum):
    """What a row rests on."""

    RUN = "run"  # tests/data has what the real tools did.
    DOCUMENTS = "documents"  # The tool's manual or source, or its users' reports.
    UNCHECKED = "not checked"


class Kind(NamedTuple):
    name: str
    language: str | None
    extensions: str
    syntax: Syntax = syntaxes.PLAIN
    reads: Reads = Reads()  # Ask `Block.reading`, which also knows what the file and the policy say.
    basis: Basis = Basis.UNCHECKED
    reader: str = ""  # For the manual: who reads it, and why a form varies.
    names: str = ""  # Whole names, or endings after a *. They outrank an extension.
    starts: bytes = b""  # First bytes, which decide for a file that is of no kind by its name,
    shares: str = ""  # and for these extensions.
    is_data: bool = False  # Games read it with their own code, so the policy and its history outrank `reads`.
    is_table: bool = False  # Rows of cells, with a delimiter between them.
    may_be_binary: bool = False  # With type binary it is something else, and may be too large to look at.
    unreal: bool = False  # Unreal Engine 4 and 5 load it themselves.
    only_clang: bool = False  # MSVC never compiles it, so no code page comes into it.
    editor: str = ""  # What people most likely edit it with, for advice in that tool's words.

    @property
    def is_program(self) -> bool:
        return self.language in _PROGRAM_SOURCES

    @property
    def wants_utf8(self) -> bool:
        """Its tool reads UTF-8 on every machine, and nothing shows that it would take a folder's code page."""
        takes_code_page = self.reads.code_page in (Outcome.WORKS, Outcome.VARIES)
        return self.reads.utf8 is Outcome.WORKS and not (self.is_data or takes_code_page)

    @property
    def dialect(self) -> Dialect:
        """Which escapes it has."""
        return Dialect.PROGRAM if self.is_program else self.syntax.dialect


def _reads(words: str) -> Reads:
    return Reads(*map(Outcome, words.split()))


RUN, DOCUMENTS, UNCHECKED = Basis
VISUAL_STUDIO, EXCEL = "Visual Studio", "Excel"
_PARADOX = "english french german spanish russian polish braz_por simp_chinese japanese korean turkish"

MEDIA_WHEN_BINARY = b"ts"  # MPEG video shares it with TypeScript.
UNKNOWN = Kind("", None, "", is_data=True)
# The forms are UTF-8, UTF-8 with a BOM, UTF-16 and a code page. A language's first row stands for it.
# fmt: off
TABLE = (
    Kind("c++", CPP, "c cc cp cpp cxx c++ cppm ixx h hh hpp hxx h++ inl ipp tpp tcc cu cuh", syntaxes.C,
         _reads("varies works works varies"), RUN, "MSVC, gcc and clang; only MSVC reads UTF-16",
         editor=VISUAL_STUDIO),
    Kind("include", CPP, "inc", syntaxes.MAYBE_C,
         _reads("varies ? ? varies"), UNCHECKED, "as C++, if it has a directive; other languages use it too"),
    Kind("objective-c", CPP, "m mm", syntaxes.MAYBE_C,
         _reads("works works fails ?"), RUN, "clang; also headers with `@interface` before any `#if`", only_clang=True),
    Kind("hlsl", SHADER, "hlsl hlsli fx fxh", syntaxes.SHADER,
         _reads("? varies varies ?"), DOCUMENTS, "fxc rejects a BOM, unless an engine loads the file for it",
         editor=VISUAL_STUDIO),
    Kind("unreal-shader", SHADER, "usf ush", syntaxes.SHADER,
         _reads("? ? varies ?"), DOCUMENTS, "Unreal Engine; 3 cannot read UTF-16", unreal=True, editor=VISUAL_STUDIO),
    Kind("glsl", SHADER, "glsl vert frag geom comp tesc tese", syntaxes.GLSL,
         _reads("works fails fails ?"), RUN, "glslang and graphics drivers"),
    Kind("unity-shader", SHADER, "cginc shader", syntaxes.SHADER,
         _reads("? works varies ?"), DOCUMENTS, "Unity, whose own packages have shaders with a BOM"),
    Kind("other-shader", SHADER, "cg metal", syntaxes.SHADER, _reads("? ? varies ?"), UNCHECKED, "Cg and Metal"),
    Kind("unrealscript", UNREALSCRIPT, "uc uci", syntaxes.UNREALSCRIPT,
         _reads("fails varies works works"), DOCUMENTS, "Unreal Engine 3"),
    Kind("sci", SCI, "sc shm shp", syntaxes.SCI,
         _reads("? varies varies ?"), DOCUMENTS, "SCI Companion and SCI11+"),

    Kind("c#", OTHER_SOURCE, "cs", syntaxes.LENIENT_CURLY,
         _reads("works works works varies"), RUN, "csc, which falls back on the machine's code page, and mcs",
         editor=VISUAL_STUDIO),
    Kind("java", OTHER_SOURCE, "java", syntaxes.JAVA,
         _reads("varies fails fails varies"), RUN, "javac, which takes the machine's code page before 18"),
    Kind("javascript", OTHER_SOURCE, "js jsx mjs cjs ts tsx", syntaxes.LENIENT_CURLY,
         _reads("works works varies varies"), RUN, "node, tsc and browsers; node rejects UTF-16"),
    Kind("kotlin", OTHER_SOURCE, "kt", syntaxes.CURLY, _reads("works ? varies ?"), UNCHECKED, "kotlinc"),
    Kind("actionscript", OTHER_SOURCE, "as", syntaxes.CURLY, _reads("? ? varies ?"), UNCHECKED, "Flash, AngelScript"),
    Kind("swift", OTHER_SOURCE, "swift", syntaxes.RUST, _reads("works ? varies varies"), UNCHECKED, "swiftc"),
    Kind("go", OTHER_SOURCE, "go", syntaxes.GO, _reads("works works fails fails"), RUN, "go"),
    Kind("rust", OTHER_SOURCE, "rs", syntaxes.RUST, _reads("works works fails fails"), RUN, "rustc"),
    Kind("python", OTHER_SOURCE, "py pyw", syntaxes.PYTHON,
         _reads("works works fails fails"), RUN, "Python 3, which follows a `coding` line"),
    Kind("gdscript", OTHER_SOURCE, "gd", syntaxes.GDSCRIPT, _reads("works works fails fails"), RUN, "Godot"),
    Kind("ruby", OTHER_SOURCE, "rb", syntaxes.RUBY,
         _reads("works works fails fails"), RUN, "ruby, which follows a `coding` line"),
    Kind("perl", OTHER_SOURCE, "pl", syntaxes.PERL, _reads("works works works works"), RUN, "perl"),
    Kind("shell", OTHER_SOURCE, "sh bash zsh ksh", syntaxes.SHELL,
         _reads("works fails fails works"), RUN, "bash and zsh"),
    Kind("php", OTHER_SOURCE, "php", syntaxes.PHP,
         _reads("works varies fails works"), RUN, "php, which prints a BOM before the page"),
    Kind("lua", OTHER_SOURCE, "lua", syntaxes.LUA,
         _reads("works varies fails works"), RUN, "Lua and LuaJIT; 5.1 rejects a BOM"),
    Kind("cmake", OTHER_SOURCE, "cmake", syntaxes.CMAKE,
         _reads("works works fails ?"), RUN, "CMake", names="cmakelists.txt"),
    Kind("powershell", OTHER_SOURCE, "ps1 psm1 psd1", syntaxes.POWERSHELL,
         _reads("fails works works works"), DOCUMENTS, "Windows PowerShell 5.1"),
    Kind("batch", OTHER_SOURCE, "bat cmd", syntaxes.BATCH,
         _reads("fails fails fails works"), DOCUMENTS, "cmd, which follows `chcp`"),
    Kind("sql", OTHER_SOURCE, "sql", syntaxes.SQL, reader="database tools"),
    Kind("vbscript", None, "vbs", syntaxes.BASIC, _reads("fails fails works works"), DOCUMENTS, "Windows Script Host"),

    Kind("ini", CONFIG, "ini", syntaxes.INI._replace(comments_are_certain=True),
         _reads("? ? works ?"), DOCUMENTS, "Windows and Unreal Engine", is_data=True, unreal=True),
    Kind("settings", CONFIG, "cfg conf", syntaxes.HASHED,
         _reads("? varies varies ?"), UNCHECKED, "each program's own code", is_data=True),
    Kind("xml", CONFIG, "config xml", syntaxes.XML,
         _reads("works works works fails"), RUN, "XML parsers, which follow the declaration", is_data=True),
    Kind("json", CONFIG, "json", syntaxes.JSON,
         _reads("works varies varies fails"), RUN, "JSON parsers; node rejects a BOM and UTF-16", is_data=True),
    Kind("yaml", CONFIG, "yaml yml", syntaxes.YAML,
         _reads("works ? varies fails"), RUN, "YAML parsers; Ruby's rejects UTF-16", is_data=True),
    Kind("toml", CONFIG, "toml", syntaxes.TOML,
         _reads("works varies fails fails"), RUN, "TOML parsers; Python's rejects a BOM"),
    Kind("unreal-project", CONFIG, "uproject uplugin", syntaxes.JSON._replace(rejects_controls=False),
         _reads("works works works fails"), DOCUMENTS, "Unreal Engine 4 and 5", unreal=True),
    Kind("properties", None, "properties", syntaxes.HASHED,
         _reads("varies varies fails works"), RUN, "Java: Latin-1, or UTF-8 for a bundle; a BOM joins the first line",
         is_data=True),
    Kind("registry", None, "reg", syntaxes.INI, _reads("varies varies works works"), UNCHECKED, "regedit"),

    Kind("unreal-localisation", LOCALISATION,
         "int chn cht cze dan deu dut esm esn fin fra hun ita jpn kor nor pol por ptb rus slo swe tur", syntaxes.INI,
         _reads("? ? works ?"), DOCUMENTS, "Unreal Engine; 3 cannot read UTF-8", unreal=True),
    Kind("gettext", LOCALISATION, "po pot", syntaxes.PO,
         _reads("works varies fails fails"), RUN, "msgfmt, which follows `charset=` and rejects a BOM", unreal=True),
    Kind("paradox", CONFIG, "", syntaxes.HASHED,
         _reads("fails works fails fails"), DOCUMENTS, "Paradox's games, which want a BOM even on ASCII",
         names=" ".join(f"*_l_{language}.yml" for language in _PARADOX.split())),
    Kind("valve-resource", None, "", syntaxes.CURLY._replace(escape=""),
         _reads("varies varies works varies"), DOCUMENTS, "the Source engine, which wants UTF-16",
         starts=b'"lang"', shares="txt", is_data=True),
    Kind("table", None, "csv tsv tab", syntaxes.PLAIN,
         _reads("varies works ? varies"), DOCUMENTS, "engines, and Excel, which takes no BOM for the code page",
         is_data=True, is_table=True, editor=EXCEL),
    Kind("text", None, "txt", syntaxes.PLAIN,
         _reads("varies works works varies"), DOCUMENTS, "editors", is_data=True, may_be_binary=True),

    Kind("unity-meta", None, "meta", syntaxes.UNITY,
         _reads("works fails varies ?"), DOCUMENTS, "Unity, which makes a new GUID for a file that it cannot read",
         may_be_binary=True),
    Kind("unity-meta-stub", None, "", syntaxes.UNITY,
         _reads("works varies varies ?"), DOCUMENTS, "Unity; a `.meta` with no importer, often with a BOM"),
    Kind("unity-asset", None, "asset prefab unity mat anim controller", syntaxes.UNITY,
         _reads("works varies varies ?"), UNCHECKED, "Unity", starts=b"%YAML", may_be_binary=True),
    Kind("godot-resource", None, "tscn tres", syntaxes.PLAIN, _reads("works fails fails ?"), RUN, "Godot"),
    Kind("maya-scene", None, "ma", syntaxes.PLAIN,
         _reads("varies fails fails works"), DOCUMENTS, "Maya, which takes the machine's code page on Windows",
         may_be_binary=True),
    Kind("mel", None, "mel", syntaxes.CURLY._replace(escape=""),
         _reads("varies varies varies works"), DOCUMENTS, "Maya, likewise"),
    Kind("maxscript", None, "ms mcr", syntaxes.PLAIN, _reads("varies works ? works"), DOCUMENTS, "3ds Max"),
    Kind("gltf", None, "gltf", syntaxes.JSON, _reads("works fails fails ?"), RUN, "glTF loaders", may_be_binary=True),
    Kind("art-export", None, "obj mtl fbx eps dxf ply stl bvh mqo smd x", syntaxes.PROSE,
         _reads("varies varies varies works"), RUN, "importers, which pass names and comments through as bytes",
         may_be_binary=True),

    Kind("xml-document", None,
         "vcproj vcxproj filters csproj props targets resx xaml manifest natvis plist xsd xsl xlf xliff svg "
         "wxs wxl uxml storyboard xib", syntaxes.XML,
         _reads("works works works fails"), RUN, "XML parsers, which follow the declaration"),
    Kind("other-xml", None, "", syntaxes.XML,
         _reads("works works works fails"), RUN, "as `xml`; Qt Linguist and Tiled among them",
         starts=b"<?xml ", shares="ts tsx txt", is_data=True),
    Kind("solution", None, "sln", syntaxes.PLAIN, _reads("varies works ? works"), DOCUMENTS, "Visual Studio",
         editor=VISUAL_STUDIO),
    Kind("resource-script", None, "rc rc2", syntaxes.RC,
         _reads("fails varies works works"), DOCUMENTS, "rc, which follows `#pragma code_page`", editor=VISUAL_STUDIO),
    Kind("nsis", None, "nsi nsh", syntaxes.INI,
         _reads("varies works works works"), RUN, "makensis, which takes the machine's code page on Windows"),
    Kind("inno-setup", None, "iss isl", syntaxes.INI,
         _reads("varies works ? works"), DOCUMENTS, "Inno Setup, which needs a BOM on UTF-8 before 6.3"),
    Kind("make", None, "mk mak", syntaxes.HASHED,
         _reads("works varies varies ?"), RUN, "make, whose old versions reject a BOM, and nmake", names="makefile"),
    Kind("build-script", None, "gradle", syntaxes.HASHED,
         _reads("? varies varies ?"), UNCHECKED, "Gradle and Docker", names="dockerfile"),
    Kind("p4ignore", None, "p4ignore", syntaxes.HASHED,
         _reads("works varies fails varies"), RUN, "p4, which takes a BOM for part of the first line",
         names="p4ignore.txt"),
    Kind("gitignore", None, "gitignore", syntaxes.HASHED, _reads("works works fails fails"), RUN, "git"),
    Kind("patch", None, "patch diff", syntaxes.PROSE,
         _reads("works varies fails works"), RUN, "patch and git; git rejects a BOM", may_be_binary=True),
    Kind("html", None, "html htm", syntaxes.HTML,
         _reads("varies works varies varies"), DOCUMENTS, "browsers, which follow `charset`"),
    Kind("css", None, "css", syntaxes.PLAIN, _reads("works works varies ?"), DOCUMENTS, "browsers"),
    Kind("document", None, "md rst adoc tex", syntaxes.PROSE, _reads("works ? varies ?"), UNCHECKED, "many tools"),
)
# fmt: on
KINDS = {kind.name: kind for kind in TABLE}
_BY_EXTENSION = {extension.encode(): kind for kind in TABLE for extension in kind.extensions.split()}
_BY_ENDING = {f"/{name}".removeprefix("/*").encode(): kind for kind in TABLE for name in kind.names.split()}
_ENDINGS = tuple(_BY_ENDING)
_NAMED_EXTENSIONS = frozenset(map(extension_of, _ENDINGS))
_BY_START = [kind for kind in TABLE if kind.starts]


def key_of(path: bytes, extension: bytes) -> bytes:
    """What decides a file's kind: its extension, or for a few the end of its path."""
    extension = extension.lower()
    if extension in _NAMED_EXTENSIONS and (lower := path.lower()).endswith(_ENDINGS):
        return next(filter(lower.endswith, _ENDINGS))
    return extension


def kind_by_key(key: bytes, added: Mapping[bytes, Kind]) -> Kind:
    return added.get(key) or _BY_EXTENSION.get(key) or _BY_ENDING.get(key, UNKNOWN)


def kind_named_by(path: bytes) -> Kind:
    return kind_by_key(key_of(path, extension_of(path)), {})


def kind_in_language(extension: bytes, language: str) -> Kind:
    """For an extension that a policy gives to a language."""
    kind = _BY_EXTENSION.get(extension, UNKNOWN)
    # These two have no one way of writing.
    if language in (kind.language, OTHER_SOURCE, CONFIG):
        return kind._replace(language=language, may_be_binary=False)
    return next(row for row in TABLE if row.language == language)


def kind_shown_by(text: bytes, path: bytes, named: Kind) -> Kind:
    """`text` is the start of the file, after any BOM. A policy's entries have been matched by then, with `named`."""
    if named.language == CPP:
        is_objective = b"@" in text and (at := text.find(b"\n@interface ")) > 0 and b"#if" not in text[:at]
        return KINDS["objective-c"] if is_objective else named
    if named.name == "unity-meta" and b"\ntimeCreated:" in text and b"Importer:" not in text:
        return KINDS["unity-meta-stub"]
    for kind in _BY_START:
        if text.startswith(kind.starts) and (
            not named.name or extension_of(path).lower() in kind.shares.encode().split()
        ):
            return kind._replace(language=None if named.is_program else named.language)
    return named
