"""A file has no UTF-8 BOM, on a path whose policy asks for one.

### Files
Off unless the policy turns it on. Then: text files, and source, config and localisation files stored
as `binary`, ASCII ones too. Empty files and UTF-16 pass, and so does type `utf8`, which gets its BOM
at sync. Turning it on turns `unwanted-bom` off.

### Why it matters
With a BOM, MSVC and Windows editors read the file as UTF-8 on every machine. Without one they use the
machine's code page, and the first non-ASCII character that someone types is saved in that.

### Example
A studio that builds in Tokyo and Montreal wants a BOM on all its C++:

    - language: c++
      rules: {missing-bom: error, non-ascii: off}

### How to fix it
Save the file as "UTF-8 with signature", or run `p4enc fix`.
"""

from p4enc.reading.block import Block
from p4enc.rules import wording
from p4enc.rules.rule import Advice, Rule, file_check


def _describe(text: Block) -> Advice:
    command = wording.fix_command(text, None if text.data.isascii() or text.codec == "utf-8" else "utf-8-bom")
    return Advice(
        "this file has no UTF-8 BOM, so each Windows machine will read it in its own code page",
        f"save it as UTF-8 with a BOM: {command}",
    )


RULE = Rule(
    "missing-bom",
    __doc__,
    lambda traits: traits.holds_text and traits.type.base not in ("utf8", "utf16"),
    (file_check(lambda text: text.data and not text.form.has_bom and not text.form.wide, _describe),),
    objects_to_plain_ascii=lambda _: True,
)
