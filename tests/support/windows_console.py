"""Stands in for someone at P4V. It starts the command line in LINE, and attaches to the Command Prompt that this opens.

Each time the prompt is back, it prints the screen as one JSON line, and types the next line of its input.
"""

import ctypes
import json
import os
import re
import struct
import subprocess
import sys
import time
from ctypes import byref, wintypes

COLUMNS, ROWS = 600, 200  # So that no command wraps.
kernel = ctypes.WinDLL("kernel32")


def child_of(parent):
    snapshot = kernel.CreateToolhelp32Snapshot(2, 0)
    entry = ctypes.create_string_buffer(struct.pack("I", 568), 568)  # PROCESSENTRY32W
    is_found = kernel.Process32FirstW(snapshot, entry)
    while is_found:
        process, its_parent = struct.unpack_from("8xI20xI", entry)
        if its_parent == parent and entry.raw[44:].decode("utf-16-le").lower().startswith("cmd.exe"):
            return process
        is_found = kernel.Process32NextW(snapshot, entry)
    sys.exit("no Command Prompt is open")


def screen_at_prompt(screen):
    cells = ctypes.create_unicode_buffer(COLUMNS * ROWS)
    for _ in range(1200):
        kernel.ReadConsoleOutputCharacterW(screen, cells, COLUMNS * ROWS, 0, byref(wintypes.DWORD()))
        text = cells.value
        text = "\n".join(text[start : start + COLUMNS].rstrip() for start in range(0, len(text), COLUMNS)).strip()
        if prompt := re.search(r"^[A-Z]:\\[^>\n]*>\Z", text, re.MULTILINE):
            return text[: prompt.start()]
        time.sleep(0.1)
    sys.exit(f"the prompt did not come back: {text!a}")


def type_line(keyboard, line):
    keys = b"".join(struct.pack("HxxiHHHHI", 1, 1, 1, 13 * (key == "\r"), 0, ord(key), 0) for key in line + "\r")
    kernel.WriteConsoleInputW(keyboard, keys, len(line) + 1, byref(wintypes.DWORD()))


tool = subprocess.Popen(os.environ["LINE"])
assert tool.wait() == 0
kernel.FreeConsole()
while not kernel.AttachConsole(child_of(tool.pid)):
    time.sleep(0.02)
keyboard, screen = (kernel.CreateFileW(name, 0xC0000000, 3, None, 3, 0, None) for name in ("CONIN$", "CONOUT$"))
assert kernel.SetConsoleScreenBufferSize(screen, ROWS << 16 | COLUMNS)
try:
    print(json.dumps(screen_at_prompt(screen)), flush=True)
    for line in sys.stdin:
        kernel.FillConsoleOutputCharacterW(screen, ord(" "), COLUMNS * ROWS, 0, byref(wintypes.DWORD()))
        kernel.SetConsoleCursorPosition(screen, 0)
        type_line(keyboard, json.loads(line))
        print(json.dumps(screen_at_prompt(screen).partition("\n")[2]), flush=True)
finally:
    type_line(keyboard, "exit")
