"""Works out what an earlier revision was written in, since nothing records that."""

from functools import cached_property

from p4enc.text.damage.accident import DOUBLE_BYTE, REPLACEMENT_BYTES, read
from p4enc.text.encodings import is_valid
from p4enc.text.writing import CLEAR_LEAD, CODE_PAGES, surprise

_SAMPLE_LINES, _SAMPLE_BYTES_A_LINE = 24, 90
_SURE_LEAD = 8
# What it counts for, in bits, that an encoding is the one that the policy or a BOM names, or that of the other lines.
NAMED, NEIGHBOURS = 30, 12
_UTF8 = 6  # Code pages are seldom valid UTF-8 by chance.


class OldEncoding:
    """The likeliest encoding of some lines, and how far it leads the others."""

    def __init__(self, lines: list[bytes], favoured: dict[str, int]) -> None:
        self._sample = b"\n".join(map(_beginning, spread(lines, _SAMPLE_LINES)))
        # What is said of a whole file does not hold for lines that it cannot read.
        self._favoured = {codec: bits for codec, bits in favoured.items() if _reads_most(self._sample, codec)}
        self._bits: dict[str, float] = {}

    def bits(self, codec: str) -> float:
        if codec not in self._bits:
            bits = surprise(read(self._sample, codec)) + CODE_PAGES.get(codec, 0)
            self._bits[codec] = bits - _UTF8 * (codec == "utf-8") - self._favoured.get(codec, 0)
        return self._bits[codec]

    @cached_property
    def ranking(self) -> list[str]:
        return sorted(dict.fromkeys(["utf-8", *self._favoured, *CODE_PAGES]), key=self.bits)

    @property
    def likeliest(self) -> str:
        return self.ranking[0]

    def rules_out(self, codec: str) -> bool:
        """A long sample adds up the measure's small errors too, so the lead has to grow with it."""
        lead = self.bits(codec) - self.bits(self.likeliest)
        return lead >= CLEAR_LEAD and lead >= 0.7 * sum(byte > 127 for byte in self._sample)

    def sure_reading(self, line: bytes) -> str | None:
        """The text of one of the lines, unless another reading of it comes close."""
        close = [codec for codec in self.ranking if self.bits(codec) - self.bits(self.likeliest) < _SURE_LEAD]
        if len({read(line, codec) for codec in close}) > 1:
            return None
        # A file that several teams worked on can have lines in another code page.
        alone = OldEncoding([line], {self.likeliest: 0})
        best, second = sorted({self.likeliest, "utf-8", *DOUBLE_BYTE}, key=alone.bits)[:2]
        if alone.bits(self.likeliest) - alone.bits(best) < _SURE_LEAD:
            return read(line, self.likeliest)
        return read(line, best) if alone.bits(second) - alone.bits(best) >= 2 * CLEAR_LEAD else None


def _reads_most(sample: bytes, codec: str) -> bool:
    lines = sample.split(b"\n")
    return sum(is_valid(line, codec) for line in lines) * 2 >= len(lines)


def spread(lines: list[bytes], most: int) -> list[bytes]:
    return lines[:: -(-len(lines) // most)] if lines else []


def _beginning(line: bytes) -> bytes:
    """From just before the first byte beyond ASCII, and if possible cut between characters."""
    # Earlier damage would count against UTF-8, which it is in.
    line = line[: 1 << 16].replace(REPLACEMENT_BYTES * 2, b"??")
    first = len(line) - len(line.lstrip(bytes(range(128))))
    line = line[max(first - 2, 0) :][: 4 * _SAMPLE_BYTES_A_LINE]
    return line[: next((end for end in range(_SAMPLE_BYTES_A_LINE, len(line)) if line[end] < 0x30), len(line))]
