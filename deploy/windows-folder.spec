# PyInstaller's recipe for dist/p4enc, which runs with no Python installed. See docs/windows.md.
# It takes p4enc from the Python that runs it, so install this clone first.
from pathlib import Path

from pygments.lexers import LEXERS
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

import p4enc
from p4enc.admin.machine import shipped_folder
from p4enc.rules import RULE_NAMES

# Rules are found by their files' names. The code itself is in p4enc.exe, where no policy for *.py can refuse it.
rule_names = [Path(workpath, name.replace("-", "_") + ".py") for name in RULE_NAMES]
for name in rule_names:
    name.write_text("# This rule's code is in p4enc.exe.\n")

# The manual's examples are plain text, and the other lexers would double the time of a build.
lexers = {module for module, *_ in LEXERS.values()} - {"pygments.lexers.special"}

analysis = Analysis(
    [str(Path(p4enc.__file__).with_name("__main__.py"))],
    hiddenimports=collect_submodules("p4enc"),  # Commands, formats and rules are imported by name.
    datas=[
        *collect_data_files("p4enc", excludes=["py.typed"]),
        *((str(name), "p4enc/rules") for name in rule_names),
        (str(shipped_folder()), "share/p4enc"),
    ],
    # Libraries name these for features that p4enc does not use. Python has its own digests, and P4Python its own SSL.
    excludes=["PIL", "_hashlib", "asyncio", "attr", "pydoc", "setuptools", "ssl", "tkinter", *lexers],
    optimize=0,  # Docstrings are the manual pages.
)
binaries = [item for item in analysis.binaries if not item[0].startswith(("api-ms-", "ucrtbase"))]  # Windows has them.
program = EXE(PYZ(analysis.pure), analysis.scripts, name="p4enc", exclude_binaries=True)
folder = COLLECT(program, binaries, analysis.datas, name="p4enc")

# One line, so that it runs whichever line ends a workspace gives it.
Path(folder.name, "add-to-p4v.cmd").write_text('@"%~dp0p4enc.exe" p4v & pause\n')
