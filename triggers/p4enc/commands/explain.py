"""Shows a rule's manual page, the table of kinds, or a depot path's settings and the lines that set them."""

from argparse import ArgumentParser, Namespace

from p4enc.commands import options
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import path_bytes, path_text
from p4enc.model.settings import OFF, Settings
from p4enc.policy.checklists import Checklists
from p4enc.policy.document import unknown_word
from p4enc.policy.loading import is_depot_path, load_policy
from p4enc.policy.model import RULE_PREFIX
from p4enc.reading.traits import ServerTraits
from p4enc.report.console import Console, open_console
from p4enc.rules import RULE_NAMES, rule_named
from p4enc.syntax.kinds import TABLE, Kind

_ABOVE_RULES = """\
# Rules

This page is the output of `p4enc explain --all`. [Presets](policy.md#presets) turn rules on.

Unless a rule names Perforce types, it checks all text, and also source, config and localisation files that are stored
as `binary`. Type `utf8` counts as having a BOM, because a sync adds one. *C-family sources* are C, C++, Objective-C and
CUDA, with their headers. Most rules report only the first fault on a line. `lost-text` and `changed-encoding` compare
revisions, so `check` never reports them, and `audit` reports `lost-text` only with `--history`.
"""
_ABOVE_KINDS = """\
# Kinds of file

`p4enc explain kinds` prints this table. The four middle columns say whether a kind's reader accepts non-ASCII text in
that form, if no encoding is declared. *Varies* depends on the tool or machine, and ? is not known.
[`tool-misread`](rules.md#tool-misread) refuses most forms that *fail*.

- Games read *data*, and files of no known kind, with their own code. So the policy's `encoding` decides, then the
  file's history, then this table.
- Under `engine: ue5`, an *Unreal* kind works in every form but a code page.
- The basis *run* means that real tools were run on Linux ([results](../tests/data/reader_verdicts.txt)); for Windows,
  it rests on *documents*: manuals, source code or users' reports. No form is refused for a kind that is *not checked*.

| Kind | Language | Known by | UTF-8 | UTF-8, BOM | UTF-16 | Code page | Reader | Basis |
|---|---|---|---|---|---|---|---|---|
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("topic", nargs="?", metavar="RULE|kinds|//DEPOT/PATH", help="with none, the rules are listed")
    parser.add_argument("--all", action="store_true", help="print every rule's page, as Markdown")
    parser.add_argument("--ignore-case", action="store_true", help="with a local --config: ignore case in paths")
    options.add_config(parser)
    options.add_connection(parser)


def run(arguments: Namespace) -> int:
    console, topic = open_console(), arguments.topic
    if arguments.all:
        console.page(rule_reference())
    elif topic is None:
        for name in RULE_NAMES:
            console.line(f"{name:<19}{rule_named(name).page.splitlines()[0]}")
    elif is_depot_path(topic):
        _explain_path(console, path_bytes(topic), _checklists(arguments))
    elif topic.lower() == "kinds":
        console.page(kinds_page())
    elif topic.lower() in RULE_NAMES:
        console.page(_page(topic.lower()))
    else:
        raise CouldNotCheck(unknown_word(topic, RULE_NAMES, "rule") + " A depot path starts with //")
    return 0


def _page(name: str) -> str:
    return f"## {name}\n\n{rule_named(name).page}"


def rule_reference() -> str:
    return "\n".join([_ABOVE_RULES, *map(_page, RULE_NAMES)])


def _checklists(arguments: Namespace) -> Checklists:
    config = options.config_from(arguments)
    if config is not None and not is_depot_path(config) and not arguments.port:
        return Checklists(load_policy(config, lambda _: b""), ServerTraits(arguments.ignore_case))
    from p4enc.commands import connecting  # The rest needs no Perforce library.

    return connecting.find_checklists(arguments, connecting.connect(arguments))


def _explain_path(console: Console, path: bytes, checklists: Checklists) -> None:
    assignments = checklists.assignments(path)
    defaults = {field.replace("_", "-"): value for field, value in Settings._field_defaults.items()}
    defaults |= {RULE_PREFIX + name: OFF for name in RULE_NAMES}
    console.line(path_text(path))
    console.line(f"  policy: {checklists.policy.location or 'none, so the default preset applies'}")
    kind = checklists.kind_of(path)
    console.line(f"  language: {kind.language or 'none'}")
    console.line(f"  kind: {kind.name or 'none'}")
    for key, default in defaults.items():
        value, place = assignments.get(key, (default, "not set"))
        console.line(f"  {f'{key}: {_as_yaml(value)}':<50} # {place}")


def _as_yaml(value: object) -> str:
    if isinstance(value, tuple):
        return str(list(value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def kinds_page() -> str:
    return _ABOVE_KINDS + "".join(f"| {' | '.join(_cells(kind))} |\n" for kind in TABLE)


def _cells(kind: Kind) -> list[str]:
    marks = [mark for mark, applies in (("data", kind.is_data), ("Unreal", kind.unreal)) if applies]
    reader = kind.reader + (f" (*{', '.join(marks)}*)" if marks else "")
    outcomes = [outcome.value for outcome in kind.reads]
    return [f"`{kind.name}`", kind.language or "", _known_by(kind), *outcomes, reader, kind.basis.value]


def _known_by(kind: Kind) -> str:
    ways = [kind.extensions, " ".join(f"`{name}`" for name in kind.names.split())]
    if kind.starts:
        shared = f", or in {kind.shares}" if kind.shares else ""
        ways.append(f"a start of `{kind.starts.decode().strip()}` in a file of no other kind{shared}")
    return "; ".join(filter(None, ways)) or "its content"
