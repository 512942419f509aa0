"""A file holds bytes that are not valid in the encoding that it should have.

### Files
Types `utf8` and `unicode`, and `text` with a UTF-8 BOM, must be UTF-8. Other text must be valid in the encoding that it
declares, or else in the path's `encoding`. A `unicode` file must also fit in that `encoding`.

Where `encoding` is a code page, Unicode files are refused too, except:

- a [kind](kinds.md) that is known to work only in UTF-8, such as Python or a Godot scene;
- UTF-8 with a BOM, if `missing-bom` is on, or if the file's tool honours a BOM and it is not a game's data;
- UTF-16, unless it is data of a kind that is not known to work in UTF-16.

### Why it matters
Editors replace such bytes when they save, and programs drop them or fail.

### Example
A path has `encoding: utf-8`, and someone's editor saves a file there in Shift-JIS.

### How to fix it
`p4enc fix` converts Unicode to the path's code page, and an edited file back to its earlier encoding. For other files,
name the encoding: `p4enc fix --from cp932 --to utf-8 FILE`. If the game needs that code page, ask for it in the policy.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from p4enc.model.finding import Cause
from p4enc.model.repair import UTF8, UTF8_WITH_BOM, UTF16, Repair
from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits
from p4enc.rules.common import repairs, wording
from p4enc.rules.common.rule import Check, Description, Rank, Rule, Scope, file_check
from p4enc.targets import forms
from p4enc.text.encodings import if_code_page, is_valid, is_wide, label

_EXPLAINED = (*wording.COMPILER_RULES, "engine-misread", "tool-misread")


def _applies(traits: FileTraits) -> bool:
    if traits.type.base == "utf16":
        return if_code_page(traits.settings.encoding) is not None
    return traits.type.is_textual or (traits.holds_text and traits.settings.encoding is not None)


def _wants_wide(traits: FileTraits) -> bool:
    return is_wide(traits.settings.encoding or "")


def _find(block: Block) -> Iterable[int]:
    if block.is_as_declared or block.traits.type.base == "utf16":
        return ()
    if block.is_utf8:
        return (line.start() for line in block.lines_with())
    return block.invalid_offsets(block.declared_codec or "utf-8")


def _describe(block: Block, offset: int) -> Description:
    expected, found = label(block.form.wide or block.declared_codec or "utf-8"), wording.name_what_is_at(block, offset)
    reason = "its type or BOM" if block.form.is_unicode else "its declaration" if block.form.saved_as else "the policy"
    if block.form.wide:
        return Description(
            f"Half of a character will be lost. It is not valid {expected}.", "delete it, and save again"
        )
    if block.is_utf8:
        advice = f"save the file as {expected}" + (", or as UTF-8 with a BOM" if forms.honours_bom(block) else "")
        message = f"This file is UTF-8, but {reason} says {expected}. Its text will be shown as other characters."
        return Description(
            f"This line will be shown as other characters. {found} is saved as UTF-8, but {reason} says {expected}.",
            advice,
            cause=Cause(message, advice, _EXPLAINED),
        )
    if expected == "UTF-8":
        cause = wording.not_utf8(block, f"{reason} says UTF-8")._replace(explains=_EXPLAINED)
        return Description(f"{cause.message} This line has {found}.", cause.advice, cause=cause)
    return Description(
        f"The text on this line will be changed or lost. It has {found}, which is not valid {expected}, "
        f"and {reason} says that this file is {expected}.",
        f"type this line again, and save the file as {expected}",
    )


def _repair(block: Block, _: int) -> list[Repair]:
    if block.is_utf8:
        return [repairs.convert(UTF8_WITH_BOM)] if forms.honours_bom(block) else []
    if block.form.is_unicode or block.form.declared == UTF8:
        return [repairs.convert(UTF8)]
    target = forms.vouched_target(block) if block.declared_codec == UTF8 else if_code_page(block.declared_codec)
    return [repairs.convert(target)] if target else []


def _find_unsendable(block: Block) -> Iterator[int]:
    """The client converts a `unicode` file from P4CHARSET, and the reader has left what it could not convert."""
    local = block.file.local
    if local and block.traits.type.base == "unicode" and if_code_page(local.charset) and block.form.is_unicode:
        yield from islice(block.invalid_offsets(UTF8), 0 if block.is_utf8 else 1)


def _describe_unsendable(block: Block, _: int) -> Description:
    charset = block.file.local.charset if block.file.local else UTF8
    saved = block.data.decode(UTF8, "surrogatepass").encode(charset, "surrogateescape")
    name, is_utf8 = label(charset), is_valid(saved, UTF8)
    return Description(
        f"Perforce cannot submit this file. It is {'UTF-8' if is_utf8 else f'not valid {name}'}, "
        f"but its type is unicode, and your P4CHARSET says that such files are {name}.",
        f"save the file as {name}" + (", or submit it alone with P4CHARSET=utf8" if is_utf8 else ""),
    )


def _find_untranslatable(block: Block) -> Iterator[int]:
    """The reader has left a `unicode` file as UTF-8 because the path's encoding cannot hold it."""
    encoding = block.traits.settings.encoding
    if block.traits.type.base != "unicode" or not block.form.is_unicode or encoding is None or is_wide(encoding):
        return
    for line in block.lines_with() if encoding != "utf-8" and block.is_utf8 else ():
        try:
            block.decoded(*line.span()).encode(encoding)
        except UnicodeEncodeError as error:
            yield line.start() + len(error.object[: error.start].encode())


def _describe_untranslatable(block: Block, offset: int) -> Description:
    expected = label(block.traits.settings.encoding or "")
    return Description(
        f"Workspaces that use {expected} cannot sync this file. Its type is unicode, "
        f"and {expected} does not have {wording.name_what_is_at(block, offset)}.",
        f"use a character that {expected} has",
    )


def _describe_narrow(block: Block) -> Description:
    expected = label(block.traits.settings.encoding or "")
    return Description(
        f"This file will be shown as other characters. The policy says {expected}, but it is 8-bit text.",
        f"save the file as {expected}, and change its file type to utf16",
    )


def _describe_unicode(block: Block) -> Description:
    expected = label(forms.needs_code_page(block) or "")
    actual = wording.name_form(block) if block.form.wide else "UTF-8 with a BOM"
    advice = f"save the file as {expected}"
    if block.traits.type.gets_bom:
        advice += ", and change its file type to text"
    return Description(
        f"This file will be shown as other characters. The policy says {expected}, but it is {actual}.",
        advice,
        cause=Cause("", advice, _EXPLAINED),
    )


def _may_be_unicode(traits: FileTraits) -> bool:
    return traits.type.gets_bom and if_code_page(traits.settings.encoding) is not None


def _may_find(block: Block) -> object:
    is_special = block.traits.type.base == "unicode" or _wants_wide(block.traits)
    return not block.is_as_declared or is_special or forms.needs_code_page(block)


RULE = Rule(
    "invalid-encoding",
    __doc__,
    Rank.VALIDITY,
    _applies,
    (
        Check(_find_unsendable, _describe_unsendable, scope=Scope.WHOLE_MEANING),
        file_check(
            lambda block: "8-bit" if _wants_wide(block.traits) and block.data and not block.form.is_unicode else None,
            _describe_narrow,
            lambda _: [repairs.convert(UTF16)],
        ),
        file_check(forms.needs_code_page, _describe_unicode, scope=Scope.LINE),
        Check(_find, _describe, _repair),
        Check(_find_untranslatable, _describe_untranslatable),
    ),
    passes_plain_text=lambda traits: not (_wants_wide(traits) or _may_be_unicode(traits)),
    may_find=_may_find,
)
