"""A file has no UTF-8 BOM, on a path whose policy asks for one.

### Files
All text, even ASCII. Empty files and UTF-16 pass, and so do files that a BOM is known to break, such as shell scripts
and GLSL. Turning this rule on turns `unwanted-bom` off.

### Why it matters
Without one, MSVC and Windows editors use the machine's code page.

### Example
A studio that builds in Tokyo and Montreal wants a BOM on all its C++:

    - language: c++
      rules: {missing-bom: error, non-ascii: off}

### How to fix it
Save the file as "UTF-8 with signature", or run `p4enc fix`.
"""

from p4enc.model.repair import UTF8_WITH_BOM
from p4enc.reading.block import Block
from p4enc.rules.common import repairs
from p4enc.rules.common.rule import Description, Rank, Rule, file_check
from p4enc.syntax.kinds import Form, Outcome


def _is_harmed(block: Block) -> bool:
    """Where the readers of data differ, the policy knows which one is meant."""
    outcome = block.reading(Form.UTF8_BOM)
    return outcome is Outcome.FAILS or (outcome is Outcome.VARIES and not block.traits.kind.is_data)


def _fault(block: Block) -> str | None:
    return "no BOM" if block.data and not (block.form.has_bom or block.form.wide or _is_harmed(block)) else None


def _describe(_: Block) -> Description:
    return Description(
        "Each Windows machine will read this file in its own code page. It has no UTF-8 BOM.",
        "save the file as UTF-8 with a BOM",
    )


RULE = Rule(
    "missing-bom",
    __doc__,
    Rank.FILE,
    lambda traits: traits.holds_text and not traits.type.gets_bom,
    (
        file_check(
            _fault,
            _describe,
            lambda _: [repairs.ADD_BOM, repairs.convert(UTF8_WITH_BOM)],
        ),
    ),
)
