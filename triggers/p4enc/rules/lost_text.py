r"""An edit turned text that the previous revision had into `?`, U+FFFD, mojibake, look-alikes or stumps of words.

### Files
All text that is edited, renamed, split or merged, including escapes such as `\u653b`. It needs no `encoding`.
New translations, correct conversions and a typed `???` pass. Damage that comes from a merge's source follows
`inherited`. See [destroyed text](lost-text.md).

### Why it matters
The result is valid, often plain ASCII, so nothing else complains. After more edits, getting the text back takes days.

### Example
`Name="勇者"` in UTF-16, saved as ANSI on Western Windows, is `Name="??"`.

### How to fix it
`p4enc fix` puts each text back under its key, keeps your other edits, and lists the lines that it is not sure of.
Then make your editor open and save the file in its real encoding.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from p4enc.model.english import name_script
from p4enc.model.finding import Cause
from p4enc.model.repair import Repair
from p4enc.reading.block import Block
from p4enc.rules.common import wording
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, Scope, always
from p4enc.text.encodings import label

if TYPE_CHECKING:
    from p4enc.rules.common.losses import Losses
    from p4enc.text.damage.accident import Accident

_SAMPLED = 1 << 16  # Bytes of the old revision, to name the script that was lost.
# The save that destroyed the text often changed the encoding too.
_EXPLAINED = (
    *wording.COMPILER_RULES,
    *("invalid-encoding", "non-ascii", "missing-bom", "garbled-text"),
    *("engine-misread", "tool-misread", "changed-encoding"),
)
_LEAD_IN = 12  # Characters that are quoted before the damage, where a text is too long to quote whole.


def _losses(block: Block) -> "Losses":
    from p4enc.rules.common.losses import Losses  # A change that only adds files has no use for it.

    return block.shared(Losses)


def _describe(block: Block, offset: int) -> Description:
    loss, (source, _, change, _), end = _losses(block).at(offset)
    if loss.is_doubtful:
        return Description("This new text may have been damaged in the same save.", "check it", (offset, end))
    other_file = source.file.name if source.file.path != block.file.path else ""
    revision = f"{other_file}#{source.file.revision.decode()}"
    harm = f"Change {change} destroyed text" if change else "This edit destroys text"
    cause = "A tool could not read or save it."
    if loss.accident:
        kept = source.shared(_characters).encode(loss.accident.saved_as, "ignore").decode(loss.accident.saved_as)
        script = name_script(set(source.shared(_characters)) - set(kept))
        cause = wording.name_accident(loss.accident, "UTF-16" if source.form.wide else None, script)
    if loss.before is None:
        # The line may be new in this edit, and then no revision has it.
        difference = f"It is now {wording.quote(block.decoded(offset, block.line_span(offset, 400)[1]))}."
    else:
        pairs = enumerate(zip(loss.before, loss.after, strict=False))
        same = next((at for at, (was, now) in pairs if was != now), 0)
        skipped = same - _LEAD_IN if same > wording.QUOTE_LENGTH // 2 else 0
        before, after = (
            wording.quote(("..." if skipped else "") + text[skipped:].strip('",')) for text in (loss.before, loss.after)
        )
        difference = f"It was {before} in revision {revision}, and is now {after}."
    copying = f"copy the text from revision {revision}"
    can_revert = block.file.action == b"edit" and not (other_file or change)
    for_all = "keep a copy, revert the file, and make your edit again" if can_revert else f"{copying}, or type it again"
    care = "" if change else _advise_care(source, loss.accident)
    return Description(
        f"{harm}. {difference} {cause}",
        ("type the text again" if loss.before is None else copying) + care,
        (offset, end),
        Cause(f"{harm}. {cause}", for_all + care, _EXPLAINED),
        other_file,
    )


def _characters(block: Block) -> str:
    return "".join(set(block.decoded(0, _SAMPLED)))


def _advise_care(source: Block, accident: "Accident | None") -> str:
    """How not to lose it again."""
    codec = "utf-16" if source.form.wide else source.codec
    if codec is None:
        return ""
    if accident and accident.read_as != accident.actual:
        return f". Use an editor that reads it as {label(codec)}"
    bom = " with a BOM" if source.form.has_bom else " without a BOM" * source.traits.settings.is_on("unwanted-bom")
    return f". Then save the file as {label(codec)}{bom if codec == 'utf-8' else ''}"


def _repair(block: Block, offset: int) -> Iterator[Repair]:
    return _losses(block).repairs(offset)


RULE = Rule(
    "lost-text",
    __doc__,
    Rank.LOSS,
    lambda traits: traits.may_hold_text,
    (
        Check(
            lambda block: _losses(block).offsets(are_errors=True) if block.earlier else (),
            _describe,
            _repair,
            Scope.DAMAGE,
            is_handed_down=lambda block, offset: _losses(block).is_handed_down(offset),
        ),
        Check(
            lambda block: _losses(block).offsets(are_errors=False) if block.earlier or block.history else (),
            _describe,
            _repair,
            Scope.DAMAGE,
            only_warns=True,
        ),
    ),
    Needs.CONTENT | Needs.EARLIER_REVISIONS,
    may_find=lambda block: block.earlier or block.history,
    passes_plain_text=always,
)
