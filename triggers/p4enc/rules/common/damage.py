"""What the two rules about destroyed text share."""

from typing import TYPE_CHECKING

from p4enc.reading.traits import FileTraits
from p4enc.text.encodings import label

if TYPE_CHECKING:
    from p4enc.text.damage.accident import Accident


def applies(traits: FileTraits) -> bool:
    return traits.may_hold_text


def name_accident(accident: "Accident", actual_label: str | None = None, script: str | None = None) -> str:
    """`script` names the text that was lost, if it was saved in a code page that lacks it."""
    actual, read_as, saved_as = accident
    if read_as != actual:
        return f"It was read as {label(read_as)}, but it was {actual_label or label(actual)}."
    if saved_as == "utf-8":
        return f"It was {actual_label or label(actual)}, and a tool replaced these characters."
    page = "a code page that" if saved_as == "ascii" else f"{label(saved_as)}, which"
    lack = f"has no {script}" if script else "lacks these characters"
    return f"It was {actual_label or label(actual)}, and was saved in {page} {lack}."
