"""Loads a policy from a file, the depot or a preset: every key, and the values that it takes."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from p4enc.model.errors import PolicyError
from p4enc.model.file import path_bytes
from p4enc.model.limits import MAX_PATTERNS, MAX_POLICY_BYTES
from p4enc.model.settings import ERROR, OFF, WARNING
from p4enc.policy.document import MOST_QUOTED, PolicyNode, parse_document
from p4enc.policy.model import RULE_PREFIX, Assignment, Bypass, Entry, PathMatch, Policy
from p4enc.policy.patterns import Pattern, problem_with
from p4enc.reading.traits import Font
from p4enc.rules import RULE_NAMES
from p4enc.syntax.kinds import CPP, KINDS, LANGUAGES, LOCALISATION, Kind, kind_in_language, kind_named_by
from p4enc.targets.cpp.code_pages import KNOWN_PAGES
from p4enc.text.encodings import codec_named

PRESETS = ("default", "cjk-source", "utf8", "ue3", "ue5", "sci11", "none")

_TOP_KEYS = ("extends", "contact", "paths", "languages", "kinds", "bypass", "exempt-users")
_SYNONYMS = {"false": OFF, "no": OFF, "warn": WARNING, "c": CPP, "cpp": CPP, "localization": LOCALISATION}
_BOOLEANS = {"true": True, "false": False, "yes": True, "no": False, "on": True, "off": False}
_CASE_MAPS = ("cp437", "cp1252", "iso8859-1")
_SUGGESTED_ENCODINGS = (
    "utf-8 utf-16 ascii shift-jis cp932 euc-jp gbk cp936 gb18030 cp949 euc-kr big5 cp950 cp1251 cp1252 latin-1"
)
_OPPOSITE_RULES = {"missing-bom": "unwanted-bom", "unwanted-bom": "missing-bom"}
_MOST_GLYPHS = 32_768  # An SCI font's offsets have 16 bits, and each glyph takes two bytes for its own.

ReadFile = Callable[[str], bytes]


def is_depot_path(location: str) -> bool:
    return location.startswith("//")


def load_policy(location: str | None, read_depot_file: ReadFile) -> Policy:
    def read_file(location: str) -> bytes:
        return read_depot_file(location) if is_depot_path(location) else read_local_file(location)

    if location is None:
        return Policy(None, preset_entries("default"), read_file)
    policy = parse_policy(read_file(location), location, read_file)
    if is_depot_path(location):
        # Parsing is its check, so that no rule can stand in the way of its repair.
        return policy.skipping([PathMatch(path_bytes(location), False, "it is the policy file")])
    return policy


def read_local_file(location: str) -> bytes:
    try:
        with open(location, "rb") as file:
            return file.read(MAX_POLICY_BYTES + 1)
    except (OSError, ValueError) as error:
        raise PolicyError(f"cannot read {location}: {getattr(error, 'strerror', error)}") from error


def load_font(policy: Policy, font: int | str) -> Font:
    if isinstance(font, int):
        return Font(range(font))
    from p4enc.targets.sci import DamagedFont, read_font  # It would cost every submit 0.3 ms.

    try:
        return read_font(policy.read_file(font))
    except DamagedFont as error:
        raise PolicyError(f"the font {font} is damaged: {error}") from error


def load_fonts(policy: Policy) -> list[Font]:
    return [load_font(policy, font) for font in policy.font_files]


def parse_policy(data: bytes, location: str, read_file: ReadFile) -> Policy:
    root = parse_document(data, location)
    fields = root.fields(_TOP_KEYS) if root else {}
    base = fields["extends"].word(PRESETS, "preset") if "extends" in fields else "default"
    entries = list(preset_entries(base))
    patterns, extensions = 0, _extensions(fields)
    for node in fields["paths"].items() if "paths" in fields else ():
        added = _entries(node, location, entries, [kind for _, kind in extensions])
        entries += added
        patterns += sum(len(entry.matches) for entry in added)
        if patterns > MAX_PATTERNS:
            node.fail(f"a policy may have at most {MAX_PATTERNS} patterns")
    return Policy(
        location,
        tuple(entries),
        read_file,
        contact=fields["contact"].text() if "contact" in fields else None,
        bypass=_bypass(fields["bypass"]) if "bypass" in fields else None,
        exempt_users=_names(fields["exempt-users"]) if "exempt-users" in fields else (),
        extensions=extensions,
    )


@cache
def preset_entries(name: str) -> tuple[Entry, ...]:
    if name == "none":
        return ()
    with open(os.path.join(os.path.dirname(__file__), "presets", f"{name}.yaml"), "rb") as file:
        return parse_policy(file.read(), f"preset {name}", lambda _: b"").entries


def _names(node: PolicyNode) -> tuple[str, ...]:
    return tuple(item.text() for item in node.items())


def _bypass(node: PolicyNode) -> Bypass:
    fields = node.fields(("tag", "groups"))
    groups = _names(fields["groups"]) if "groups" in fields else ()
    if not groups:
        node.fail("'bypass' needs 'groups': the Perforce groups whose members may use it")
    return Bypass(fields["tag"].text() if "tag" in fields else "p4enc-bypass", groups)


def _extensions(fields: Mapping[str, PolicyNode]) -> tuple[tuple[bytes, Kind], ...]:
    kinds: dict[bytes, Kind] = {}
    for key, names in (("language", LANGUAGES), ("kind", KINDS)):
        spellings = [*names, *(synonym for synonym, word in _SYNONYMS.items() if word in names)]
        for spelling, node in fields[f"{key}s"].fields(spellings, key).items() if f"{key}s" in fields else ():
            name = _SYNONYMS.get(spelling, spelling)
            for extension, item in _listed_extensions(node):
                kind = KINDS[name] if key == "kind" else kind_in_language(extension, name)
                if kinds.setdefault(extension, kind) != kind:
                    item.fail(f"the extension '{extension.decode()}' is given to two languages or kinds")
    return tuple(kinds.items())


def _listed_extensions(node: PolicyNode) -> Iterator[tuple[bytes, PolicyNode]]:
    for item in node.items():
        for word in re.split(r"[\s,;]+", item.text()):
            extension = word.lower().removeprefix("*").removeprefix(".")
            if not re.fullmatch(r"[\w+-]{1,40}", extension):
                item.fail(
                    f"'{word[:MOST_QUOTED]}' is not an extension: write what follows the last full stop, such as det"
                )
            yield extension.encode(), item


def _entries(node: PolicyNode, location: str, earlier: Sequence[Entry], extended: Sequence[Kind]) -> list[Entry]:
    """One, and those that `extends` or `like` brings in."""
    fields = node.fields(("match", "language", "kind", "extends", "like", "rules", "font", *_SETTINGS))
    if not {"match", "language", "kind"} & fields.keys():
        node.fail("an entry needs 'match', 'language' or 'kind' (a stray - starts a new entry)")
    matches = _matches(fields["match"]) if "match" in fields else _everywhere(node)
    assignments = {
        key: Assignment(_SETTINGS[key](fields[key]), fields[key].place) for key in fields if key in _SETTINGS
    }
    if "font" in fields:
        assignments["font"] = Assignment(_font(fields["font"], location), fields["font"].place)
    if "rules" in fields:
        assignments |= _rules(fields["rules"])
    languages = _words(fields, "language", LANGUAGES)
    entry = Entry(matches, languages, assignments, kinds=_kinds(fields, languages, extended))
    if "like" in fields:
        if "extends" in fields:
            node.fail("an entry takes 'extends' or 'like', not both")
        inner = _moved(earlier, fields["like"], matches)
    elif "extends" in fields:
        inner = list(preset_entries(fields["extends"].word(PRESETS, "preset")))
    else:
        return [entry]
    inner.append(Entry(_everywhere(node), frozenset(), assignments))
    head = entry._replace(assignments={}, starts_afresh=True)
    return [head, *(entry._replace(within=entry.within or distance) for distance, entry in enumerate(inner, 1))]


def _moved(entries: Sequence[Entry], like: PolicyNode, targets: Sequence[PathMatch]) -> list[Entry]:
    """The entries that bear on one folder, rewritten for others."""
    source = like.text().encode().removesuffix(b"...")
    if problem_with(like.text()) or not like.text().endswith("/...") or Pattern(source).wildcards:
        like.fail("'like' takes one folder, such as //depot/Game/main/...")
    folders = [target.pattern.removesuffix(b"...") for target in targets if not target.is_exclusion]
    if not all(folder.endswith(b"/") for folder in folders):
        like.fail("with 'like', each pattern of 'match' is a folder, such as //depot/Game/rel*/...")
    moved: dict[int, Entry] = {}
    positions: dict[int, int] = {}
    for index, entry in enumerate(entries):
        matches = tuple(
            PathMatch(folder + rest, match.is_exclusion, f"'like' at {like.place}")
            for match in entry.matches
            for rest in Pattern(match.pattern).within(source)
            for folder in folders
        )
        if matches and (not entry.within or index - entry.within in moved):
            positions[index] = len(moved)
            moved[index] = entry._replace(matches=matches, within=len(moved) - positions[index - entry.within])
    return list(moved.values())


def _words(fields: Mapping[str, PolicyNode], key: str, valid: Collection[str]) -> frozenset[str]:
    if key in fields and not fields[key].items():
        fields[key].fail(f"'{key}' has no value")
    return frozenset(_word(item, valid) for item in fields[key].items()) if key in fields else frozenset()


def _kinds(fields: Mapping[str, PolicyNode], languages: frozenset[str], extended: Sequence[Kind]) -> frozenset[str]:
    """`extended` has those that the policy gives extensions to."""
    for item in fields["kind"].items() if "kind" in fields else ():
        word = item.text().lower().lstrip("*.")
        if word in LANGUAGES and word not in KINDS:
            item.fail(f"'{word}' is a language: write language: {word}")
        if word not in KINDS and word not in _SYNONYMS and (name := kind_named_by(b"/." + word.encode()).name):
            item.fail(f"'{word}' is an extension. Its kind is '{name}'")
        name = _word(item, KINDS)
        rows = [row for row in (KINDS[name], *extended) if row.name == name]
        if len(rows) == 1 and not (rows[0].extensions or rows[0].names):
            item.fail(f"'{name}' is known by its content, and entries go by name: use 'match'")
        if languages and not any(row.language in languages for row in rows):
            item.fail(f"no file is of the kind '{name}' and of this language. To name both, write two entries")
    return _words(fields, "kind", KINDS)


def _everywhere(node: PolicyNode) -> tuple[PathMatch, ...]:
    return (PathMatch(b"//...", False, node.place),)


def _matches(node: PolicyNode) -> tuple[PathMatch, ...]:
    matches = []
    for item in node.items():
        text = item.text()
        pattern = text.removeprefix("-").strip()
        if problem := problem_with(pattern):
            item.fail(f"pattern '{text[:MOST_QUOTED]}': {problem}")
        matches.append(PathMatch(pattern.encode(), text.startswith("-"), item.place))
    if all(match.is_exclusion for match in matches):
        node.fail("'match' needs a pattern that is not an exclusion; to leave files unchecked, use skip: true")
    return tuple(matches)


def _rules(node: PolicyNode) -> dict[str, Assignment]:
    severities = {
        name: Assignment(_word(value, (ERROR, WARNING, OFF)), value.place)
        for name, value in node.fields(RULE_NAMES, "rule").items()
    }
    for name, opposite in _OPPOSITE_RULES.items():
        if name in severities and severities[name].value != OFF:
            switched_off = Assignment(OFF, severities[name].place)
            if severities.setdefault(opposite, switched_off).value != OFF:
                node.fail(f"'{name}' and '{opposite}' are both on, so no file could pass")
    return {RULE_PREFIX + name: assignment for name, assignment in severities.items()}


def _word(node: PolicyNode, valid: Collection[str]) -> str:
    synonym = _SYNONYMS.get(node.text().lower())
    return synonym if synonym is not None and synonym in valid else node.word(valid)


def _boolean(node: PolicyNode) -> bool:
    return _BOOLEANS[node.word(_BOOLEANS)]


def _encoding(node: PolicyNode) -> str:
    return codec_named(node.text()) or node.fail_unknown(_SUGGESTED_ENCODINGS.split(), "encoding")


def _code_pages(node: PolicyNode) -> tuple[int, ...]:
    if not node.items():
        node.fail(f"'{node.key}' needs at least one code page")
    return tuple(dict.fromkeys(map(_code_page, node.items())))


def _code_page(node: PolicyNode) -> int:
    codec = codec_named(node.text())
    number = {"utf-8": "65001", "gbk": "936"}.get(codec or "") or re.sub("^cp", "", codec or node.text().lower())
    known = [str(page) for page in KNOWN_PAGES]
    if "," in number:
        node.fail(f"write several code pages as a list: [{number[:MOST_QUOTED]}]")
    return int(number) if number in known else node.fail_unknown(known, "code page")


def _case_map(node: PolicyNode) -> str:
    codec = codec_named(node.text())
    return codec if codec is not None and codec in _CASE_MAPS else node.word(("unicode", *_CASE_MAPS, "none"))


def _font(node: PolicyNode, location: str) -> int | str:
    text = node.text()
    if re.fullmatch("-?[0-9]{1,20}", text):
        return int(text) if 1 <= int(text) <= _MOST_GLYPHS else node.fail(f"a font has from 1 to {_MOST_GLYPHS} glyphs")
    if text.startswith("//"):
        return text
    if location.startswith("//"):
        return posixpath.normpath(posixpath.join(posixpath.dirname(location), text.replace("\\", "/")))
    return os.path.join(os.path.dirname(location), text)


_SETTINGS: dict[str, Callable[[PolicyNode], Any]] = {
    "skip": _boolean,
    "allow-inline": _boolean,
    "encoding": _encoding,
    "compiler-code-pages": _code_pages,
    "compiled-line-ends": lambda node: node.word(("lf", "crlf")),
    "inherited": lambda node: _word(node, (ERROR, WARNING)),
    "engine": lambda node: node.word(("ue3", "ue5", "none")),
    "utf8-text": lambda node: node.word(("always", "large-font", "never")),
    "case-map": _case_map,
}
