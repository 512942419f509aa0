"""One edit of one file, and the text that its author meant."""

import codecs
import json
from contextlib import suppress
from typing import NamedTuple


class Case(NamedTuple):
    name: str
    file: str
    old: bytes | None  # As the workspace had it. None for a new file.
    new: bytes
    whole: str | None = None  # What `new` would say without the accident. None for a sound edit.
    form: str | None = None  # One of FORMS. Other files are judged line by line.
    old_page: str | None = None  # The codec of `old`, unless that is Unicode.
    new_page: str | None = None
    loses_new_text: bool = False  # Some of what was lost is in no revision.
    is_undecidable: bool = False  # Nothing proves which text was lost, so it may be left.
    older: bytes | None = None  # The revision before `old`.

    @property
    def is_damaged(self):
        return self.whole is not None


def is_utf16(content):
    return content.startswith(codecs.BOM_UTF16_LE)


def is_unicode(content):
    return is_utf16(content) or content.decode("utf-8", "replace").encode() == content


def encoded(text, encoding):
    if encoding == "utf-16":
        return codecs.BOM_UTF16_LE + text.encode("utf-16-le", "surrogatepass")
    return text.encode(encoding, "surrogateescape")


def text_of(content, page=None):
    """Without its BOM, and with LF."""
    codec = "utf-16" if is_utf16(content) else page or "utf-8-sig"
    return content.decode(codec, "replace").replace("\r\n", "\n")


def to_line(case):
    """JSON, with each revision as a codec and the text that it makes those bytes of."""
    fields = {name: value for name, value in case._asdict().items() if value}
    for name, page in (("older", None), ("old", case.old_page), ("new", case.new_page)):
        if name in fields:
            fields[name] = _spelt(fields[name], page)
    if case.old and case.whole == text_of(case.old, case.old_page):
        fields["whole"] = True
    return json.dumps(fields, ensure_ascii=False)


def _spelt(content, page):
    for codec in ("utf-16" if is_utf16(content) else "utf-8-sig", "utf-8", page or "latin-1"):
        with suppress(UnicodeError):
            if encoded(content.decode(codec), codec) == content:
                return [codec, content.decode(codec)]
    return ["latin-1", content.decode("latin-1")]


def from_line(line):
    fields = {"old": None} | json.loads(line)
    for name in ("older", "old", "new"):
        if fields.get(name):
            codec, text = fields[name]
            fields[name] = encoded(text, codec)
    if fields.get("whole") is True:
        fields["whole"] = text_of(fields["old"], fields.get("old_page"))
    return Case(**fields)
