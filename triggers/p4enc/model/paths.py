"""Depot paths, which are bytes in no known encoding."""

_ESCAPES = ((b"%", b"%25"), (b"@", b"%40"), (b"#", b"%23"), (b"*", b"%2A"))


def path_text(path: bytes) -> str:
    return path.decode("utf-8", "surrogateescape")


def path_bytes(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def extension_of(path: bytes) -> bytes:
    _, dot, extension = path.rpartition(b".")
    return extension if dot and b"/" not in extension else b""


def escape_name(name: bytes) -> bytes:
    """A local name as the depot spells it."""
    for character, escape in _ESCAPES:
        name = name.replace(character, escape)
    return name
