"""Seeded texts full of quotes, backslashes, references and spaces, which a tool parsed, misread and wrote again."""

import csv
import io
import json
import random
from functools import partial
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
SIGNS += ["\\", "\\\\", '"\\', '\\"', "\\n", "\n", "\t", "\xa0", "&nbsp;"]
SEEDS = range(50)


def misread(table, codec):
    return {key: read(text.encode(), codec, as_windows=True) for key, text in table.items()}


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
        damaged = misread(table, codec)
        got = parse(restored(write(table, chance), write(damaged, chance), **options))["report"]
        assert got == text or got == damaged["report"] or not set(got) <= set(text)
        whole += got == text
    assert whole > len(SEEDS) / 2


@pytest.mark.parametrize("added", ["", " more"])
@pytest.mark.parametrize("codec", ["cp932", "gbk", "cp949"])
@pytest.mark.parametrize("signs", ["\\", "\\\\", '\\"', '"\\', '""', "\\n", "    "])
@pytest.mark.parametrize("is_ascii", [False, True])
def test_an_eaten_sign_comes_back_with_all_of_its_escape(is_ascii, signs, codec, added):
    text = f"ok&lt;扉を開ける{signs}end"
    old, meant = PROOF | {"report": text}, PROOF | {"report": text + added}
    damaged = misread(meant, codec)
    got = json.loads(restored(*(json.dumps(each, indent=1, ensure_ascii=is_ascii) for each in (old, damaged))))
    assert got["report"] == meant["report"] or (added and got["report"] == damaged["report"])


@pytest.mark.parametrize(
    ("text", "codec", "old_width", "new_width"),
    [
        ('剣    打开门,剣\\"剣 end', "gbk", 1000, 22),
        ("Café\\剣\n입력&nbsp;おめでとう&おめでとう end", "cp932", 30, 22),
        ("입력&nbsp;打开门\xa0Café  ok,おめでとう    end", "cp949", 22, 1000),
    ],
)
@pytest.mark.parametrize("dumper", [yaml.CSafeDumper, yaml.SafeDumper])
def test_a_fold_parts_no_escape_and_hides_no_eaten_space(dumper, text, codec, old_width, new_width):
    table = PROOF | {"report": text}
    old = yaml.dump(table, Dumper=dumper, width=old_width)
    new = yaml.dump(misread(table, codec), Dumper=dumper, width=new_width)
    assert yaml.safe_load(restored(old, new, dialect=Dialect.YAML)) == table


@pytest.mark.parametrize("is_ascii", [False, True])
def test_a_space_and_its_reference_in_one_text_stay_apart(is_ascii):
    table = PROOF | {"report": "ok\xa0ok&nbsp;剣 end"}
    old = json.dumps(table, indent=1, ensure_ascii=False)
    assert json.loads(restored(old, json.dumps(misread(table, "cp932"), indent=1, ensure_ascii=is_ascii))) == table


def test_mojibake_alone_gives_no_backslash_to_a_quoted_text():
    damaged = misread(PROOF | {"typed": "打开门\\name"}, "gbk")
    got = json.loads(restored(*(json.dumps(each, indent=1, ensure_ascii=False) for each in (PROOF, damaged))))
    assert got == PROOF | {"typed": damaged["typed"]}


def test_an_escape_comes_back_from_mojibake_where_the_old_text_has_that_word():
    old = json.dumps(PROOF | {"report": "打开门\nend"}, indent=1, ensure_ascii=False)
    meant = old.replace('"report"', '"typed": "打开门\\nend now",\n "report"')
    assert restored(old, read(meant.encode(), "gbk", as_windows=True)) == meant


@pytest.mark.parametrize("text", ["Café Café<b>扉を開ける: end", "おめでとう 扉を開ける\\end"])
def test_a_line_of_yaml_that_lost_its_quotes_is_given_no_sign_that_needs_them(text):
    old = yaml.dump(PROOF | {"report": text}, default_style='"', width=1000).replace('"report"', "report")
    damaged = misread(PROOF | {"report": text}, "gbk")
    new = yaml.dump(damaged, allow_unicode=True, width=1000) + "  more\n"
    got = yaml.safe_load(restored(old, new, dialect=Dialect.YAML))["report"]
    assert got == f"{text} more" or not set(got) <= set(f"{text} more")


@pytest.mark.parametrize("old_quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("new_quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_two_eaten_quotes_come_back_as_their_cell_spells_them(old_quoting, new_quoting):
    table = PROOF | {"report": '입력&nbsp;扉を開ける"\\打开门"\\end'}
    old, new = io.StringIO(), io.StringIO()
    csv.writer(old, quoting=old_quoting).writerows(table.items())
    csv.writer(new, quoting=new_quoting).writerows(misread(table, "cp949").items())
    assert FORMS["csv"][1](restored(old.getvalue(), new.getvalue(), is_table=True)) == table


@pytest.mark.parametrize("ending", ["\\", "\\\\\\"])
def test_the_backslash_that_continued_a_line_comes_back(ending):
    old = yaml.dump(PROOF, allow_unicode=True) + f'report: "입력, ok\\t扉を開ける{ending}\n  end"\n'
    new = read(old.encode(), "cp949", as_windows=True)
    assert restored(old, new, dialect=Dialect.YAML) == old


@pytest.mark.parametrize(
    ("text", "added", "codec"),
    [("剣,剣\n剣&nbsp;ok<b>end", "", "cp949"), ("おめでとう: おめでとう    end", " more", "gbk")],
)
def test_one_line_of_a_folded_text_is_not_restored_by_its_place(text, added, codec):
    old, damaged = PROOF | {"report": text}, misread(PROOF | {"report": text + added}, codec)
    dump = partial(yaml.dump, Dumper=yaml.CSafeDumper, width=22)
    got = yaml.safe_load(restored(dump(old, allow_unicode=not added), dump(damaged), dialect=Dialect.YAML))["report"]
    assert got in (text + added, damaged["report"])


def test_a_bare_quote_comes_back_doubled_in_a_cell_that_gained_quotes():
    table = PROOF | {"report": '입력&nbsp;扉を開ける"end'}
    old = "".join(f"{key},{text}\n" for key, text in table.items())
    new = "".join(f'"{key}","{text}"\n' for key, text in misread(table, "cp949").items())
    assert FORMS["csv"][1](restored(old, new, is_table=True)) == table


def as_ini(table):
    return "".join(f"{key}={text}\n" for key, text in table.items())


def test_outside_quotes_mojibake_gives_back_its_backslash():
    meant = PROOF | {"typed": "打开门\\name"}
    assert restored(as_ini(PROOF), as_ini(misread(meant, "gbk"))) == as_ini(meant)


def test_a_backslash_that_mojibake_spared_does_not_keep_it_from_a_quoted_text():
    meant = PROOF | {"typed": "保存\\name"}
    old, new = (json.dumps(each, indent=1, ensure_ascii=False) for each in (PROOF, misread(meant, "gbk")))
    assert json.loads(restored(old, new)) == meant


def test_an_old_word_that_lost_no_byte_comes_back_however_often_it_stands():
    old = PROOF | {"save": "保存"}
    damaged = misread(old | {"typed": "保存 剣"}, "gbk")
    assert restored(as_ini(old), as_ini(damaged)) == as_ini(old | {"typed": f"保存 {damaged['typed'].split()[1]}"})
