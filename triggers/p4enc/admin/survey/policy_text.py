"""Writes a survey out as a policy, with the evidence in comments."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from p4enc.admin.survey.branches import fold_branches
from p4enc.admin.survey.builds import utf8_build_of
from p4enc.admin.survey.census import Census
from p4enc.admin.survey.folders import Folder
from p4enc.admin.survey.marked import marked_folders
from p4enc.admin.survey.titles import Title, take_titles
from p4enc.admin.survey.zones import Zone, zones_of
from p4enc.model.paths import path_text
from p4enc.model.words import listed, plural
from p4enc.policy.editing import entry_lines, readable
from p4enc.policy.evidence import PERHAPS_THIRD_PARTY
from p4enc.report.console import printable
from p4enc.report.shell import p4enc_word
from p4enc.syntax.kinds import CPP, UNREALSCRIPT, Kind, Outcome, kind_named_by
from p4enc.text.damage.accident import DOUBLE_BYTE
from p4enc.text.encodings import label

_ENGINES = {"ue5": "Unreal Engine 4 or 5", "ue3": "Unreal Engine 3", "sci11": "SCI11+"}
_COMPILER_PAGES = {"cp932": 932, "gbk": 936, "cp949": 949, "cp950": 950, "cp1252": 1252, "utf-8": 65001}
_NAMES_LISTED = 6


class Sample(str):
    """A line of someone's file. It is for the admin's eyes, and no part of the policy, which others read."""


def policy_lines(census: Census, argument: bytes, files: int) -> Iterator[str]:
    """Only comments hold anything but ASCII, and each is one line of printable text."""
    root = census.root
    fold_branches(root)
    possible = [
        folder for folder in root.walk() if folder is not root and PERHAPS_THIRD_PARTY.fullmatch(folder.names[0])
    ]
    yield printable(f"# Made by p4enc init, from the {plural(files, 'file')} of {readable(argument)}")
    yield "# A later entry overrides an earlier one."
    yield "extends: default  # Text must be ASCII, unless an entry below says otherwise."
    yield "# contact: build-team@example.com  # Whom a refusal tells people to ask."
    yield "paths:"
    marked = list(marked_folders(root))
    plain = []
    for title in take_titles(root):
        lines = list(_engine_title(title) if title.engine else _other_title(title))
        plain += [title.folder] * (not lines)
        yield from [*lines, ""] if lines else ()
    if plain:
        yield from (_comment(f"All text is ASCII in {_few(_names(plain))}."), "")
    for folder, extension, total in sorted(marked, key=lambda item: -item[2])[:_NAMES_LISTED]:
        yield _comment(f"All {total:,} .{extension.decode()} files in {_heading(folder)} have a BOM.")
        yield _comment("If the game needs it, change warning to error.")
        yield from (*entry_lines(_patterns(folder, [extension]), ["rules: {missing-bom: warning}"]), "")
    if count := census.types.get("unicode"):
        yield _comment(f"Type unicode is used for {plural(count, 'file')}. If workspaces do not get them in UTF-8,")
        yield from (_comment("give their path the encoding that P4CHARSET names."), "")
    yield from _skipped(census, possible)
    yield _comment("What is wrong already only warns, so nobody is refused for it. Keep this entry last.")
    yield from entry_lines([b"//..."], ["inherited: warning"])


def _engine_title(title: Title) -> Iterator[str]:
    folder, engine = title.folder, str(title.engine)
    yield _comment(f"{_heading(folder)}: {_ENGINES[engine]}, since it has {title.proof}.")
    # Unreal 3 leaves sources to their compilers. For all else, the engine has decided.
    free = (CPP, UNREALSCRIPT) if engine == "ue3" else ()

    def is_free(name: bytes) -> bool:
        return kind_named_by(b"/" + name).language in free

    bound = zones_of(folder, lambda name: not is_free(name))
    legacy = Counter(
        clue.likeliest for zone in bound for _, clue in zone.clues if clue.likeliest != "utf-8" and clue.fitting
    )
    if legacy:
        codecs = [codec for codec, count in legacy.most_common(3) if count * 20 >= legacy.total()] or list(legacy)[:1]
        sample = Zone(folder, (), codecs[0], [item for zone in bound for item in zone.clues])
        yield _comment(f"In a code page, which the engine may misread: {_counted(legacy)}.")
        yield _sample(sample)
        path = p4enc_word(path_text(_real_path(folder)) + "/...")
        command = f"p4enc fix --open --from {','.join(codecs)} {path}"
        yield _comment(f"After install, to see them converted, run: {command}")
    yield from entry_lines(_patterns(folder), [f"extends: {engine}"])
    for zone in zones_of(folder, is_free):
        yield from _zone(zone, [f"language: [{', '.join(free)}]", f"encoding: {zone.codec}", "rules: {non-ascii: off}"])


def _other_title(title: Title) -> Iterator[str]:
    zones, utf8_build = zones_of(title.folder, lambda _: True), utf8_build_of(title.folder)
    for zone in zones:
        settings = [f"encoding: {zone.codec}", "rules: {non-ascii: off}"]
        if zone is zones[0] and zone.codec == "utf-8":
            settings = ["extends: utf8"]
        elif zone is zones[0] and zone.codec in (*DOUBLE_BYTE, "euc_jp"):
            settings.insert(0, "extends: cjk-source")
        yield from _zone(zone, settings, utf8_build)


def _zone(zone: Zone, settings: Sequence[str], utf8_build: str | None = None) -> Iterator[str]:
    kinds = _few([f".{extension.decode()}" for extension in zone.extensions]) + " in " if zone.extensions else ""
    marked = sum(not clue.fitting for _, clue in zone.clues) if zone.codec != "utf-8" else 0
    others = zone.others
    yield _comment(f"{kinds}{_heading(zone.folder)}: {label(zone.codec)}.")
    yield _comment(
        f"Of {plural(len(zone.clues), 'file')} beyond ASCII, it fits {zone.agreeing - marked:,}."
        + f" A BOM or a declaration decides {marked:,}." * bool(marked)
        + (f" Others: {_counted(others)}." if others else "")
    )
    yield _sample(zone)
    if not zone.is_sure:
        doubt = "the files disagree" if zone.has_enough else "too little text"
        yield _comment(f"Not sure: {doubt}. To use it, remove each # below.")
    entry = entry_lines(_patterns(zone.folder, zone.extensions), settings)
    yield from entry if zone.is_sure else map(_commented_out, entry)
    if zone.is_sure:
        yield from _compilers(zone, utf8_build)
        yield from _kinds_apart(zone)


def _kinds_apart(zone: Zone) -> Iterator[str]:
    """Files that differ from their folder because their own tool needs them to."""
    odd = {(kind_named_by(b"/" + name), clue.likeliest) for name, clue in zone.clues if not clue.fits(zone.codec)}
    if zone.codec == "utf-8":
        kinds = {kind.name for kind, _ in odd if kind.reads.assumes_code_page}
        why, setting = "Their tools read a code page, not UTF-8.", "rules: {invalid-encoding: off}"
    else:
        in_utf8 = (kind for kind, codec in odd if codec == "utf-8" and not kind.is_data)
        kinds = {kind.name for kind in in_utf8 if _prefers_utf8(kind)}
        why, setting = "Their tools read UTF-8.", "encoding: utf-8"
    if kinds and not zone.extensions:
        yield _comment(why)
        yield from entry_lines(_patterns(zone.folder), [f"kind: [{', '.join(sorted(kinds))}]", setting])


def _prefers_utf8(kind: Kind) -> bool:
    return kind.reads.utf8 is Outcome.WORKS and kind.reads.code_page is not Outcome.WORKS


def _compilers(zone: Zone, utf8_build: str | None) -> Iterator[str]:
    """Files do not show how they are built, and the default, every code page, can find thousands of errors."""
    page = _COMPILER_PAGES.get(zone.codec)
    if not page or not any(clue.fitting and kind_named_by(b"/" + name).language == CPP for name, clue in zone.clues):
        return
    if utf8_build and zone.codec == "utf-8":
        yield _comment(
            f"  {utf8_build} tells MSVC to read UTF-8. If some C++ is built otherwise, remove the next line."
        )
        yield f"    compiler-code-pages: {page}"
    else:
        how = "by gcc, clang or MSVC with /utf-8" if zone.codec == "utf-8" else f"by MSVC on code page {page}"
        yield _comment(f"  If this C++ is built only {how}, remove the # below. You will get fewer errors.")
        yield _commented_out(f"    compiler-code-pages: {page}")


def _skipped(census: Census, possible: Sequence[Folder]) -> Iterator[str]:
    root = census.root.paths()[0]
    if names := sorted(census.third_party):
        patterns = [b"%s/%s/..." % (root, name) for name in sorted(census.top_third_party)]
        patterns += (b"%s/.../%s/..." % (root, name) for name in names)
        yield _comment(f"Third-party code, at any depth: {plural(sum(census.third_party.values()), 'file')}.")
        yield from (*entry_lines(patterns, ["skip: true"]), "")
    topmost = [folder for folder in possible if not set(folder.lineage()[:-1]) & set(possible)]
    if topmost:
        yield _comment("These may be third-party code too. To skip them, remove each # below.")
        entry = entry_lines(
            [pattern for folder in topmost[: 2 * _NAMES_LISTED] for pattern in _patterns(folder)], ["skip: true"]
        )
        yield from (*map(_commented_out, entry), "")


def _patterns(folder: Folder, extensions: Sequence[bytes] = ()) -> list[bytes]:
    endings = [b"." + extension for extension in extensions] or [b""]
    return [path + b"/..." + ending for path in folder.paths() for ending in endings]


def _real_path(folder: Folder) -> bytes:
    """Of one branch, which one workspace can map."""
    names = [
        next((name for name in it.names if name.lower() in (b"main", b"trunk")), it.names[0]) for it in folder.lineage()
    ]
    return b"/".join([b"/", *names])


def _heading(folder: Folder) -> str:
    """Branches are only counted: one may be hidden from those who see the rest."""
    return _few(_names([folder])) + (f" ({len(folder.names):,} branches)" if folder.stands_for_all else "")


def _names(folders: Iterable[Folder]) -> list[str]:
    return [readable(path) for folder in folders for path in folder.paths()]


def _few(names: Sequence[str]) -> str:
    rest = len(names) - _NAMES_LISTED
    return listed([*names[:_NAMES_LISTED], *[f"{rest:,} more"] * (rest > 0)], "and")


def _counted(counts: Counter[str]) -> str:
    return _few([f"{count:,} {label(codec)}" for codec, count in counts.most_common()])


def _sample(zone: Zone) -> Sample:
    name, text = zone.sample
    shown = f': "{text}"' if text else " has a BOM, and is ASCII after it."
    return Sample(printable(f"  {_few(_names([zone.folder]))}, as {label(zone.codec)}: {readable(name)}{shown}"))


def _comment(text: str) -> str:
    return f"  # {printable(text)}"


def _commented_out(line: str) -> str:
    """Deleting the # alone leaves it indented rightly."""
    return f"#{line}"
