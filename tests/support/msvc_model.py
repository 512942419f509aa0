"""MSVC's reading of a source file, one byte at a time. It shares no code with the product.

A lead byte hides the next byte from the lexer, whatever that byte is.
"""

LEADS = {
    932: {*range(0x81, 0xA0), *range(0xE0, 0xFD)},
    936: set(range(0x81, 0xFF)),
    949: set(range(0x81, 0xFF)),
    950: set(range(0x81, 0xFF)),
}
HIDDEN = 0x100  # Added to a hidden byte, so that it equals no ASCII character.
BROKEN = "does not compile"


def hidden_offsets(data, page):
    hidden, offset = [], 0
    while offset < len(data) - 1:
        if data[offset] in LEADS[page]:
            hidden.append(offset + 1)
            offset += 1
        offset += 1
    return hidden


def program(data, hidden=()):
    """What is compiled when the bytes at these offsets are hidden."""
    hidden = set(hidden)
    text = "".join(chr(byte + HIDDEN * (offset in hidden)) for offset, byte in enumerate(data))
    lines = _Lexer(text.replace("\r\n", "\n") + "\n").lines()
    return BROKEN if lines is None else _preprocess(lines)


def _preprocess(lines):
    output, conditions = [], []
    for line in lines:
        words = "".join(item if isinstance(item, str) else "?" for item in line).split()
        if words[:1] == ["#if"]:
            conditions.append(words[1:] != ["0"])
            output += [] if words[1:] == ["0"] else [BROKEN]
        elif words[:1] in (["#else"], ["#endif"]):
            if not conditions:
                return BROKEN
            conditions[-1:] = [not conditions[-1]] if words[0] == "#else" else []
        elif all(conditions) and words[:2] == ["#pragma", "region"]:
            output += [BROKEN] if line.count("#") > 1 or BROKEN in line else []
        elif all(conditions):
            output += [item for item in line if item not in (" ", "\t")]
            output += ["end of directive"] if words and words[0].startswith("#") else []
    return BROKEN if conditions or BROKEN in output else output


class _Lexer:
    def __init__(self, text):
        self._text, self._at = text, 0

    def _peek(self):
        while self._text.startswith("\\\n", self._at):
            self._at += 2
        return self._text[self._at : self._at + 1]

    def _take(self):
        character = self._peek()
        self._at += 1
        return character

    def lines(self):
        lines, word = [[]], ""
        while character := self._take():
            item = character
            if character == "/" and self._peek() == "/":
                while self._peek() not in ("\n", ""):
                    self._take()
                item = " "
            elif character == "/" and self._peek() == "*":
                self._take()
                while (inside := self._take()) != "*" or self._peek() != "/":
                    if not inside:
                        return None
                self._take()
                item = " "
            elif character == '"' and word in ("R", "LR", "uR", "UR", "u8R"):
                if (item := self._raw_string()) is None:
                    return None
            elif character == '"' or (character == "'" and not word[:1].isdigit()):
                item = self._literal(character)
            is_word = isinstance(item, str) and len(item) == 1 and (item.isalnum() or item in "_'")
            word = word + item if is_word else ""
            if item == "\n":
                lines.append([])
            else:
                lines[-1].append(item)
        return lines

    def _raw_string(self):
        opener_end = self._text.index("(", self._at)
        closer = ")" + self._text[self._at : opener_end] + '"'
        end = self._text.find(closer, opener_end)
        if end < 0:
            return None
        self._at = end + len(closer)
        return ("raw", _value(self._text[opener_end + 1 : end]).replace("\r\n", "\n"))

    def _literal(self, quote):
        value = ""
        while self._peek() not in (quote, "\n", ""):
            character = self._take()
            value += "escape " + _value(self._take()) if character == "\\" else _value(character)
        return (quote, value) if self._peek() == quote and self._take() else BROKEN


def _value(text):
    """A hidden byte keeps its value in a literal, but a hidden % is no longer a format's."""
    return "".join(
        character if ord(character) == HIDDEN + ord("%") else chr(ord(character) % HIDDEN) for character in text
    )
