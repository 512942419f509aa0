"""A file is UTF-16 or UTF-32, but its Perforce type is for 8-bit text.

### Files
Those of type `text`, `utf8` or `unicode`. The first 64 KiB decide, with or without a BOM.
No other rule reports on such a file.

### Why it matters
Perforce translates the line ends of these types one byte at a time. A Windows sync turns
`0D 00 0A 00` into `0D 00 0D 0A 00`, which shifts every later character by a byte.

### Example
An editor saves `Game.ini` as UTF-16 when someone types a name in kanji. `p4 edit` keeps the
old type, `text`, and everyone who syncs gets rubbish from the second line on.

### How to fix it
Run `p4 reopen -t utf16 FILE`; the file needs a BOM, which `p4enc fix` adds. Or convert the
file with `p4enc fix --to utf-8`. Perforce has no type for UTF-32: convert it, or use `binary+l`.
"""

from p4enc.reading.block import Block
from p4enc.rules import wording
from p4enc.rules.rule import WHOLE_MEANING, Advice, Rule, file_check
from p4enc.text.encodings import label


def _describe(text: Block) -> Advice:
    wide = text.form.wide or ""
    form = label(wide) + ("" if text.form.has_bom else " without a BOM")
    if "32" in wide:
        fix = f"convert it ({wording.fix_command(text, 'utf-16')}), or run: {wording.retype(text, 'binary', 'l')}"
    elif text.form.has_bom:
        fix = wording.retype(text, "utf16")
    else:
        fix = f"add a BOM ({wording.fix_command(text)}), then run: {wording.retype(text, 'utf16')}"
    return Advice(
        f"this file is {form}, but its type is {text.traits.type.base}; "
        "line-end translation will corrupt it when it is synced on Windows",
        fix,
    )


RULE = Rule(
    "wrong-type",
    __doc__,
    lambda traits: traits.type.base in ("text", "utf8", "unicode"),
    (file_check(lambda text: text.form.wide, _describe, WHOLE_MEANING),),
)
