"""Counts the judgements of generated tables, and prints them."""

from collections import Counter, defaultdict

# Each figure's heading, and the count that it is a share of.
FIGURES = {
    "refused": ("damaged tables refused", "damaged"),
    "any rule": ("  or refused only for being in a code page", "damaged"),
    "whole": ("whole after one fix, where the old revision has all the lost text", "old text"),
    "whole+new": ("whole after one fix, where the author's new text was lost too", "new text"),
    "old back": ("  or with all the old text back, and none wrong", "new text"),
    "accepted": ("refused, then accepted with damage left", "damaged"),
    "exit 0": ("  where fix exited 0", "accepted"),
    "in depot": ("accepted in the end with damage, refused at first or not", "damaged"),
    "wrong": ("tables given wrong text", "damaged"),
    "cells": ("  cells given wrong text", None),
    "false": ("sound tables refused", "sound"),
    "changed": ("sound tables changed by fix", "sound"),
}
DAMAGED_COLUMNS = ("refused", "whole", "whole+new", "old back", "accepted", "in depot", "wrong")
SOUND_COLUMNS = ("false", "changed")


def counts_of(case, played, judgement):
    if not case.is_damaged:
        return Counter({"sound": 1, "false": judgement.is_refused, "changed": judgement.is_changed})
    is_in_depot = judgement.is_accepted_after and not judgement.is_whole
    is_half_repaired = is_in_depot and bool(played.errors)
    counts = {
        "damaged": 1,
        "refused": judgement.is_refused,
        "any rule": bool(played.errors),
        "accepted": is_half_repaired,
        "exit 0": is_half_repaired and judgement.status == 0,
        "in depot": is_in_depot,
        "wrong": judgement.wrong > 0,
        "cells": judgement.wrong,
    }
    if case.loses_new_text:
        is_old_back = not (judgement.left_of_old or judgement.wrong)
        return Counter(counts | {"new text": 1, "whole+new": judgement.is_whole, "old back": is_old_back})
    return Counter(counts | {"old text": 1, "whole": judgement.is_whole})


def show(results):
    """`results` has a recipe and its counts for each table."""
    for part in ("accident", "form", "rewriting", "edit"):
        groups = defaultdict(Counter)
        for recipe, counts in results:
            groups[getattr(recipe, part)].update(counts)
        columns = DAMAGED_COLUMNS + SOUND_COLUMNS
        print(f"\n{'by ' + part:30}" + "".join(f"{column:>11}" for column in columns))
        for name, counts in sorted(groups.items(), key=lambda group: (not group[1]["damaged"], group[0])):
            print(f"{name:30}" + "".join(f"{_fraction(counts, column):>11}" for column in columns))
    totals = sum((counts for _, counts in results), Counter())
    print(f"\n{len(results)} tables in {len({each for recipe, _ in results for each in recipe.languages})} languages")
    for name, (heading, whole) in FIGURES.items():
        share = f"{totals[name] / totals[whole]:.1%}" if totals[whole] else ""
        print(f"{name:10}{heading:68}{_fraction(totals, name):>11}{share:>8}")


def _fraction(counts, name):
    whole = FIGURES[name][1]
    if whole is None:
        return str(counts[name])
    return f"{counts[name]:d}/{counts[whole]}" if counts[whole] else "-"
