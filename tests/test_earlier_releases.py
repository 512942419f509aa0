"""What was written for an earlier release means the same today. Each .json of the data is its own output."""

import json
import re
from pathlib import Path

import pytest

from support.stand_in import StandIn

RELEASES = Path(__file__).parent / "data/releases"
FLAGS_OF_1_0 = "--user p4enc --config //depot/admin/p4enc.yaml --tickets tickets --log log"


def known_part(value, earlier):
    """Without the fields that have been added since."""
    if isinstance(value, dict) and isinstance(earlier, dict):
        return {key: known_part(value[key], earlier[key]) for key in earlier if key in value}
    if isinstance(value, list) and isinstance(earlier, list) and len(value) == len(earlier):
        return list(map(known_part, value, earlier))
    return value


@pytest.mark.parametrize("policy", ["1.0.0/every-key", "1.1.0/new-keys", "1.1.0/from-init"])
def test_a_policy_gives_each_path_the_same_settings(p4enc, policy):
    for path, earlier in json.loads((RELEASES / f"{policy}.json").read_bytes()).items():
        run = p4enc("explain", "--config", RELEASES / f"{policy}.yaml", path)
        settings = dict(re.findall(r"(?m)^ +([\w.-]+): (\[.*?\]|\S+)", run.out))
        assert (path, known_part(settings, earlier)) == (path, earlier)


def test_a_log_has_the_same_summary(p4enc):
    earlier = json.loads((RELEASES / "1.1.0/log-summary.json").read_bytes())
    run = p4enc("log", RELEASES / "1.1.0/log.jsonl", "--format", "json")
    assert (run.status, known_part(run.json, earlier)) == (0, earlier)


@pytest.mark.parametrize("flags", [FLAGS_OF_1_0, f"{FLAGS_OF_1_0} --request user-submit,-c,1"], ids=["1.0.0", "1.1.0"])
def test_a_trigger_line_still_refuses_and_logs_every_field(p4enc, request, flags):
    server = StandIn()
    request.addfinalizer(server.stop)
    server.submitted[b"//depot/admin/p4enc.yaml"] = [(RELEASES / "1.0.0/every-key.yaml").read_bytes()]
    server.files[b"//depot/Game/a.cpp"] = ("text", "add", "// 可能\nLock();\n".encode("cp932"))
    run = p4enc("trigger", "--change", "1", "--port", server.port, *flags.split())
    assert (run.status, "//depot/Game/a.cpp:1:5: error backslash-trail: " in run.out) == (1, True)
    refusal = json.loads((RELEASES / "1.1.0/log.jsonl").read_bytes().splitlines()[2])
    entry = json.loads(Path("log").read_bytes())
    assert {key: type(entry[key]) for key in refusal} == {key: type(value) for key, value in refusal.items()}
