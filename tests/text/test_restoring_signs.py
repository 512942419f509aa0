"""Seeded texts full of quotes, references and spaces, which a tool parsed, misread and wrote again."""

import csv
import io
import json
import random
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
import yaml

from p4enc.text.damage.accident import read
from p4enc.text.escapes import Dialect
from support.comparing import restored

PROOF = {"door": "扉を開ける", "bridge": "橋は通行止めです", "night": "北の夜は早いのだ、火を起こそう"}
WORDS = ["입력", "おめでとう", "剣", "ok", "扉を開ける", "Café", "打开门"]
SIGNS = [" ", " ", "  ", "    ", ", ", ",", '"', "'", "<b>", "&", "&lt;", ": ", "!", "{0}", "%s"]
SEEDS = range(50)


def as_json(table, chance):
    return json.dumps(table, indent=1, ensure_ascii=chance.random() < 0.3)


def as_csv(table, chance):
    written = io.StringIO()
    csv.writer(written, quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])).writerows(table.items())
    return written.getvalue()


def as_xml(table, _):
    return "<r>\n" + "".join(f'<t id="{key}">{escape(text)}</t>\n' for key, text in table.items()) + "</r>\n"


def as_yaml(table, chance):
    dumper, width = chance.choice([yaml.CSafeDumper, yaml.SafeDumper]), chance.choice([22, 30, 1000])
    return yaml.dump(table, Dumper=dumper, width=width, allow_unicode=chance.random() < 0.5)


FORMS = {
    "json": (as_json, json.loads, {}),
    "csv": (as_csv, lambda text: dict(csv.reader(io.StringIO(text), strict=True)), {"is_table": True}),
    "xml": (as_xml, lambda text: {each.get("id"): each.text for each in ElementTree.fromstring(text)}, {}),
    "yaml": (as_yaml, yaml.safe_load, {"dialect": Dialect.YAML}),
}


@pytest.mark.parametrize("codec", ["cp932", "gbk", "cp949"])
@pytest.mark.parametrize("form", FORMS)
def test_a_text_comes_back_exactly_or_still_shows_its_damage(form, codec):
    write, parse, options = FORMS[form]
    whole = 0
    for chance in map(random.Random, SEEDS):
        text = "".join(chance.choice(WORDS) + chance.choice(SIGNS) for _ in range(chance.randint(1, 5))) + "end"
        table = PROOF | {"report": text}
        damaged = {key: read(each.encode(), codec, as_windows=True) for key, each in table.items()}
        got = parse(restored(write(table, chance), write(damaged, chance), **options))["report"]
        assert got == text or got == damaged["report"] or not set(got) <= set(text)
        whole += got == text
    assert whole > len(SEEDS) / 2
