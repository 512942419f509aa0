"""An edit turned text that the previous revision had into `?`, U+FFFD or mojibake.

### Files
All text, of any Perforce type, that is edited, renamed or merged. No `encoding` is needed. A line is
reported if an old line, put through an accident, gives the new one, or if it is plainly damaged and
the line in its place was not. So translations, right conversions and a `???` that someone typed all
pass. Damage that a merge's source already had follows `inherited`. `check` and `audit` compare no
revisions.

### Why it matters
The result is valid, and often plain ASCII, so nothing else complains. After more edits and merges,
getting the text back takes days.

### Example
`Name="勇者"` in UTF-16, saved as ANSI on Western Windows, is `Name="??"`.

### How to fix it
`p4enc fix` puts the old text back and keeps your other edits. It lists the lines that it cannot be
sure of. Then make your editor open and save the file in its real encoding.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from p4enc.model.finding import Cause
from p4enc.model.repair import Repair
from p4enc.reading.block import Block
from p4enc.rules.common import damage, wording
from p4enc.rules.common.rule import Check, Description, Needs, Rank, Rule, Scope, always

if TYPE_CHECKING:
    from p4enc.rules.common.losses import Losses


def _losses(block: Block) -> "Losses":
    from p4enc.rules.common.losses import Losses

    return block.shared(Losses)


def _describe(block: Block, offset: int) -> Description:
    loss, source, change = _losses(block).on_line(offset)[0]
    same = next((at for at, pair in enumerate(zip(loss.before, loss.after, strict=False)) if pair[0] != pair[1]), 0)
    skipped = same - 12 if same > wording.QUOTE_LENGTH // 2 else 0
    before, after = (wording.quote("..." * bool(skipped) + text[skipped:]) for text in (loss.before, loss.after))
    revision = f"{source.file.name if source.file.path != block.file.path else ''}#{source.file.revision.decode()}"
    accident = damage.name_accident(loss.accident, "UTF-16" if source.form.wide else None)
    harm = f"Change {change} destroyed text" if change else "This edit destroys text"
    difference = f"The line was {before} in revision {revision}, and is now {after}."
    if loss.before == loss.after:
        difference = f"The line had invalid bytes in revision {revision}, and has U+FFFD in their place: {after}."
    return Description(
        f"{harm}. {difference} {accident}",
        f"copy the line from revision {revision}",
        (offset, loss.end),
        Cause(f"{harm}. {accident}", f"copy the lines from revision {revision}"),
    )


def _repair(block: Block, offset: int) -> Iterator[Repair]:
    return _losses(block).repairs(offset)


def _describe_limit(_block: Block, _offset: int) -> Description:
    return Description(
        "Lost text later in this file would not be seen. So many lines changed that only the first were compared.",
        "check the end of the file by eye",
    )


RULE = Rule(
    "lost-text",
    __doc__,
    Rank.LOSS,
    damage.applies,
    (
        Check(
            lambda block: _losses(block).offsets(is_old=False) if block.earlier else (),
            _describe,
            _repair,
            Scope.DAMAGE,
            is_handed_down=lambda block, offset: _losses(block).is_handed_down(offset),
        ),
        Check(
            lambda block: _losses(block).offsets(is_old=True) if block.lineage else (),
            _describe,
            _repair,
            Scope.DAMAGE,
            only_warns=True,
        ),
        Check(
            lambda block: [0] if block.earlier and not _losses(block).is_complete else (),
            _describe_limit,
            scope=Scope.FILE,
            only_warns=True,
        ),
    ),
    Needs.CONTENT | Needs.EARLIER_REVISIONS,
    may_find=lambda block: block.earlier or block.lineage,
    passes_plain_text=always,
)
