"""Which form a file should have. For data the policy decides, then the file's own history, then its kind."""

from collections.abc import Iterator
from typing import NamedTuple

from p4enc.model.repair import TARGETS, UTF8, UTF8_WITH_BOM, UTF16, Repair
from p4enc.reading.block import Block
from p4enc.syntax.kinds import Form, Outcome
from p4enc.targets.cpp.code_pages import UTF8_PAGE
from p4enc.text import recoding
from p4enc.text.encodings import if_code_page, is_valid, is_wide, label


class FormChange(NamedTuple):
    """Of an edit. A form of None is ASCII with no BOM."""

    old: Block
    was: Form | None
    now: Form | None


def change_of(block: Block) -> FormChange | None:
    """A merge may bring its source's form, and an added file owes nothing to those that its text came from."""
    is_added = block.file.action == b"add"
    earlier = [old for old in block.earlier if not is_added or old.file.path == block.file.path]
    changes = [_change(old, block) for old in earlier]
    return changes[0] if changes and all(changes) else None


def _change(old: Block, new: Block) -> FormChange | None:
    # Each workspace chooses the encoding and the BOM of a `unicode` file. One that a crash has zeroed has neither.
    if not (old.data and new.data.lstrip(b"\0")) or "unicode" in (old.traits.type.base, new.traits.type.base):
        return None
    was, now = _form_of(old), _form_of(new)
    if was is now is Form.UTF16:
        is_changed = _wide_form(old) != _wide_form(new)
    elif was is Form.CODE_PAGE and now in (Form.CODE_PAGE, Form.UTF8):
        # What keeps the bytes of its words has lost a stray byte at most, or is valid UTF-8 by chance.
        is_changed = not recoding.keeps_words(old.data, new.data) and (
            now is Form.UTF8 or recoding.likeliest_pair(old.data, new.data) is not None
        )
    else:
        is_changed = was is not now and not ({was, now} <= {None, Form.UTF8} or {was, now} == {None, Form.CODE_PAGE})
    return FormChange(old, was, now) if is_changed and not (old.is_binary or new.is_binary) else None


def _form_of(block: Block) -> Form | None:
    if block.form.wide or block.form.has_bom:
        return Form.UTF16 if block.form.wide else Form.UTF8_BOM
    if block.data.isascii():
        return None
    return Form.UTF8 if block.codec == UTF8 else Form.CODE_PAGE


def _wide_form(block: Block) -> tuple[str, bool]:
    """The server sees neither the byte order nor the BOM of type utf16. A sync gives it these."""
    return ("utf-16-le", True) if block.traits.type.base == "utf16" else (block.form.wide or "", block.form.has_bom)


def name_of(block: Block, form: Form | None) -> str:
    if form is Form.UTF16:
        codec, has_bom = _wide_form(block)
        return label(codec.removesuffix("-le")) + ("" if has_bom else " without a BOM")
    if form is Form.CODE_PAGE:
        return label(block.confirmed_codec) if block.confirmed_codec else "text in a code page"
    return "ASCII" if form is None else "UTF-8 without a BOM" if form is Form.UTF8 else form.value


def name_of_target(target: str) -> str:
    return {UTF8: "UTF-8 without a BOM", UTF8_WITH_BOM: "UTF-8 with a BOM"}.get(target) or label(target)


def _policys_code_page(block: Block) -> str | None:
    return None if block.traits.kind.wants_utf8 else if_code_page(block.traits.settings.encoding)


def needs_code_page(block: Block) -> str | None:
    """The policy's, if this file is Unicode by its BOM or its type, and nothing says that its reader takes that."""
    traits, form = block.traits, block.form
    codec = _policys_code_page(block)
    if not (codec and block.data and (form.wide or form.has_bom)) or form.declared in (UTF8, UTF16):
        return None
    if form.wide:
        is_honoured = block.reading(Form.UTF16) is Outcome.WORKS or not traits.kind.is_data
    else:
        is_honoured = honours_bom(block) or traits.settings.is_on("missing-bom")
    return None if is_honoured else codec


def honours_bom(block: Block) -> bool:
    """Whether its reader is known to take a UTF-8 BOM over a code page. A game's own never is."""
    return block.reading(Form.UTF8_BOM) is Outcome.WORKS and not block.traits.kind.is_data


def needs_bom(block: Block) -> bool:
    """Whether its text, as UTF-8, would be taken for a code page without one."""
    kind, settings = block.traits.kind, block.traits.settings
    if is_ascii(block) or kind.wants_utf8 or (kind.syntax.declaration and kind.syntax.declaration.find(block.data)):
        return False
    if kind.is_table:
        return not settings.is_on("unwanted-bom")  # For Excel.
    may_take_code_page = kind.reads.code_page is Outcome.WORKS and kind.reads.utf8.is_risky
    return settings.encoding not in (None, UTF8) or (may_take_code_page and not (kind.is_data and settings.encoding))


def is_unproved_utf16(block: Block) -> bool:
    """Whether this edit made it UTF-16, and neither its kind nor the policy says that its reader takes that."""
    change = block.shared(change_of)
    is_known = block.reading(Form.UTF16) is Outcome.WORKS or is_wide(block.traits.settings.encoding or "")
    return change is not None and change.was is not Form.UTF16 and change.now is Form.UTF16 and not is_known


def has_utf8_bom(block: Block) -> bool:
    return block.form.has_bom and not block.form.wide


def is_misread_by_msvc(block: Block) -> bool:
    """If it were UTF-8 with no BOM."""
    traits = block.traits
    is_compiled = traits.syntax.is_c_family and traits.kind.reads.utf8 is Outcome.VARIES
    return is_compiled and traits.settings.compiler_code_pages != (UTF8_PAGE,)


def is_ascii(block: Block) -> bool:
    """Apart from a BOM."""
    return block.data[block.bom_length :].isascii()


def unicode_target(block: Block) -> str:
    """For a file that has to leave its form, and has no earlier one."""
    if not (needs_bom(block) or (is_misread_by_msvc(block) and not is_ascii(block))):
        return UTF8
    if block.reading(Form.UTF8_BOM) is Outcome.WORKS:
        return UTF8_WITH_BOM
    return UTF16 if block.reading(Form.UTF16) is Outcome.WORKS and block.reading(Form.UTF8).is_risky else UTF8


def advise_saving(block: Block) -> str:
    """All the steps to a form that its reader takes, so that none leads to another refusal."""
    if advice := advise_going_back(block):
        return advice
    target = unicode_target(block)
    steps, base = [f"save the file as {name_of_target(target)}"], "utf16" if target == UTF16 else "text"
    if target == UTF8 and needs_bom(block) and block.declaration and block.declaration.utf8_line:
        steps.append(f"add the line {block.declaration.utf8_line} near the top")
    if block.traits.type.base not in (base, "binary"):
        steps.append(f"change its file type to {base}")
    return ", and ".join(steps)


def vouched_target(block: Block) -> str | None:
    """The target for a file in a code page, if the policy or its kind vouches for one."""
    kind, encoding = block.traits.kind, block.traits.settings.encoding
    works = {form for form in Form if block.reading(form) is Outcome.WORKS}
    if encoding and is_wide(encoding):
        return UTF16
    if encoding == UTF8 and (kind.is_data or Form.CODE_PAGE not in works or Form.UTF8_BOM in works):
        return UTF8
    if if_code_page(encoding) and kind.is_data and not block.form.declared:
        return encoding
    targets = ((Form.UTF8, UTF8), (Form.UTF8_BOM, UTF8_WITH_BOM), (Form.UTF16, UTF16))
    return next((target for form, target in targets if form in works), None)


def repairs_going_back(block: Block) -> list[Repair]:
    """To the form that it had before this edit, and to the policy's code page. Of equals, the first is right."""
    ways = [*_to_earlier_form(block), *_to_the_targets_form(block)]
    codec = _policys_code_page(block)
    is_unicode = needs_code_page(block) or (_form_of(block) is Form.UTF8 and block.form.declared != UTF8)
    if codec and is_unicode and block.traits.type.base != "unicode":
        way = Repair("", convert_to=codec, convert_from=UTF8)
        ways.insert(0 if block.traits.kind.is_data else len(ways), way)
    return ways


def advise_going_back(block: Block) -> str | None:
    way = next(_to_earlier_form(block), None)
    if way is None or way.convert_to is None:
        return None
    retype = f", and change its file type to {way.type}" if way.type else ""
    return f"save the file as {name_of_target(way.convert_to)}{', as it was before' if way.goes_back else ''}{retype}"


def _to_earlier_form(block: Block) -> Iterator[Repair]:
    change = block.shared(change_of)
    if change is None or not (target := _earlier_target(block, change)):
        return
    old, was, now = change
    if now is Form.UTF8_BOM and target == UTF8 and block.traits.kind.is_table and needs_bom(block):
        return  # Without it Excel would garble the text, so only a person may take it away.
    source = _code_page_now(block, change) if now is Form.CODE_PAGE else UTF8
    has_bom = _wide_form(old)[1] if was is Form.UTF16 else target == UTF8_WITH_BOM
    summary = "remove the BOM" if now is Form.UTF8_BOM and target == UTF8 else ""
    # Type text holds any 8-bit form, so a change from binary to that is no part of the accident.
    bases = old.traits.type.base, block.traits.type.base
    keeps_type = bases[0] == bases[1] or (bases == ("binary", "text") and was is not Form.UTF16)
    earlier_type = None if keeps_type else old.traits.type.respelled(bases[0])
    is_back = is_ascii(block) or was not in (None, Form.CODE_PAGE) or target not in TARGETS
    yield Repair(summary, convert_to=target, convert_from=source, bom=has_bom, type=earlier_type, goes_back=is_back)


def _to_the_targets_form(block: Block) -> Iterator[Repair]:
    """A merge can bring lines in a code page to a converted file. The words that both sides have prove which."""
    if len(block.earlier) < 2 or block.is_utf8 or not block.earlier[0].is_utf8:
        return
    target, *sources = block.earlier
    for source in sources:
        own_lines = set(block.data.splitlines()).difference(source.data.splitlines())
        if is_valid(b"\n".join(own_lines), UTF8) and (codec := recoding.code_page_to_read(source.data, target.data)):
            yield Repair("", convert_to=UTF8_WITH_BOM if target.bom_length else UTF8, convert_from=codec)


def _earlier_target(block: Block, change: FormChange) -> str | None:
    old, was, now = change
    encoding = block.traits.settings.encoding
    if was is Form.UTF16:
        return UTF16 if old.traits.type.base == "utf16" else old.form.wide
    if was in (Form.UTF8, Form.UTF8_BOM):
        return UTF8 if was is Form.UTF8 else UTF8_WITH_BOM
    if stated := if_code_page(old.form.declared or old.confirmed_codec):
        return stated
    if is_ascii(block):
        return UTF8
    if encoding == UTF8 and vouched_target(block) == UTF8:
        return unicode_target(block)
    if was is None:  # ASCII says nothing of how the new text should be saved.
        return unicode_target(block) if block.reading(Form.UTF8) is Outcome.WORKS else None
    if now is Form.CODE_PAGE:
        return (recoding.code_pages_between(old.data, block.data) or (None, None))[0]
    return recoding.code_page_to_save(block.data, like=old.data)


def _code_page_now(block: Block, change: FormChange) -> str | None:
    if change.was is Form.CODE_PAGE:
        return (recoding.code_pages_between(change.old.data, block.data) or (None, None))[1]
    return recoding.code_page_to_read(block.data, like=change.old.data)
