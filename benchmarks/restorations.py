"""Judges what `fix` made of a damaging edit, by the order of the lines and their ASCII. It uses none of p4enc."""

from collections import defaultdict
from difflib import SequenceMatcher
from itertools import pairwise, product

from git_edits import WORD, changed_lines, is_utf8, lines_of

CODE_PAGES = ("cp1252", "latin-1", "cp1250", "cp1251", "mac_roman", "cp932", "gbk", "cp949", "cp950")


def judge(edit, codecs, repaired):
    """Yields a verdict and the line, for each line that the edit damaged or `fix` changed. `codecs` read the old text.

    restored   it has the text of the old line that stood in its place
    left       it is as the edit left it, where an old line went. So a sound rewording can count as left.
    undone     it has its own or that old line's text, with the mojibake undone
    misplaced  it has the text of some other old line
    rewritten  it has any other text
    """
    old, new = lines_of(edit.old), lines_of(edit.new)
    gone, fresh = map(set, changed_lines(edit))
    readings = [{_words(line, codec) for codec in (*codecs, "latin-1")} for line in old]
    all_readings = set().union(*readings)
    for damaged, line, sources in zip(new, lines_of(repaired), _sources(old, new), strict=True):
        texts = {_words(line, "utf-8"), _words(line, "latin-1")}
        is_old_text = not line.isascii() and not texts.isdisjoint(all_readings)
        if damaged not in fresh or _is_same_text(damaged, line, codecs):
            is_converted = any(_words(line, codec) in all_readings for codec in CODE_PAGES if not is_utf8(line))
            if (
                damaged in fresh
                and not is_old_text
                and not is_converted
                and _may_be_lost(damaged, [old[i] for i in sources], gone)
            ):
                yield "left", line
        elif any(_is_restored_from(old[i], readings[i], damaged, line) for i in sources):
            yield "restored", line
        elif any(_is_mojibake_of(garbled, line) for garbled in [damaged, *(old[i] for i in sources[:50])]):
            yield "undone", line
        else:
            yield "misplaced" if is_old_text else "rewritten", line


def _is_restored_from(source, readings, damaged, line):
    """The author may have copied or deleted some of its words."""
    texts = [set(_words(line, codec)) for codec in ("utf-8", "latin-1")]
    has_its_words = any(text and text <= set(reading) for text, reading in product(texts, readings))
    return has_its_words and _ascii_of(line) in map(_ascii_of, (damaged, source))


def _sources(old, new):
    """For each new line, the indexes of the old lines that it can have been."""
    old, new = list(map(_ascii_of, old)), list(map(_ascii_of, new))
    old_places, new_places = _places(old, range(len(old))), _places(new, range(len(new)))
    once = {key for key, places in old_places.items() if len(places) == len(new_places[key]) == 1}
    old_keys, new_keys = [key for key in old if key in once], [key for key in new if key in once]
    blocks = SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_matching_blocks()
    in_order = [key for start, _, size in blocks for key in old_keys[start : start + size]]
    anchors = [(-1, -1), *((old_places[key][0], new_places[key][0]) for key in in_order), (len(old), len(new))]
    sources = {j: [i] for i, j in anchors}
    for (i, j), (next_i, next_j) in pairwise(anchors):
        before, after = _places(old, range(i + 1, next_i)), _places(new, range(j + 1, next_j))
        edited = [index for key, places in before.items() if len(places) > len(after.get(key, ())) for index in places]
        for key, places in after.items():
            for rank, index in enumerate(places):
                if len(before[key]) == len(places):
                    sources[index] = [before[key][rank]]
                else:  # Some were added, deleted, moved or edited.
                    sources[index] = before[key] + edited + old_places[key] * (len(old_places[key]) == 1)
    return [sources[index] for index in range(len(new))]


def _places(keys, indexes):
    places = defaultdict(list)
    for index in indexes:
        places[keys[index]].append(index)
    return places


def _ascii_of(line):
    """Without spaces, or the words that an accident can change."""
    kept = WORD.sub(lambda word: word[0] * (word[0].isascii() and "?" not in word[0]), line.decode("latin-1"))
    return "".join(kept.split())


def _words(line, codec):
    return tuple(word for word in WORD.findall(line.decode(codec, "replace")) if not word.isascii())


def _is_same_text(damaged, line, codecs):
    """`fix` may save the whole file in its old encoding."""
    return line == damaged or any(line.decode(codec, "replace").encode() == damaged for codec in codecs)


def _may_be_lost(line, sources, gone):
    """It gained marks, or has an old line's mojibake, or an old line's ASCII and other text."""
    sources = [source for source in sources if source in gone and not source.isascii()]
    if not line.isascii() and _ascii_of(line) in map(_ascii_of, sources):
        return True
    return any(_marks(line) > _marks(source) or _is_mojibake_of(line, source) for source in sources[:50])


def _marks(line):
    return line.count(b"?") + line.count("\ufffd".encode())


def _is_mojibake_of(damaged, line):
    def beyond_ascii(text):
        return [character for character in text if character > "\xa0" and character != "\ufffd"]

    text, wanted = line.decode("utf-8", "replace"), beyond_ascii(damaged.decode("utf-8", "replace"))
    if not wanted or beyond_ascii(text) == wanted:
        return False
    for actual, read_as in product(("utf-8", *CODE_PAGES), CODE_PAGES):
        misread = text.encode(actual, "ignore")
        for _ in range(3):
            misread = "".join(_read(misread, read_as)).encode()
            if beyond_ascii(misread.decode()) == wanted:
                return True
    return False


def _read(data, codec):
    if codec == "cp1252":  # Windows reads the five bytes that it lacks as controls.
        return [bytes([byte]).decode(codec, "ignore") or chr(byte) for byte in data]
    return data.decode(codec, "ignore")
