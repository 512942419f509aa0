"""Repairs to a file's BOM and encoding."""

import codecs
import re

from p4enc.engine.repair.draft import Declined, Draft
from p4enc.engine.repair.meaning import require_same_meaning
from p4enc.text import sniffing
from p4enc.text.encodings import UTF8_BOM, is_valid, is_wide, label
from p4enc.text.misread_utf16 import EIGHT_BIT, find_misreading

TARGETS = ("utf-8", "utf-8-bom", "utf-16")


def recover_from_false_bom(draft: Draft) -> Draft:
    if not sniffing.has_utf16_bom(draft.content):
        return draft
    misreading = find_misreading(draft.retyped("utf16").text.data)
    if misreading and misreading.is_certain and misreading.actual in EIGHT_BIT:
        content = re.sub(rb"\A(?:\xff\xfe|\xfe\xff)+", b"", draft.content)
        return draft.changed(content, f"remove the false UTF-16 BOM from before its {misreading.actual}", 2)
    return draft


def add_utf16_bom(draft: Draft) -> Draft:
    head = draft.content[: sniffing.HEAD_SIZE]
    codec = None if sniffing.wide_by_bom(head) else sniffing.wide_without_bom(head)
    if codec is None or "32" in codec or not is_valid(draft.content, codec):
        return draft
    return draft.changed(sniffing.WIDE_BOMS[codec] + draft.content, f"add a {label(codec)} BOM", 2)


def add_utf8_bom(draft: Draft) -> Draft:
    text = draft.text
    if text.form.is_unicode or not (text.codec == "utf-8" or draft.content.isascii()):
        return draft
    repaired = draft.changed(UTF8_BOM + draft.content, "add a UTF-8 BOM", 3)
    require_same_meaning(text, repaired.text)
    return repaired


def remove_utf8_bom(draft: Draft) -> Draft:
    if not draft.content.startswith(UTF8_BOM) or not draft.text.is_utf8 or _needs_bom(draft, draft.content[3:]):
        return draft
    repaired = draft.changed(draft.content[3:], "remove the UTF-8 BOM", 3)
    require_same_meaning(draft.text, repaired.retyped("text").text)
    return repaired


def _needs_bom(draft: Draft, utf8: bytes) -> bool:
    """Without one, the path's legacy `encoding` would be taken to apply."""
    return draft.traits.settings.encoding not in (None, "utf-8") and not utf8.isascii()


def convert(draft: Draft, target: str, stated: str | None) -> Draft:
    as_it_is = draft.retyped("binary")  # The type may be wrong about the content.
    source = _source_codec(as_it_is, target, stated)
    try:
        decoded = draft.content.decode(source).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise Declined(f"byte {error.start} is not valid {label(source)}, so converting would lose text") from error
    if target == "utf-16":
        if source.startswith("utf-16") and as_it_is.text.form.has_bom:
            return draft
        content = codecs.BOM_UTF16_LE + decoded.encode("utf-16-le")
    else:
        content = decoded.encode()
        if target == "utf-8-bom" or draft.content.startswith(UTF8_BOM) or _needs_bom(draft, content):
            content = UTF8_BOM + content
    if content == draft.content or not decoded.strip("\ufeff"):
        return draft
    step = f"convert it from {label(source)} to {'UTF-16' if target == 'utf-16' else 'UTF-8'}"
    converted = draft.changed(content, step + (" with a BOM" if content.startswith(UTF8_BOM) else ""), len(content))
    try:
        require_same_meaning(as_it_is.read_as(source), converted.retyped("binary").read_as("utf-8"))
    except Declined:
        if content.startswith(UTF8_BOM) or target == "utf-16":
            raise
        return convert(draft, "utf-8-bom", stated)
    return converted


def _source_codec(draft: Draft, target: str, stated: str | None) -> str:
    text = draft.text
    if text.form.wide:
        return text.form.wide
    if draft.content.startswith(UTF8_BOM) or draft.content.isascii():
        return stated if stated and is_wide(stated) else "utf-8"
    if text.is_utf8 and target != "utf-16" and text.codec == "utf-8":
        return "utf-8"  # Converted already: doing so again would garble it.
    if stated:
        return stated
    if text.codec is None:
        raise Declined("its encoding is not known, and is never guessed: give --from, or set encoding in the policy")
    if text.is_utf8 and text.codec != "utf-8":
        raise Declined(f"it is valid both as UTF-8 and as {label(text.codec)}: say which it is with --from")
    return text.codec
