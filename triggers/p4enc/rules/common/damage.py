"""What the two rules about destroyed text share."""

from typing import TYPE_CHECKING

from p4enc.reading.traits import FileTraits
from p4enc.text.encodings import label

if TYPE_CHECKING:
    from p4enc.text.damage.accident import Accident


def applies(traits: FileTraits) -> bool:
    return traits.may_hold_text


def name_accident(accident: "Accident", actual_label: str | None = None) -> str:
    actual, read_as, saved_as = accident
    if read_as != actual:
        return f"It was read as {label(read_as)}, but it was {actual_label or label(actual)}."
    if saved_as == "utf-8":
        return f"It was {actual_label or label(actual)}, and a tool replaced these characters."
    page = "a code page that" if saved_as == "ascii" else f"{label(saved_as)}, which"
    return f"It was {actual_label or label(actual)}, and was saved in {page} lacks these characters."
