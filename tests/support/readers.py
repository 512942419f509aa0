"""Real tools as oracles for the table of kinds, and what they did as recorded in tests/data.

To record it again, with the tools on PATH: `python -m support.readers [KIND...]`, in tests/.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from p4enc.syntax.kinds import Form
from support.p4d import isolated_environment

RECORD = Path(__file__).parents[1] / "data" / "reader_verdicts.txt"
TEXT = "café"
CODECS = {Form.UTF8: "utf-8", Form.UTF8_BOM: "utf-8-sig", Form.UTF16: "utf-16", Form.CODE_PAGE: "cp1252"}
STRAYS = {"U+00A0": "\xa0", "U+3000": "\u3000", "U+200B": "\u200b", "U+FEFF": "\ufeff", "U+0008": "\b"}
CONTROL_IN_TEXT = "text+0008"
TRIALS = (*(form.name for form in Form), *STRAYS, CONTROL_IN_TEXT)


class Sample(NamedTuple):
    file: str
    text: str  # ^ is where a stray character goes: at the start of a line of code.
    readers: dict[str, str]  # Each tool's shell command, which succeeds and prints TEXT if it read the file rightly.

    def content(self, trial):
        text = self.text.replace("^", STRAYS.get(trial, ""))
        if trial == CONTROL_IN_TEXT:
            text = text.replace(TEXT, TEXT + "\b")
        return text.encode(CODECS[Form[trial]] if trial in Form.__members__ else "utf-8")


def _python(expression, module):
    return f"""python3 -c 'import {module}; print({expression})'"""


def _godot(script):
    lines = f"extends SceneTree\\nfunc _init():\\n\\t{script}\\n\\tquit()\\n"
    return f"touch project.godot; printf '{lines}' > main.gd; timeout 5 godot3-server -s main.gd"


_C = '#include <stdio.h>\n^int main(void) { puts("café"); }\n'
_JAVA = "java -Dfile.encoding=UTF-8"
_READ_PROPERTIES = (
    "echo 'class A {{ public static void main(String[] s) throws Exception {{ "
    'var in = new java.io.FileInputStream("a.properties"); {} }} }}\' > A.java; ' + _JAVA + " A.java"
)
SAMPLES = {
    "c++": Sample("a.c", _C, {"gcc": "gcc a.c && ./a.out"}),
    "objective-c": Sample("a.m", _C, {"clang": "clang a.m && ./a.out"}),
    "glsl": Sample(
        "a.frag",
        "#version 330 core\n// café\n^void main() {}\n",
        {"glslangValidator": "glslangValidator a.frag && echo café"},
    ),
    "c#": Sample(
        "a.cs",
        'class A {\n^static void Main() { System.Console.WriteLine("café"); } }\n',
        {"mcs": "mcs a.cs && mono a.exe"},
    ),
    "java": Sample(
        "A.java",
        'class A {\n^public static void main(String[] a) { System.out.println("café"); } }\n',
        {"javac": f"javac A.java && {_JAVA} A"},
    ),
    "javascript": Sample("a.js", 'let a = "café";\n^console.log(a);\n', {"node": "node a.js"}),
    "go": Sample("a.go", 'package main\n^func main() { println("café") }\n', {"go": "go run a.go 2>&1"}),
    "rust": Sample("a.rs", 'fn main() {\n^println!("café"); }\n', {"rustc": "rustc a.rs && ./a"}),
    "python": Sample("a.py", 'a = "café"\n^print(a)\n', {"python3": "python3 a.py"}),
    "gdscript": Sample(
        "a.gd",
        'extends Reference\n^var text = "café"\n',
        {"godot3-server": _godot('print(load("res://a.gd").new().text)')},
    ),
    "ruby": Sample("a.rb", 'a = "café"\n^puts a\n', {"ruby": "ruby a.rb"}),
    "perl": Sample("a.pl", '$a = "café";\n^print $a;\n', {"perl": "perl a.pl"}),
    "shell": Sample("a.sh", 'set -e; a="café"\n^echo "$a"\n', {name: f"{name} -e a.sh" for name in ("bash", "zsh")}),
    "php": Sample("a.php", '<?php $a = "café";\n^echo $a;\n', {"php": "php a.php | grep -a ^caf"}),
    "lua": Sample(
        "a.lua", 'a = "café"\n^print(a)\n', {name: f"{name} a.lua" for name in ("lua5.1", "lua5.4", "luajit")}
    ),
    "cmake": Sample("a.cmake", 'set(a "café")\n^message(STATUS ${a})\n', {"cmake": "cmake -P a.cmake"}),
    "make": Sample("a.mk", "A = café\n^all:\n\t@echo $(A)\n", {"make": "make -f a.mk all"}),
    "powershell": Sample("a.ps1", '$a = "café"\n^Write-Output $a\n', {"pwsh": "pwsh -NoProfile -File a.ps1"}),
    "nsis": Sample("a.nsi", 'OutFile a.exe\n^!echo "café"\nSection\nSectionEnd\n', {"makensis": "makensis -V4 a.nsi"}),
    "xml": Sample(
        "a.xml",
        '<?xml version="1.0"?>\n^<a>café</a>\n',
        {
            "xmllint": "xmllint --xpath 'string(/a)' a.xml",
            "python3": _python('x.parse("a.xml").getroot().text', "xml.etree.ElementTree as x"),
        },
    ),
    "xml-document": Sample(
        "a.resx",
        '<?xml version="1.0"?>\n^<root><data name="a"><value>café</value></data></root>\n',
        {"xmllint": "xmllint --xpath 'string(//data)' a.resx"},
    ),
    "other-xml": Sample(
        "a.ts",
        '<?xml version="1.0"?>\n^<TS version="2.1" language="fr"><context><name>A</name>'
        "<message><source>a</source><translation>café</translation></message></context></TS>\n",
        {"lconvert": "lconvert -i a.ts -of po"},
    ),
    "json": Sample(
        "a.json",
        '{\n^"a": "café"}\n',
        {
            "node": """node -p 'JSON.parse(fs.readFileSync("a.json", "utf8")).a'""",
            "python3": _python('json.loads(open("a.json", "rb").read())', "json"),
            "jq": "jq .a a.json",
        },
    ),
    "yaml": Sample(
        "a.yaml",
        "a:\n  b: 1\n  ^c: café\n",
        {
            "python3": _python('yaml.safe_load(open("a.yaml", "rb"))["a"]["c"]', "yaml"),
            "ruby": """ruby -ryaml -e 'puts YAML.load_file("a.yaml")["a"]["c"]'""",
        },
    ),
    "toml": Sample(
        "a.toml", 'b = 1\n^a = "café"\n', {"python3": _python('tomllib.load(open("a.toml", "rb"))', "tomllib")}
    ),
    "properties": Sample(
        "a.properties",
        "a=caf\n^b=café\n",
        {
            "java Properties": _READ_PROPERTIES.format(
                "var p = new java.util.Properties(); p.load(in); "
                'System.out.println(p.get("a").toString() + p.get("b"));'
            ),
            "java ResourceBundle": _READ_PROPERTIES.format(
                "var p = new java.util.PropertyResourceBundle(in); "
                'System.out.println(p.getString("a") + p.getString("b"));'
            ),
        },
    ),
    "gettext": Sample(
        "a.po",
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n^msgid "a"\nmsgstr "café"\n',
        {"msgfmt": "msgfmt a.po && msgunfmt messages.mo"},
    ),
    "table": Sample(
        "a.csv",
        "key,fr\n^a,café\n",
        {"soffice": "soffice -env:UserInstallation=file://$PWD/u --convert-to fods a.csv && grep '>café' a.fods"},
    ),
    "godot-resource": Sample(
        "a.tres",
        '[gd_resource type="Resource" format=2]\n\n[resource]\n^resource_name = "café"\n',
        {"godot3-server": _godot('print(load("res://a.tres").resource_name)')},
    ),
    "gltf": Sample(
        "a.gltf",
        '{"asset": {"version": "2.0"}, "scene": 0,\n^"scenes": [{"nodes": [0]}], "nodes": [{"name": "café"}]}\n',
        {"assimp": "assimp info a.gltf -r"},
    ),
    "art-export": Sample("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n^o café\nf 1 2 3\n", {"assimp": "assimp info a.obj -r"}),
    "p4ignore": Sample(
        ".p4ignore",
        "first\n^café\n",
        {"p4": "export P4IGNORE=.p4ignore; p4 ignores -i first | grep -q ignored && p4 ignores -i café"},
    ),
    "gitignore": Sample(
        ".gitignore",
        "first\n^café\n",
        {"git": "git init -q && git check-ignore -q first && git check-ignore -q café && echo café"},
    ),
    "patch": Sample(
        "a.patch",
        "--- a/x\n+++ b/x\n^@@ -1 +1 @@\n-old\n+café\n",
        {
            "git": "echo old > x; git apply a.patch && cat x",
            "patch": "echo old > x; patch -tp1 < a.patch && cat x",
        },
    ),
}


def _works(sample, command, trial):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, sample.file).write_bytes(sample.content(trial))
        environment = os.environ | isolated_environment(folder) | {"LC_ALL": "C.UTF-8", "PWD": folder}
        done = subprocess.run(
            command, shell=True, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
    # A tool that passes bytes through gives the code page's.
    codecs = ("utf-8", "cp1252") if trial in (Form.CODE_PAGE.name, Form.UTF16.name) else ("utf-8",)
    return not done.returncode and any(TEXT.encode(codec) in done.stdout for codec in codecs)


def recorded():
    """For each kind and tool, whether each trial worked."""
    _, *rows = (re.split(r"\s{2,}", line) for line in RECORD.read_text("ascii").splitlines())
    return {
        (kind, tool): {trial: word == "works" for trial, word in zip(TRIALS, words, strict=True)}
        for kind, tool, *words in rows
    }


def record(kinds):
    results = recorded() if kinds else {}
    for kind in kinds or SAMPLES:
        for tool, command in SAMPLES[kind].readers.items():
            if not shutil.which(tool.split()[0]):
                sys.exit(f"{tool} is not on PATH")
            results[kind, tool] = {trial: _works(SAMPLES[kind], command, trial) for trial in TRIALS}
    rows = [("kind", "tool", *TRIALS)]
    rows += ((*key, *("works" if each else "fails" for each in trials.values())) for key, trials in results.items())
    lines = (f"{kind:<16}{tool:<21}" + "".join(f"{word:<11}" for word in words) for kind, tool, *words in rows)
    RECORD.write_text("".join(f"{line.rstrip()}\n" for line in lines), "ascii", newline="\n")


if __name__ == "__main__":
    record(sys.argv[1:])
