"""Makes seeded edits of tables of translations: one accident, one rewriting and one change by the author in a save."""

import random
import re
from typing import NamedTuple

from support.edits.accidents import ACCIDENTS, Accident, untouched
from support.edits.case import Case, encoded, text_of
from support.edits.code_pages import DATA, PAGE_OF, recorded
from support.edits.forms import FORMS, cells_of, languages_of

NONE = "none"
EDITS = ("row added", "reworded", "row deleted", "row replaced", "rows swapped", "English changed", "number changed")
# What a sound save does in place of an accident.
SOUND_SAVES = (NONE, "converted to UTF-8", "converted to own page", "translated", "retranslated", "name hidden")
REARRANGING = {"rows sorted", "rows swapped", "row replaced"}
LEAVE_MARKS = ("saved as 1252", "saved as 1251", "saved as 932", "saved as ASCII", "read as UTF-8")


class Recipe(NamedTuple):
    accident: str  # One of ACCIDENTS or SOUND_SAVES.
    form: str
    rewriting: str
    edit: str
    languages: tuple


def own_phrases():
    """{language: {English: translation}}"""
    (_, *english), *rows = (line.split("|") for line in (DATA / "phrases.txt").read_text("utf-8").splitlines())
    return {language: dict(zip(english, texts, strict=True)) for language, *texts in rows}


class Tables:
    """`catalogues` is a list of what `own_phrases` gives. `page` gives a code page by its number."""

    def __init__(self, catalogues, page=recorded, rows=(4, 10)):
        self._catalogues, self._page, self._rows = catalogues, page, rows

    def damaged(self, seed):
        return self._draw(f"damaged {seed}", list(ACCIDENTS))

    def sound(self, seed):
        return self._draw(f"sound {seed}", SOUND_SAVES)

    def rearranged(self, seed):
        """Rows change places, in a save that leaves little but the length of each text."""
        return self._draw(f"rearranged {seed}", LEAVE_MARKS, lambda recipe: not REARRANGING.isdisjoint(recipe))

    def _draw(self, name, saves, is_wanted=bool):
        """A case and its recipe. It draws again until the parts fit together, and an accident has lost something."""
        chance = random.Random(name)
        save = chance.choice(saves)
        while True:
            form = chance.choice(list(FORMS))
            rewritings = [NONE, "rows sorted", *FORMS[form].rewritings]
            rewritings += ["column added", "column moved"] if FORMS[form].has_columns else []
            catalogue = chance.choice(self._catalogues)
            count = 1 if form == "po" or chance.random() < 0.6 else chance.randint(2, 6)
            languages = tuple(chance.sample(sorted(catalogue), min(count, len(catalogue))))
            edit = chance.choice(EDITS) if chance.random() < 0.5 else NONE
            recipe = Recipe(save, form, chance.choice(rewritings), edit, languages)
            if is_wanted(recipe) and (case := self._make(name, recipe, catalogue, chance)):
                return case, recipe

    def _make(self, name, recipe, catalogue, chance):
        form, own = FORMS[recipe.form], PAGE_OF[recipe.languages[0]]
        accident = ACCIDENTS.get(recipe.accident, Accident(untouched))
        is_conversion = recipe.accident.startswith("converted")
        if is_conversion and not form.may_be_legacy:
            return None
        rows = self._rows_from(catalogue, recipe, own if accident.starts_in_own_page or is_conversion else None, chance)
        if not rows:
            return None
        spare = rows.popitem()
        old_table, meant = _sound_save(recipe.accident, rows, _edited(recipe.edit, rows, spare, chance), chance)
        before, after = form.rewritings.get(recipe.rewriting, ({}, {}))
        line_end, encoding = chance.choice(("\n", "\r\n")), chance.choice(form.encodings)
        old_text = form.write(old_table, **before)

        def written(table):
            return form.write(_rearranged(recipe.rewriting, table), **after)

        def spoil(text):
            return accident.damage(text, self._page, own)

        def saved(table):
            """An editor damages the file's text. A tool that parses it damages each cell, and writes valid syntax."""
            if recipe.rewriting == NONE and not old_text.isascii():
                return spoil(written(table).replace("\n", line_end))
            if recipe.accident == "read and saved as 932":  # Its bad bytes cannot be written as text.
                table = _mapped(table, lambda text: text_of(encoded(spoil(text), "utf-8")))
            else:
                table = _mapped(table, spoil)
            return written(table).replace("\n", line_end)

        whole, new_text = written(meant), saved(meant)
        if recipe.edit != NONE and new_text == saved(rows):
            return None  # The author's change left no trace, so nothing could tell it from no change.
        starts_legacy = accident.starts_in_own_page and form.may_be_legacy
        old_page = own if starts_legacy or recipe.accident == "converted to UTF-8" else None
        new_page = own if recipe.accident == "converted to own page" else accident.saved_as
        old = self._bytes(old_text.replace("\n", line_end), old_page, encoding)
        new = self._bytes(new_text, new_page, "utf-8" if re.search("[\udc80-\udcff]", new_text) else encoding)
        pages = {"old_page": old_page and f"cp{old_page}", "new_page": new_page and f"cp{new_page}"}
        case = Case(f"{name}: {', '.join(recipe[:4])}", f"Text{form.suffix}", old, new, form=recipe.form, **pages)
        if recipe.accident in SOUND_SAVES:
            return case if new != old else None
        if accident.zeroes_from is not None:
            case = case._replace(new=new[: int(len(new) * accident.zeroes_from) // 2 * 2].ljust(len(new), b"\0"))
        return _with_loss(case, old_text, whole)

    def _rows_from(self, catalogue, recipe, must_fit, chance):
        """One more than the table is to have."""
        first, *others = (catalogue[language] for language in recipe.languages)
        sources = [english for english in first if all(english in other for other in others)]
        wanted = chance.randint(*self._rows) + 1
        start = chance.randrange(max(1, len(sources) - wanted))
        # A catalogue is sorted, so neighbours are alike, as they are in a game's tables.
        sources = sources[start : start + 3 * wanted] if chance.random() < 0.5 else sources
        has_names, has_numbers, table = chance.random() < 0.5, chance.random() < 0.4, {}
        for number, english in enumerate(chance.sample(sources, min(len(sources), 3 * wanted))):
            row = {"en": english} | {language: catalogue[language][english] for language in recipe.languages}
            if len(table) == wanted or (must_fit and not self._fits("".join(row.values()), must_fit)):
                continue
            key = "_".join(["UI", *re.findall("[A-Z]+", english.upper())[:3]])
            if not has_names or key in table:
                key = f"TXT_{chance.randrange(100):02}{number:03}"
            table[key] = row | ({"limit": str(chance.randrange(10, 200))} if has_numbers else {})
        return table if len(table) > self._rows[0] else None

    def _fits(self, text, number):
        return self._page(number).decode(self._page(number).encode(text)) == text

    def _bytes(self, text, number, encoding):
        return self._page(number).encode(text) if number else encoded(text, encoding)


def _with_loss(case, old_text, whole):
    """None if nothing was lost."""
    old, meant = cells_of(case.form, old_text), cells_of(case.form, whole)
    new_text = text_of(case.new, case.new_page)
    damaged = {} if "\0" in new_text else cells_of(case.form, new_text)
    if damaged is None:  # Its syntax is broken.
        lost = [place for place, text in meant.items() if not text.isascii() and text not in new_text]
    else:
        lost = [place for place, text in meant.items() if damaged.get(place) != text]
    loses_new_text = any(old.get(place) != meant[place] for place in lost) or (damaged == {} and old != meant)
    return case._replace(whole=whole, loses_new_text=loses_new_text) if lost else None


def _mapped(table, change):
    return {key: {column: change(text) for column, text in row.items()} for key, row in table.items()}


def _edited(edit, table, spare, chance):
    rows = list(table.items())
    at, other = chance.sample(range(len(rows)), 2)
    key, row = rows[at]
    if edit == "row added":
        rows.insert(at, spare)
    elif edit == "reworded":
        columns = chance.choice([languages_of(table)[:1], ["en", *languages_of(table)]])
        rows[at] = key, row | {column: spare[1][column] for column in columns}
    elif edit == "row deleted":
        del rows[at]
    elif edit == "row replaced":
        rows[at] = spare
    elif edit == "rows swapped":
        rows[at], rows[other] = rows[other], rows[at]
    elif edit == "English changed":
        rows[at] = key, row | {"en": row["en"] + " now"}
    elif edit == "number changed" and "limit" in row:
        rows[at] = key, row | {"limit": str(int(row["limit"]) + 5)}
    return dict(rows)


def _sound_save(save, old, new, chance):
    """The two tables, with the change that is named."""
    languages, keys = languages_of(old), [key for key in old if key in new]
    some = chance.sample(keys, chance.randint(1, len(keys)))
    if save == "translated":
        has_english = chance.random() < 0.5
        old = old | {key: old[key] | dict.fromkeys(languages, old[key]["en"] if has_english else "") for key in some}
    elif save == "retranslated":
        others = some[1:] + some[:1]
        old = old | {
            key: old[key] | {languages[0]: new[other][languages[0]]} for key, other in zip(some, others, strict=True)
        }
    elif save == "name hidden":
        key = min(keys, key=lambda key: len(new[key]["en"]))
        new = new | {key: new[key] | dict.fromkeys(["en", *languages], "???")}
    return old, new


def _rearranged(rewriting, table):
    if rewriting == "rows sorted":
        return dict(sorted(table.items()))
    if rewriting == "column added":
        return {key: {"status": "done"} | row for key, row in table.items()}
    if rewriting == "column moved":
        return {key: dict(reversed(row.items())) for key, row in table.items()}
    return table
