"""Perforce's wire protocol: frames of named values."""

import struct
from functools import reduce
from operator import xor


def encode(function, **values):
    body = b""
    for name, value in {**values, "func": function}.items():
        value = value if isinstance(value, bytes) else str(value).encode()
        body += name.encode() + b"\0" + struct.pack("<I", len(value)) + value + b"\0"
    length = struct.pack("<I", len(body))
    return bytes([reduce(xor, length)]) + length + body


def read_frame(stream):
    """The frame's bytes, its function and its positional arguments; None at the end."""
    header = stream.read(5)
    if len(header) < 5:
        return None
    body = stream.read(struct.unpack("<I", header[1:])[0])
    function, arguments, at = "", [], 0
    while at < len(body):
        name_end = body.index(b"\0", at)
        start = name_end + 5
        end = start + struct.unpack("<I", body[name_end + 1 : start])[0]
        if body[at:name_end] == b"func":
            function = body[start:end].decode()
        elif name_end == at:
            arguments.append(body[start:end])
        at = end + 1
    return header + body, function, arguments
