"""Stream depots with a StreamDepth of 2, which the oldest servers lack."""

import pytest

from p4enc.admin.survey.folders import Folder, fold_branches


def patterns(mainline_by_stream, folder):
    root, made = Folder(), {}
    for stream, mainline in mainline_by_stream.items():
        current = root.child(b"st", b"st")
        for name in stream.encode().split(b"/"):
            current = current.child(name, name)
            current.mainline = current.mainline or mainline.encode()
        made[stream] = current.child(b"Src", b"Src")
        made[stream].files = {f"{stream}{number}".encode(): None for number in range(9 - len(made))}
    fold_branches(root)
    return b" ".join(made[folder].patterns()).decode()


@pytest.mark.parametrize(
    ("streams", "expected"),
    [
        ({"main/main": "a", "dev/x": "a", "release/1.0": "a"}, "//st/*/*/Src/..."),
        ({"A/main": "a", "A/dev": "a", "B/main": "b"}, "//st/*/*/Src/... -//st/B/*/Src/..."),
    ],
)
def test_a_stream_at_any_place_is_covered(streams, expected):
    assert patterns(streams, next(iter(streams))) == expected
