"""Writes a survey out as a policy, with the evidence in comments."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from p4enc.admin.survey.census import Census
from p4enc.admin.survey.folders import Folder, fold_branches
from p4enc.admin.survey.titles import STRAY_SHARE, Build, Title, builds_of, take_titles
from p4enc.admin.survey.zones import BomFolder, Zone, bom_folders, zones_of
from p4enc.model.english import plural
from p4enc.model.file import path_text
from p4enc.policy.clues import LEAST_FILES, LICENCE, PERHAPS_THIRD_PARTY, Literals
from p4enc.policy.editing import entry_lines, readable
from p4enc.report.escaping import p4enc_word, printable
from p4enc.report.lines import some_of
from p4enc.syntax.kinds import CPP, KINDS, UNREALSCRIPT, Kind, Outcome, kind_named_by
from p4enc.text.damage.accident import DOUBLE_BYTE
from p4enc.text.encodings import label

_ENGINES = {"ue5": "Unreal Engine 4 or 5", "ue3": "Unreal Engine 3", "sci11": "SCI11+"}
_COMPILER_PAGES = {"cp932": 932, "gbk": 936, "cp949": 949, "cp950": 950, "cp1252": 1252, "utf-8": 65001}
_NAMES_LISTED = 6  # Or entries of one sort. An admin must read the whole policy.
_MOST_SOURCES = 3  # Code pages after --from. With more, fix can tell fewer files apart.


class _Sample(str):
    """A line of someone's file. It is for the admin's eyes, and no part of the policy, which others read."""


def policy_lines(census: Census) -> Iterator[str]:
    """Only comments hold anything but ASCII, and each is one line of printable text."""
    files = census.tally.checked + census.tally.skipped.total() - census.tally.skipped["deleted"]
    yield printable(f"# Made by p4enc init, from the {plural(files, 'file')} of {readable(census.path)}")
    yield "# A later entry overrides an earlier one."
    if census.is_one_branch:
        yield "# A new branch is not covered. To cover it, survey the folder that holds the branches."
    yield "extends: default  # Text must be ASCII, unless an entry below says otherwise."
    yield "# contact: build-team@example.com  # Whom a refusal tells people to ask."
    yield "paths:"
    yield from surveyed_entries(census)
    if count := census.crlf_workspaces():
        yield _comment(f"Every Windows workspace gets CRLF ({count:,} seen). Remove this entry if one ever gets LF.")
        yield from (*entry_lines([b"//..."], ["compiled-line-ends: crlf"]), "")
    yield _comment("What is wrong already only warns, so nobody is refused for it. Keep this entry last.")
    yield from entry_lines([b"//..."], ["inherited: warning"])


def surveyed_entries(census: Census) -> Iterator[str]:
    """Those that are about the surveyed path alone. An empty line follows each group."""
    root = census.root
    fold_branches(root)
    possible = [
        folder for folder in root.walk() if folder is not root and PERHAPS_THIRD_PARTY.fullmatch(folder.names[0])
    ]
    marked = list(bom_folders(root))
    plain = []
    for title in take_titles(root):
        if title.engine == "ue5":  # It reads every form.
            marked = [each for each in marked if not (each.is_utf16 and title.folder in each.folder.with_parents())]
        if lines := list(_engine_title(title) if title.engine else _other_title(title)):
            yield from (*lines, "")
        else:
            plain.append(title.folder)
    if plain:
        yield from (_comment(f"All text is ASCII in {_few(_names(plain))}."), "")
    for each in sorted(marked, key=lambda each: -each.files)[:_NAMES_LISTED]:
        yield from (*_marked(each), "")
    if count := census.types.get("unicode"):
        yield _comment(f"Type unicode is used for {plural(count, 'file')}. If workspaces do not get them in UTF-8,")
        yield from (_comment("give their path the encoding that P4CHARSET names."), "")
    yield from _skipped(census, possible)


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
        common = legacy.most_common(_MOST_SOURCES)
        codecs = [codec for codec, count in common if count >= STRAY_SHARE * legacy.total()] or list(legacy)[:1]
        sample = Zone(folder, (), codecs[0], [item for zone in bound for item in zone.clues])
        yield _comment(f"In a code page, which the engine may misread: {_counted(legacy)}.")
        yield _sample(sample)
        path = p4enc_word(path_text(folder.path) + "/...")
        command = f"p4enc fix --open --from {','.join(codecs)} {path}"
        yield _comment(f"With this entry in use, to see them converted, run: {command}")
    yield from entry_lines(_patterns(folder), [f"extends: {engine}"])
    for zone in zones_of(folder, is_free):
        yield from _zone(zone, [f"language: [{', '.join(free)}]", f"encoding: {zone.codec}", "rules: {non-ascii: off}"])
    if free:
        yield from _builds(builds_of(folder), zones_of(folder, is_free))


def _other_title(title: Title) -> Iterator[str]:
    zones, builds = zones_of(title.folder, lambda _: True), builds_of(title.folder)
    if not zones and any(build.folder is title.folder and build.source_codec == "utf-8" for build in builds):
        yield _comment(f"{_heading(title.folder)}: all ASCII so far, and built as UTF-8.")
        yield from entry_lines(title.folder.patterns(), ["extends: utf8"])
    for zone in zones:
        settings = [f"encoding: {zone.codec}", "rules: {non-ascii: off}"]
        if zone is zones[0] and zone.codec == "utf-8":
            settings = ["extends: utf8"]
        elif zone is zones[0] and zone.codec in (*DOUBLE_BYTE, "euc_jp"):
            settings.insert(0, "extends: cjk-source")
        yield from _zone(zone, settings, offers_compiler=not any(build.source_codec for build in builds))
    yield from _builds(builds, zones)


def _zone(zone: Zone, settings: Sequence[str], offers_compiler: bool = True) -> Iterator[str]:
    kinds = _few([f".{extension.decode()}" for extension in zone.extensions]) + " in " if zone.extensions else ""
    marked = sum(not clue.fitting for _, clue in zone.clues) if zone.codec != "utf-8" else 0
    others = zone.others
    yield _comment(f"{kinds}{_heading(zone.folder)}: {label(zone.codec)}.")
    yield _comment(
        f"Of {plural(len(zone.clues), 'file')} beyond ASCII, it fits {zone.agreeing - marked:,}."
        + (f" A BOM or a declaration decides {marked:,}." if marked else "")
        + (f" Others: {_counted(others)}." if others else "")
    )
    yield _sample(zone)
    if not zone.is_sure:
        doubt = "the files disagree" if zone.has_enough else "too little text"
        yield _comment(f"Not sure: {doubt}. So text beyond ASCII only warns here.")
        yield from entry_lines(_patterns(zone.folder, zone.extensions), ["rules: {non-ascii: warning}"])
        yield _comment("To use the encoding, remove each # below.")
    entry = entry_lines(_patterns(zone.folder, zone.extensions), settings)
    yield from entry if zone.is_sure else map(_commented_out, entry)
    if zone.is_sure:
        yield from _compiler_offer(zone) if offers_compiler else ()
        yield from _kinds_apart(zone)


def _kinds_apart(zone: Zone) -> Iterator[str]:
    """Files that differ from their folder, or may, with no harm."""
    seen = [(name, clue.fits(zone.codec)) for name, clue in zone.clues if clue.fitting]
    fitting, odd = ({kind_named_by(b"/" + name) for name, fits in seen if fits is wanted} for wanted in (True, False))
    kinds: Iterable[Kind] = ()
    if zone.codec == "utf-8":
        kinds, setting = (kind for kind in odd if kind.reads.assumes_code_page), "rules: {invalid-encoding: off}"
        why = "Their tools read a code page, not UTF-8."
    else:
        why, setting = "No file shows yet which encoding these need.", "rules: {invalid-encoding: warning}"
        data = [kind for kind in KINDS.values() if kind.is_data]
        kinds = (kind for kind in data if kind not in fitting and (_prefers_utf8(kind) or fitting.isdisjoint(data)))
        if mixed := zone.mixed_extensions():
            yield _comment("Some of these are UTF-8 already. Once they are all converted, remove this entry.")
            yield from entry_lines(_patterns(zone.folder, mixed), [setting])
    if not zone.extensions and (names := ", ".join(sorted(kind.name for kind in kinds if kind.extensions))):
        yield _comment(why)
        yield from entry_lines(_patterns(zone.folder), [f"kind: [{names}]", setting])


def _prefers_utf8(kind: Kind) -> bool:
    return kind.reads.utf8 is Outcome.WORKS and kind.reads.code_page is not Outcome.WORKS


def _compiler_offer(zone: Zone) -> Iterator[str]:
    """Where no build file speaks. The default, every code page, can find thousands of errors."""
    page = _COMPILER_PAGES.get(zone.codec)
    literals = Counter(clue.literals for _, clue in zone.clues if zone.codec in clue.fitting)
    wide, either, name = literals[Literals.WIDE], literals[Literals.WIDE] + literals[Literals.NARROW], label(zone.codec)
    if page and wide >= LEAST_FILES:
        yield _comment(f"  {wide:,} files have wide literals that only a compiler set to {name} gets right.")
        if zone.codec in DOUBLE_BYTE:
            yield _comment("  If gcc or clang builds other files here, add 1252.")
        yield f"    compiler-code-pages: {page}"
    elif page and either >= LEAST_FILES and zone.codec in DOUBLE_BYTE:
        yield _comment(f"  {either:,} files have {name} literals, which the other East Asian code pages would change.")
        yield _comment("  If it is never built by gcc, clang or MSVC on Western Windows, remove 1252.")
        yield f"    compiler-code-pages: [{page}, 1252]"
    elif page and any(clue.fitting and kind_named_by(b"/" + each).language == CPP for each, clue in zone.clues):
        how = "by gcc, clang or MSVC with /utf-8" if zone.codec == "utf-8" else f"by MSVC on code page {page}"
        yield _comment(f"  If this C++ is built only {how}, remove the # below. You will get fewer errors.")
        yield _commented_out(f"    compiler-code-pages: {page}")


def _builds(builds: Sequence[Build], zones: Sequence[Zone]) -> Iterator[str]:
    for build in builds[:_NAMES_LISTED]:
        codec, around = build.source_codec, build.folder.with_parents()
        said = f"{readable(build.name)} gives MSVC {' '.join(build.flags)} for {_heading(build.folder)}"
        if codec not in _COMPILER_PAGES:
            yield _comment(f"{said}. That does not show how it reads the sources.")
            continue
        yield from (_comment(f"{said}."), _comment("If some of that C++ is built otherwise, remove this entry."))
        if build.converts_literals:
            yield _comment("MSVC still converts narrow literals to another code page, and p4enc does not check that.")
        entry = entry_lines(build.folder.patterns(), [f"compiler-code-pages: {_COMPILER_PAGES[codec]}"])
        saved_as = [zone.codec for zone in zones if zone.is_sure and not zone.extensions and zone.folder in around]
        if saved_as and saved_as[-1] != codec:
            yield _comment(f"Not sure: the files there are {label(saved_as[-1])}. To use it, remove each # below.")
            entry = list(map(_commented_out, entry))
        yield from entry


def _marked(marked: BomFolder) -> Iterator[str]:
    folder, extension, total, is_utf16 = marked
    which = f"All {total:,} .{extension.decode()} files in {_heading(folder)}"
    if is_utf16:
        yield _comment(f"{which} are UTF-16. If the game reads other files too, remove this entry.")
    else:
        yield _comment(f"{which} have a BOM. If the game needs it, change warning to error.")
    setting = "encoding: utf-16" if is_utf16 else "rules: {missing-bom: warning}"
    yield from entry_lines(_patterns(folder, [extension]), [setting])


def _skipped(census: Census, possible: Sequence[Folder]) -> Iterator[str]:
    if names := sorted(census.third_party):
        endings = [b"%s/..." % name for name in sorted(census.top_third_party)]
        patterns = census.root.patterns([*endings, *(b".../%s/..." % name for name in names)])
        yield _comment(f"Third-party code, at any depth: {plural(sum(census.third_party.values()), 'file')}.")
        yield from (*entry_lines(list(dict.fromkeys(patterns)), ["skip: true"]), "")
    topmost = [folder for folder in possible if not set(folder.with_parents()[:-1]) & set(possible)]
    if licensed := list(filter(_holds_libraries, topmost)):
        yield _comment("Third-party code: most of the folders in each have a licence of their own.")
        yield from (*entry_lines([each for folder in licensed for each in _patterns(folder)], ["skip: true"]), "")
    if topmost := [folder for folder in topmost if folder not in licensed]:
        yield _comment("These may be third-party code too. To skip them, remove each # below.")
        entry = entry_lines(
            [pattern for folder in topmost[: 2 * _NAMES_LISTED] for pattern in _patterns(folder)], ["skip: true"]
        )
        yield from (*map(_commented_out, entry), "")


def _holds_libraries(folder: Folder) -> bool:
    return 2 * sum(any(map(LICENCE.fullmatch, child.files)) for child in folder.folders.values()) > len(folder.folders)


def _patterns(folder: Folder, extensions: Sequence[bytes] = ()) -> list[bytes]:
    return folder.patterns([b"...." + extension for extension in extensions] or [b"..."])


def _heading(folder: Folder) -> str:
    """Branches are not named: one may be hidden from those who see the rest."""
    return _few(_names([folder]))


def _names(folders: Iterable[Folder]) -> list[str]:
    return [readable(path) for folder in folders for path in folder.wide_paths()]


def _few(names: Sequence[str]) -> str:
    return some_of(names, _NAMES_LISTED)


def _counted(counts: Counter[str]) -> str:
    return _few([f"{count:,} {label(codec)}" for codec, count in counts.most_common()])


def _sample(zone: Zone) -> _Sample:
    name, text = zone.sample
    shown = f': "{text}"' if text else " has a BOM."
    return _Sample(printable(f"  {_few(_names([zone.folder]))}, as {label(zone.codec)}: {readable(name)}{shown}"))


def _comment(text: str) -> str:
    return f"  # {printable(text)}"


def _commented_out(line: str) -> str:
    """Deleting the # alone leaves it indented rightly."""
    return f"#{line}"


def samples_apart(surveyed: Iterable[str]) -> tuple[list[str], list[str]]:
    """The lines for the policy, and those for the admin's eyes."""
    lines = list(surveyed)
    samples = [line for line in lines if isinstance(line, _Sample)]
    notes = ["Read each sample. If its text is wrong, so is the encoding.", *samples] if samples else []
    return [line for line in lines if not isinstance(line, _Sample)], notes
