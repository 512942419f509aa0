"""Judges what `fix` made of an edit: a table cell by cell, and any other file line by line."""

from codecs import BOM_UTF8
from collections import Counter
from typing import NamedTuple

from support.edits.case import is_unicode, text_of
from support.edits.forms import cells_of

DAMAGE_RULES = {"lost-text", "garbled-text"}


class Played(NamedTuple):
    """What came of `precheck`, `fix --write` and `precheck`."""

    errors: set  # The rules that refused the edit.
    fixed: bytes
    status: int  # Of `fix`.
    errors_after: set


class Judgement(NamedTuple):
    is_refused: bool
    is_changed: bool
    left: int  # Cells that are still damaged.
    left_of_old: int  # Those of them whose text the old revision has.
    wrong: int  # Cells that were given text which is not theirs.
    is_accepted_after: bool
    status: int

    @property
    def is_whole(self):
        return not (self.left or self.wrong)


def judge(case, played):
    """A file in a code page is refused for that alone, and `fix` may convert it. So only its text counts."""
    damaged = text_of(case.new, case.new_page)
    whole, old = case.whole or damaged, text_of(case.old or b"", case.old_page)
    if played.fixed == case.new:
        readings = [damaged]
    elif is_unicode(played.fixed):
        readings = [text_of(played.fixed)]
    else:
        readings = [text_of(played.fixed, page) for page in (case.old_page, case.new_page)]
    wrong, left, left_of_old = min(_count(case.form, old, whole, damaged, fixed) for fixed in readings)
    if is_unicode(case.new):
        # A BOM that the edit brought may be taken back.
        kept = {case.new} if (case.old or b"").startswith(BOM_UTF8) else {case.new, case.new.removeprefix(BOM_UTF8)}
        is_refused, is_changed = bool(played.errors), played.fixed not in kept
    else:
        is_refused, is_changed = bool(played.errors & DAMAGE_RULES), damaged not in readings
    return Judgement(is_refused, is_changed, left, left_of_old, wrong, not played.errors_after, played.status)


def _count(form, *texts):
    old, whole, damaged, fixed = _cells(form, *texts)
    wrong = left = left_of_old = 0
    old_texts = {line for text in old.values() for line in text.split("\n")}
    for place in whole.keys() | fixed.keys():
        meant, was, got = (cells.get(place, "") for cells in (whole, damaged, fixed))
        if got == meant:
            continue
        if got != was and _is_wrong(meant, was, got, old_texts):
            wrong += 1
        else:
            left += 1
            left_of_old += not old_texts.isdisjoint(set(meant.split("\n")) - set(got.split("\n")))
    return wrong, left, left_of_old


def _is_wrong(meant, was, got, old_texts):
    """A cell that is partly restored has only characters of the right text and of the damaged one."""
    return was == meant or got in old_texts or bool(Counter(got) - Counter(meant) - Counter(was))


def _cells(form, *texts):
    """Damage can break a file's syntax, and even join its lines."""
    if form:
        old, whole, damaged, fixed = (cells_of(form, text) for text in texts)
        if fixed == whole:
            return {}, whole, {}, fixed
        if "\0" in texts[3]:
            return old, whole, {}, {}
        if "\0" in texts[2]:
            damaged = old  # To go back to the old revision is all that can be done.
        if None not in (damaged, fixed):
            return old or {}, whole, damaged, fixed
        if damaged is not None:
            return old or {}, whole, damaged, dict.fromkeys(whole, "\0")  # `fix` broke the syntax.
    lines = [dict(enumerate(text.split("\n"))) for text in texts]
    return lines if len(lines[1]) == len(lines[2]) == len(lines[3]) else [{0: text} for text in texts]


def failures(case, judgement):
    """What is wrong with the outcome, in the words of the list of known failures."""
    if not case.is_damaged:
        found = {"refused": judgement.is_refused, "changed": judgement.is_changed}
    else:
        left = judgement.left_of_old if case.loses_new_text else judgement.left
        found = {
            "missed": not judgement.is_refused,
            "left": left and not case.is_undecidable,
            "wrong": judgement.wrong,
            "then-accepted": judgement.is_refused and judgement.is_accepted_after and not judgement.is_whole,
        }
    return [word for word, applies in found.items() if applies]
