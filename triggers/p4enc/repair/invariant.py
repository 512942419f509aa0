"""What must hold before a repair is offered or written: the text is kept, and the verdict is no worse."""

from p4enc.model.repair import Declined
from p4enc.model.settings import ERROR
from p4enc.reading.block import Block
from p4enc.reading.reader import read_whole
from p4enc.repair.draft import Draft
from p4enc.targets import same_meaning
from p4enc.text.encodings import is_wide


class WouldBreak(Declined):
    def __init__(self, rule: str, line: int, message: str) -> None:
        super().__init__(
            f"after the repair, line {line} would break {rule}: {message} Correct that line by hand, and run this again"
        )
        self.rule = rule


def require_same_text(draft: Draft) -> None:
    """What the file's own tool reads is what it was meant to read before, apart from the edits."""
    origin, document = draft.origin, draft.document
    document.require_sound()
    _require_fitting_type(draft)
    if not draft.has_earlier_form and (draft.read_as or _saved_form(draft) != _saved_form(origin)):
        after = _as_synced(draft)
        codec = draft.saved_in if draft.read_as and draft.saved_in else "utf-8"
        if codec == "utf-8" and not after.is_utf8:
            raise Declined("it is not UTF-8, so it must be converted first")
        same_meaning.require_readable(after, codec)
        changes_bytes = any(("utf-8" if is_wide(each) else each) not in ("ascii", codec) for each in set(draft.read_as))
        same_meaning.require_same_literals(_as_synced(origin), after, codec, changes_bytes)
    if not draft.reads_as_meant():
        raise Declined("it would not read back as the same text")


def require_no_worse(draft: Draft, baseline: Draft) -> None:
    if is_worse(draft, baseline):
        raise _first_harm(draft, baseline)


def _first_harm(draft: Draft, baseline: Draft) -> WouldBreak:
    places = draft.errors_beyond(baseline)
    if draft.read_as:
        old_lines = _error_lines(baseline)
        places = {(rule, line) for rule, line in places if line not in old_lines} or places
    rule, line = min(places or set(draft.places(ERROR)) or draft.places(), key=lambda place: place[::-1])
    start = len(draft.block.data) - len(draft.block.data.split(b"\n", line - 1)[-1])
    offset, hits = min(
        ((at, hits) for hits in draft.check.hits if hits.rule.name == rule for at in hits.offsets if at >= start),
        key=lambda found: found[0],
    )
    return WouldBreak(rule, line, hits.check.describe(draft.block, offset)[0])


def is_worse(draft: Draft, baseline: Draft) -> bool:
    if draft.check.is_masked:
        return True
    if not draft.errors or (baseline.check.is_masked and baseline.errors):
        return False  # A masked file's errors were there, but could not be seen.
    if draft.errors > baseline.errors:
        return True
    if draft.read_as:
        # One rule may take over a line from another, as non-ascii does from invalid-encoding.
        return not _error_lines(draft) <= _error_lines(baseline)
    return bool(draft.errors_beyond(baseline))


def _error_lines(draft: Draft) -> set[int]:
    return {line for _, line in draft.places(ERROR)}


def _require_fitting_type(draft: Draft) -> None:
    """Whichever rules are on, the type must carry the content."""
    base, document = draft.traits.type.base, draft.document
    is_utf16 = document.is_utf16_with_bom
    if base != "binary" and not document.charset and (not is_utf16 if base == "utf16" else document.wide):
        raise Declined(f"type {base} would damage it")
    if base == "utf8" and not draft.block.is_utf8:
        raise Declined("type utf8 needs UTF-8")


def _saved_form(draft: Draft) -> tuple[str | None, bool]:
    return draft.document.wide, draft.document.has_bom or draft.traits.type.base == "utf8"


def _as_synced(draft: Draft) -> Block:
    """Read by its content alone, since its type may be wrong about that."""
    traits = draft.traits
    if traits.type.base in ("text", "binary", "utf8"):
        return draft.block
    return read_whole(draft.file, traits._replace(type=traits.type._replace(base="binary")), draft.content)
