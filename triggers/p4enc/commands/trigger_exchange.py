"""What p4d gives the trigger, and how it wants its answer. It imports nothing of p4enc, which may be what is broken."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

REQUEST_FLAG = "--request"  # What follows it is the submitter's own text.


class Exchange:
    def __init__(self, words: Sequence[str]) -> None:
        flags = list(takewhile(lambda word: word != REQUEST_FLAG, words))
        # One word, however p4d split it: argparse would fail on a "--" in it, or on half of a flag.
        self.arguments = [*flags, f"{REQUEST_FLAG}={' '.join(words[len(flags) + 1 :])}"]
        self._words = [part for word in flags for part in (word.split("=", 1) if word.startswith("--") else [word])]
        # With triggers.io=1 p4d may expand nothing on the line. With 0 no variables arrive, whatever the flags say.
        may_have_variables = self._is_on("io") or not {"%change%", "%changelist%"}.isdisjoint(self._words)
        self.variables = _read_variables() if may_have_variables else {}

    def expanded(self, word: str) -> str:
        return self.variables.get(word.strip("%"), word) if word.startswith("%") else word

    def answer(self, reply: str, status: int, encoding: str = "ascii") -> int:
        """The exit status. The reply is printable text and line feeds."""
        if self.variables:
            message = reply.rstrip("\n").replace("%", "%25").replace("\n", "%0A")
            reply = f"action:{'fail' if status else 'pass'}\n" + (f"message:{message}\n" if message else "")
            status = 0
        with suppress(OSError):  # The verdict stands, even if nobody hears why.
            # As bytes, or Windows would end each line of the dictionary with CR LF.
            sys.stdout.buffer.write(reply.encode(encoding, "backslashreplace"))
            sys.stdout.buffer.flush()
        return status

    def answer_failure(self, reason: str) -> int:
        """For a failure before any verdict, when even the flags may not have parsed."""
        on_error = [value for flag, value in zip(self._words, self._words[1:], strict=False) if flag == "--on-error"]
        if self._is_on("warn-only"):
            outcome, status = "which goes through because of --warn-only", 0
        elif on_error[-1:] == ["allow"]:
            outcome, status = "which goes through because of --on-error allow", 0
        else:
            outcome, status = "so it is refused", 2
        shown = "".join(character if character.isprintable() else " " for character in reason[:1500])
        reply = f"p4enc could not check this change, {outcome}: {shown}\nPlease tell your Perforce administrator.\n"
        return self.answer(reply, status)

    def _is_on(self, switch: str) -> bool:
        spellings = [word for word in self._words if word in (f"--{switch}", f"--no-{switch}")]
        return spellings[-1:] == [f"--{switch}"]


def _read_variables() -> dict[str, str]:
    try:
        text = "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8", "surrogateescape")
    except (OSError, AttributeError):
        return {}  # There is no standard input.
    return {key: value.rstrip("\r") for key, _, value in (line.partition(":") for line in text.split("\n")) if key}
