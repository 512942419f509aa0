"""An edit changed a file's encoding or BOM, and the program that reads it may not accept the new one.

### Files
All text that is edited, renamed or merged, except type `unicode`. The change passes if the policy asks for it, or if
this [kind](kinds.md) of file is known to work that way. A game's data must be known to work both ways.

### Why it matters
Editors and scripts do this without asking, and a diff seldom shows it.

### Example
PowerShell rewrites `items.json` and adds a BOM. The game no longer loads any item.

### How to fix it
`p4enc fix` puts back the earlier encoding, BOM and type, and keeps your edit. A table keeps a BOM that Excel needs.
If you meant the change, submit it: you are warned only once.
"""

from p4enc.model.repair import UTF8
from p4enc.reading.block import Block
from p4enc.rules.common import wording
from p4enc.rules.common.rule import Description, Needs, Rank, Rule, always, file_check
from p4enc.syntax.kinds import Form, Outcome
from p4enc.targets import forms
from p4enc.targets.forms import FormChange
from p4enc.text.encodings import if_code_page, is_wide
from p4enc.text.recoding import code_page_to_read

# An error of one of these already says what is wrong with the new form.
_RULES_OF_FORM = (
    *("lost-text", "invalid-encoding", "non-ascii", "missing-bom", "unwanted-bom"),
    *("tool-misread", "engine-misread", "undrawable-text"),
)


def _fault(block: Block) -> str | None:
    change = block.shared(forms.change_of)
    return "changed" if change and not (_is_asked_for(block, change) or _reads_both(block, change)) else None


def _is_asked_for(block: Block, change: FormChange) -> bool:
    (old, was, now), settings = change, block.traits.settings
    asks_for_utf8 = settings.encoding == UTF8 and settings.is_on("invalid-encoding")
    is_for_utf8 = asks_for_utf8 and was in (Form.CODE_PAGE, Form.UTF16)
    if now is Form.UTF16:
        return is_wide(settings.encoding or "") or (settings.engine == "ue3" and block.traits.kind.unreal)
    if now is Form.UTF8_BOM:
        return settings.is_on("missing-bom") or (is_for_utf8 and _works(block, now))
    if now is Form.CODE_PAGE:
        is_named = block.confirmed_codec == settings.encoding is not None and not block.traits.kind.wants_utf8
        return is_named and not _is_in_another_code_page(block, old)
    had_unwanted_bom = was is Form.UTF8_BOM and (settings.is_on("unwanted-bom") or wording.must_be_ascii(old))
    return is_for_utf8 or had_unwanted_bom or (now is None and forms.needs_code_page(old) is not None)


def _is_in_another_code_page(block: Block, old: Block) -> bool:
    """Nearly any bytes are valid in the policy's, so only the old words can show it."""
    actual = code_page_to_read(block.data, old.data) if old.codec == UTF8 else None
    return actual is not None and block.data.decode(actual) != block.decoded(0, len(block.data))


def _reads_both(block: Block, change: FormChange) -> bool:
    old, was, now = change
    if not _works(block, now):
        return False
    if not block.traits.kind.is_data or _is_loaded_by_unreal(block):
        return True  # It read the old form, or that was the fault.
    if if_code_page(block.traits.settings.encoding):
        return False
    # Text beyond ASCII needs some form, and where the policy refused the old one, it needs another.
    needed_one = not forms.is_ascii(block) if was is None else wording.must_be_ascii(old)
    return needed_one or _works(old, was)


def _works(block: Block, form: Form | None) -> bool:
    if form is None and (not block.traits.kind.is_data or _is_loaded_by_unreal(block)):
        return True
    if form is Form.UTF8 and block.traits.syntax.is_c_family and block.traits.kind.reads.utf8 is Outcome.VARIES:
        return not forms.is_misread_by_msvc(block)
    return block.reading(form or Form.UTF8) is Outcome.WORKS


def _is_loaded_by_unreal(block: Block) -> bool:
    return block.traits.kind.unreal and block.traits.settings.engine != "none"


def _describe(block: Block) -> Description:
    change = block.shared(forms.change_of)
    assert change
    old, was, now = change
    before, after = forms.name_of(old, was), forms.name_of(block, now)
    if now is Form.UTF8_BOM and was in (None, Form.UTF8):
        what, advice = "adds a BOM", wording.advise_removing_bom(block)
        if block.traits.type.base == "utf8":
            what = "changes its type to utf8, which adds a BOM at every sync"
    elif was is Form.UTF8_BOM and now in (None, Form.UTF8):
        what, advice = "removes its BOM", forms.advise_going_back(block) or ""
    else:
        what = "saves it in another code page" if before == after else f"changes it from {before} to {after}"
        right = f"of revision #{old.file.revision.decode()}" if was else "that its program reads"
        advice = forms.advise_going_back(block) or f"save the file in the encoding {right}"
    return Description(
        f"The program that reads this file may fail, or show other text. This edit {what}.",
        f"if you did not mean that, {advice}",
    )


RULE = Rule(
    "changed-encoding",
    __doc__,
    Rank.HISTORY,
    lambda traits: traits.may_hold_text,
    (file_check(_fault, _describe)._replace(yields_to=_RULES_OF_FORM),),
    Needs.CONTENT | Needs.EARLIER_REVISIONS,
    passes_plain_text=always,
    may_find=lambda block: block.earlier,
)
