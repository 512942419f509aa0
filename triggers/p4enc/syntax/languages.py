"""What a file is for, by its extension in any letter case."""

CPP = "c++"
SHADER = "shader"
UNREALSCRIPT = "unrealscript"
SCI = "sci"
OTHER_SOURCE = "other-source"
CONFIG = "config"
LOCALISATION = "localisation"

EXTENSIONS = {
    CPP: "c cc cp cpp cxx c++ cppm ixx h hh hpp hxx h++ inl ipp tpp tcc inc m mm cu cuh",
    SHADER: "usf ush hlsl hlsli fx fxh glsl vert frag geom comp cg cginc shader metal",
    UNREALSCRIPT: "uc uci",
    SCI: "sc shm shp",
    OTHER_SOURCE: "cs java kt swift go rs py rb pl php lua js jsx mjs ts tsx as gd sh ps1 bat cmd cmake sql",
    CONFIG: "ini cfg conf config json xml yaml yml toml uproject uplugin",
    LOCALISATION: "int chn cht cze dan deu dut esm esn fin fra hun ita jpn kor nor pol por ptb rus slo swe tur po",
}
PROGRAM_SOURCES = frozenset({CPP, SHADER, UNREALSCRIPT, SCI, OTHER_SOURCE})

# MPEG video shares this one with TypeScript, and is too large to read in order to find out.
MEDIA_WHEN_BINARY = frozenset({b"ts"})

_BY_EXTENSION = {name.encode(): language for language, names in EXTENSIONS.items() for name in names.split()}


def language_of(extension: bytes) -> str | None:
    return _BY_EXTENSION.get(extension.lower())
