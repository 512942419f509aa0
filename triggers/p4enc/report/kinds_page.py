"""The table of kinds, as a page of the manual."""

from p4enc.syntax.kinds import TABLE, Kind

_INTRODUCTION = """\
# Kinds of file

This page is the output of `p4enc explain kinds`. A [policy](policy.md#languages-and-kinds) can name a kind, and add
extensions to it. The four middle columns say what the kind's reader does with text beyond ASCII, in a file that
declares no encoding.

| Word | Meaning | What p4enc does |
|---|---|---|
| works | it reads the text rightly | may advise this form |
| fails | it stops, or reads other text | [`tool-misread`](rules.md#tool-misread) refuses most of these |
| varies | it depends on the tool or the machine | does not advise this form |
| not known | nobody has checked | does not advise this form |

Games read a kind that is marked *data* with their own code, so for those the policy and the file's history outrank the
table. A file of no known kind is data, and nothing is known of it. Under `engine: ue5`, a kind that is marked *Unreal*
works in every form but a code page.

| Basis | The row rests on |
|---|---|
| run | real tools on Linux ([results](../tests/data/reader_verdicts.txt)), and documents for what Windows does |
| documents | a manual, source code or users' reports. The tool was not run. |
| not checked | common knowledge. No file is refused on such a row. |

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
