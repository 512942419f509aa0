"""The table of kinds, as a page of the manual."""

from p4enc.syntax.kinds import TABLE, Kind

_INTRODUCTION = """\
# Kinds of file

`p4enc explain kinds` prints this table. A [policy](policy.md#languages-and-kinds) can name a kind, and add extensions
to it. The four middle columns say what its reader does with non-ASCII text, where no encoding is declared: *varies* is
by tool or machine, and ? is not known. [`tool-misread`](rules.md#tool-misread) refuses most forms that *fail*.

- Games read *data*, and files of no known kind, with their own code. So the policy's `encoding` decides, then the
  file's history, then the table.
- Other kinds may stay UTF-8 in a folder that has a code page, if UTF-8 works and a code page fails or is not known.
- Under `engine: ue5`, an *Unreal* kind works in every form but a code page.
- *Run* means real tools on Linux ([results](../tests/data/reader_verdicts.txt)), and documents for Windows. *Documents*
  are manuals, source code or users' reports. No form is refused on a row that is *not checked*.

| Kind | Language | Known by | UTF-8 | UTF-8, BOM | UTF-16 | Code page | Reader | Basis |
|---|---|---|---|---|---|---|---|---|
"""


def kinds_page() -> str:
    return _INTRODUCTION + "".join(f"| {' | '.join(_cells(kind))} |\n" for kind in TABLE)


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
