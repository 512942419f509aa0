"""What a UTF-8 BOM would do to a file. Type utf8 adds one at every sync."""

from p4enc.model.paths import extension_of
from p4enc.reading.block import Block
from p4enc.syntax.languages import kind_of

# Whatever other tools do, Unreal Engine 4 and 5 skip it in these.
_READ_BY_UE5 = (b"ini", b"po", b"usf", b"ush")


def is_safe(block: Block) -> bool:
    """Known to be. A file of an unknown kind may be for any tool."""
    is_for_editors = kind_of(block.file.path).lower() == b"txt"
    is_known = block.traits.syntax.bom_is_safe or is_for_editors or _is_read_by_ue5(block)
    return is_known and not is_harmful(block)


def is_harmful(block: Block) -> bool:
    """Known to be."""
    syntax = block.traits.syntax
    if syntax.fails_on_bom or block.has_shebang:
        return True
    if syntax.bom_needs_exact_name and syntax.declaration:
        names = (block.data[start:end] for start, end, _ in syntax.declaration.find(block.data))
        return any(name.lower().replace(b"_", b"-") != b"utf-8" for name in names)
    return syntax.bom_is_safe is False and not _is_read_by_ue5(block)


def _is_read_by_ue5(block: Block) -> bool:
    return block.traits.settings.engine == "ue5" and extension_of(block.file.path).lower() in _READ_BY_UE5
