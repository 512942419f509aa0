"""Random work in a workspace: precheck, change and the real submit must give one verdict."""

import os
import random
import re

import pytest

from support.p4d import BOT, REQUEST, Workspace

SCALE = int(os.environ.get("P4ENC_FUZZ_SCALE", "1"))
STEPS = 10
LINES = [
    "int a;",
    "f();",
    "",
    "// 終了",
    "// 可能",
    'g("表示");',
    "/*中*/",
    "// it’s",
    "A=①",
    "$Id$",
    "$Author: 太郎 $",
]
CHARSETS = {"utf8": "utf-8", "shiftjis": "cp932", "eucjp": "euc_jis_2004", "cp936": "gbk", "utf16": "utf-16"}
FOLDERS = ["src", "src", "日本", "strict", "skipped"]
POLICY = """
extends: {preset}
paths:
  - {{match: //..., inherited: warning}}
  - {{match: //depot/strict/..., inherited: error}}
  - {{match: //depot/skipped/..., skip: true}}
"""


class Studio:
    def __init__(self, ws, chance):
        self.ws, self.chance, self.count = ws, chance, 0

    def new_name(self):
        self.count += 1
        return f"{self.chance.choice(FOLDERS)}/{self.count}{self.chance.choice(['.cpp', '.h', '.txt', '.ini'])}"

    def old_file(self):
        record = self.chance.choice(self.ws.run("files", "-e", "//..."))
        return record["depotFile"].decode().removeprefix("//depot/"), record["type"].decode(), int(record["rev"])

    def content(self, type):
        lines = self.chance.choices(LINES[: self.chance.choice([3, len(LINES)])], k=self.chance.randint(1, 4))
        text = "".join(line + self.chance.choice(["\n", "\r\n"]) for line in ["one two three four", *lines])
        if "utf16" in type or "unicode" in type:
            return text.encode("utf-16" if "utf16" in type else CHARSETS[self.ws.server.charset], "ignore")
        return text.encode(self.chance.choice(["utf-8", "utf-8-sig", "cp932", "gbk", "cp1252"]), "ignore")

    def add(self):
        types = ["text", "text", "text+k", "text+x", "binary", "utf16"]
        type = self.chance.choice(types + ["unicode"] * 3 * (self.ws.server.charset != "none"))
        self.ws.add(self.new_name(), self.content(type), type)

    def edit(self):
        name, type, _ = self.old_file()
        keeps_lines = "text" in type and self.chance.random() < 0.5
        self.ws.edit(name, (self.ws.root / name).read_bytes() + b"h();\n" if keeps_lines else self.content(type))

    def move(self):
        name = self.old_file()[0]
        self.ws.run("edit", name)
        self.ws.run("move", name, self.new_name())

    def copy(self):
        name, _, head = self.old_file()
        target = self.chance.choice([self.new_name(), self.old_file()[0]])
        self.ws.attempt("copy", *self.chance.choice([[], ["-v"]]), f"{name}#{self.chance.randint(1, head)}", target)

    def merge(self):
        self.ws.attempt("integrate", "-i", self.old_file()[0], self.old_file()[0])
        self.ws.attempt("resolve", self.chance.choice(["-am", "-at", "-ay"]))
        self.ws.attempt("resolve", "-ay")

    def back_out(self):
        name, _, head = self.old_file()
        self.ws.run("sync", f"{name}#{self.chance.randint(1, head)}")
        self.ws.attempt("edit", name)
        self.ws.run("sync", name)
        self.ws.attempt("resolve", "-ay")


def errors_in(output):
    return sorted(re.findall(r"\d+\.\w+:\d+:\d+: error [\w-]+", output))


@pytest.mark.parametrize("seed", range(4 * SCALE))
def test_one_verdict(start_server, p4enc, policy, monkeypatch, seed):
    chance = random.Random(seed)
    server = start_server(unicode=seed % 2 == 1, ignore_case=chance.random() < 0.5)
    if seed % 2:
        server.charset = chance.choice(list(CHARSETS))
        monkeypatch.setenv("P4CHARSET", server.charset)
    ws = Workspace(server, line_end=chance.choice(["unix", "win", "share"]))
    studio = Studio(ws, chance)
    for work in [studio.add] * 6 + [studio.edit] * 6:
        work()
        ws.commit()
    config = policy(POLICY.format(preset=chance.choice(["default", "cjk-source", "ue3"])))
    ws.protect(f"list user {BOT} * -//...", f"read user {BOT} * //...")
    ws.set_trigger(f"--config {config} {REQUEST}")

    def judged(*words):
        run = p4enc(*words, "--config", config, *ws.flags, "--max-per-rule", 3)
        assert run.status < 2, run.out
        return run.status == 0, errors_in(run.out)

    for _ in range(STEPS):
        action = chance.choice(["add", "edit", "move", "copy", "merge", "back_out", "populate"])
        if action == "populate":
            paths = [f"//depot/{studio.old_file()[0]}", f"//depot/{studio.new_name()}"]
            ws.run("copy", *paths)
        else:
            getattr(studio, action)()
        if not ws.run("opened"):
            continue
        local = judged("precheck", "--client", ws.name)
        change = ws.shelve()
        assert judged("change", change) == local, action
        by_cause = errors_in(p4enc("change", change, "--config", config, *ws.flags).out)
        from_shelf = action != "populate" and chance.random() < 0.3
        if from_shelf or action == "populate":
            ws.run("revert", "//...")
        if not from_shelf:
            ws.run("shelve", "-d", "-c", change)
        if action == "populate":
            outcome = ws.attempt("populate", "-d", "Branch", *paths)
        else:
            outcome = ws.submit("-e" if from_shelf else "-c", change)
        assert outcome.accepted == local[0], (action, outcome.output)
        assert errors_in(outcome.output) == by_cause, (action, outcome.output)
        if outcome.accepted:
            assert judged("change", ws.run("changes", "-m1", "-s", "submitted")[0]["change"].decode()) == local, action
        ws.run("revert", "//...")
        ws.run("sync", "-f")
