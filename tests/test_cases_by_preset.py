"""Small inputs of kinds that public projects have met, each through `p4enc check` under a preset."""

import pytest

STRING_TABLE = '#pragma code_page({})\r\nSTRINGTABLE\r\nBEGIN\r\n 1 "{}"\r\nEND\r\n'
SETTINGS = "[Core]\r\nFirstSetting=Value\r\nSecondSetting=Value\r\nThirdSetting=Value\r\nFourthSetting=Value\r\n"

# By name: the preset, the file, its type, its content (text is saved as UTF-8), and every error.
CASES = {
    "replacement characters": (
        "ue5", "a.h", "text", "\ufeffint a;\n// \ufffd\ufffd\ufffd\u0274\ufffd\ufffd.\nvoid Gen();\n",
        [("garbled-text", 2)],
    ),
    "replacement characters read again as korean": (
        "ue5", "a.h", "text", "// 占쏙옙占쏙옙.\nint a;\n", [("garbled-text", 1)]
    ),
    "utf-8 read as latin-1": (
        "ue5", "sk.po", "text", 'msgid "Next level"\nmsgstr "Ďalšia úroveň"\n'.encode().decode("latin-1"),
        [("garbled-text", 2)],
    ),
    "korean read as 1252": (
        "ue5", "a.cpp", "text", "int a;\n// 무기를 장비합니다\n".encode("cp949").decode("cp1252"), [("garbled-text", 2)]
    ),
    "damage inside utf-16": (
        "ue3", "a.jpn", "utf16", "[Menu]\r\nA=\ufffd\ufffd\ufffdb\ufffd\r\n".encode("utf-16"), [("garbled-text", 2)]
    ),
    "sound european text": (
        "ue5", "a.po", "text", 'msgstr "NÃO É POSSÍVEL"\nmsgstr "TERMINÉ\xa0!"\nmsgstr "Âge, Größe, ÞÓRÐUR"\n', []
    ),
    "batch file with a bom": ("ue5", "a.cmd", "text", "\ufeff@echo off\r\n", [("tool-misread", 1)]),
    "powershell with no bom": ("ue5", "a.ps1", "text", 'Write-Host "Done — packing"\r\n', [("tool-misread", 1)]),
    "python in utf-16": ("default", "a.py", "utf16", "print(1)\r\n".encode("utf-16"), [("tool-misread", 1)]),
    "rc that says 1252 and is utf-8": (
        "ue5", "a.rc", "text", STRING_TABLE.format(1252, "© Studio"), [("tool-misread", 4)]
    ),
    "rc that says utf-8": ("ue5", "a.rc", "text", STRING_TABLE.format(65001, "你好"), []),
    "string table": ("ue5", "Lines.csv", "text", "Key,SourceString\r\nHi,こんにちは\r\n", []),
    "visual studio project": ("ue5", "a.vcxproj", "text", "\ufeff<Project/>\r\n", []),
    "unreal skips a shader's bom": ("ue5", "a.usf", "text", "\ufefffloat4 F() { return 1; }\n", []),
    "utf-16 appended to ascii": (
        "default", "a.ini", "text", SETTINGS.encode() + "New=3\r\n".encode("utf-16-le"), [("wrong-type", 6)]
    ),
    "8-bit lines appended to utf-16": (
        "default", "a.int", "utf16", "\ufeff[A]\r\n".encode("utf-16-le") + b"Name=Player One\nName=Player Two\n",
        [("bad-utf16", 2)],
    ),
    "utf-16 with translated line ends as binary": (
        "ue3", "a.int", "binary+l",
        "\ufeff[A]\r\nA=1\r\nB=2\r\nC=3\r\n".encode("utf-16-le").replace(b"\n", b"\r\n"), [("bad-utf16", 2)],
    ),
}  # fmt: skip


@pytest.mark.parametrize(("preset", "name", "type", "content", "errors"), CASES.values(), ids=CASES)
def test_verdict(p4enc, policy, tmp_path, preset, name, type, content, errors):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    run = p4enc("check", "--type", type, "--format", "json", "--config", policy(f"extends: {preset}"), name)
    assert [(rule, line) for _, line, rule, severity in run.places if severity == "error"] == errors
    assert run.status == (1 if errors else 0)
