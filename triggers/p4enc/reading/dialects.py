"""Which escapes a file has."""

from p4enc.model.paths import extension_of
from p4enc.reading.block import Block
from p4enc.syntax.languages import PROGRAM_SOURCES
from p4enc.text.escapes import Dialect

_BY_EXTENSION = {
    **dict.fromkeys(b"yaml yml asset prefab unity".split(), Dialect.YAML),
    **dict.fromkeys(b"po pot".split(), Dialect.PO),
}


def dialect_of(block: Block) -> Dialect:
    if block.traits.language in PROGRAM_SOURCES:
        return Dialect.PROGRAM
    if block.form.head.startswith(b"%YAML", block.bom_length):
        return Dialect.YAML
    return _BY_EXTENSION.get(extension_of(block.file.path).lower(), Dialect.DATA)
