"""Which text goes back where. In each edit, ⟦ and ⟧ mark text that the accident struck and that must stay as it is."""

import csv
import io
import json
import re
import xml.sax.saxutils

import pytest
import yaml

from p4enc.text.damage import revisions
from p4enc.text.damage.accident import read
from p4enc.text.damage.layouts import Node
from p4enc.text.damage.pairing import Pair
from p4enc.text.damage.placing import Placing, _outcomes, without_same_ends
from p4enc.text.damage.replay import AS_MARKS, Manner, Trip, best_fit, look_alikes, undone
from p4enc.text.damage.spelling import Speller
from p4enc.text.damage.tracing import Splice, spliced, trace, trace_words
from p4enc.text.damage.words import is_telling, may_be_a_question
from p4enc.text.encodings import SIGN_EXTENDED
from p4enc.text.escapes import Dialect
from support.comparing import compare, restored

DOOR, BRIDGE, NIGHT = "扉を開ける", "橋は通行止めです", "北の夜は早いのだ、火を起こそう"
PROOF = f"Door={DOOR}\nBridge={BRIDGE}\nNight={NIGHT}\n"
GERMAN = "Door=Tür schließen\nBack=Zurück zum Menü\nOpen=Öffnen\n"


def as_marks(text):
    return text.encode("ascii", "replace").decode()


def saved_as_1252(text):
    return text.encode("cp1252", "replace").decode("cp1252")


def read_as(codec):
    return lambda text: read(text.encode(), codec, as_windows=True)


def check(old, edited, accident=as_marks, **options):
    new, expected = accident(re.sub("[⟦⟧]", "", edited)), re.sub("⟦(.*?)⟧", lambda left: accident(left[1]), edited)
    assert restored(old, new, **options) == expected


def sections(*texts):
    return "".join(f"[S{number}]\nA={text}\n" for number, text in enumerate(texts))


def test_where_much_was_reworded_a_text_that_kept_its_length_may_have_been_too():
    old, reworded = [DOOR, BRIDGE, NIGHT], [f"⟦{DOOR}よ⟧", f"⟦{BRIDGE}よ⟧", f"⟦{NIGHT}よ⟧"]
    kept = ["剣" * length for length in range(2, 14)]
    check(sections(*old, *kept[:5]), sections(*reworded, *(f"⟦{text}⟧" for text in kept[:5])))
    check(sections(*old, *kept), sections(*reworded, *kept))


def test_two_rewordings_cast_doubt_on_a_short_list_and_one_does_not():
    old = f"{PROOF}Sword=鉄の剣\n"
    check(old, old.replace(DOOR, f"⟦{DOOR}よ⟧"))
    check(old, f"Door=⟦{DOOR}よ⟧\nBridge=⟦{BRIDGE}よ⟧\nNight=⟦{NIGHT}⟧\nSword=⟦鉄の剣⟧\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A=wählen\nB=wühlen\n", "C=⟦wühlen⟧\n"),  # Two old words would give it.
        ("A=wählen\nB=w?hlen\n", "C=w?hlen ⟦Türgriff⟧\n"),  # It was there before.
        ("A=Bär\n", "C=⟦Bór⟧\n"),  # Too few letters are left.
        ("A=HTML形式で保存する\n", "C=⟦HTML文書を読み込む⟧\n"),  # Or too few for its length.
        ("A=Buy 鉄の剣\n", "A=Sell ⟦木の盾⟧\n"),  # The words beside it were replaced.
        ("A=攻撃 or 防御力\n", "A=⟦回避⟧\n"),
        ("A=鉄の剣 x\n", "A=(⟦木の盾⟧) x\n"),
        ("A=鉄の剣\nB=炎の大剣\n", "A=⟦氷の大剣⟧\n"),  # It has a key, so a neighbour's length says nothing.
        ("A=鉄の剣\n", "A=⟦木の盾⟧⟦だ⟧\n"),
        ("A=鉄 剣\n", "A=⟦木盾⟧\n"),
        ("A=鉄剣\n", "A=⟦木⟧ ⟦盾⟧\n"),
        ("A=Größe\n", "A=⟦Grüßt⟧\n"),
        ("A=Café\n", "A=⟦Cafés⟧\n"),
    ],
)
def test_other_text_that_leaves_the_same_marks_is_not_given_the_old_wording(old, new):
    more = "".join(f"More{length}={'剣' * length}\n" for length in range(9, 18))
    check(GERMAN + old + more, GERMAN + new + more)


def test_a_short_word_is_no_surer_for_the_accents_that_it_kept():
    polish = "Door=Zamknięte drzwi\nBack=Powrót później\nSave=Zapisać postęp\n"
    check(polish + "A=łóżko\n", polish + "B=⟦żółko⟧\n", saved_as_1252)


def test_new_mojibake_is_undone_only_where_all_of_a_passage_can_be():
    check(PROOF, f"{PROOF}New=⟦攻撃 旅の宿 は⟧\nNext=攻撃\n", read_as("gbk"))


def test_text_that_a_misreading_garbled_comes_back_under_a_new_key():
    check(f"{PROOF}A=攻撃開始\n", f"B=攻撃開始\n{PROOF}", read_as("gbk"))


def test_mojibake_that_lost_bytes_comes_back_only_as_often_as_it_stood():
    old = f"{PROOF}A=светове\n"
    check(old, f"B=светове\n{PROOF}", read_as("cp932"))
    check(old, f"{old}B=⟦цветове⟧\n", read_as("cp932"))


def test_in_xml_a_row_that_was_reworded_casts_doubt_on_the_text_that_kept_its_length():
    row = "<row id='1'><en>{}</en><uk>{}</uk><ko>{}</ko><zh>{}</zh></row>"
    old, edited = (
        row.format("Inuit", "Інуіти", "이뉴잇", "因纽特人"),
        row.format("Thai", "⟦Тайці⟧", "⟦태국 사람⟧", "⟦泰国的人⟧"),
    )
    check(in_markup(NIGHT, old), in_markup(NIGHT, edited))


def in_json(**values):
    return json.dumps({"door": DOOR, "bridge": BRIDGE, "night": NIGHT, **values}, ensure_ascii=False, indent=1)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("鉄の剣", {"one": "⟦木の盾⟧"}),
        ({"one": "鉄の剣"}, "⟦木の盾⟧"),
        # Items that only share a value which others have too.
        (
            [{"id": "a", "kind": "arm", "ja": "鉄の剣"}, {"id": "b", "kind": "arm", "ja": "銅の斧"}],
            [{"id": "c", "kind": "arm", "ja": "⟦木の盾⟧"}],
        ),
        # One that has a part of each of two.
        (
            [{"id": "a", "n": "1", "ja": "鉄の剣"}, {"id": "b", "n": "2", "ja": "銅の斧"}],
            [{"id": "a", "n": "2", "ja": "⟦木の盾⟧"}],
        ),
        # Two that have a part each of one.
        (
            [{"id": "a", "n": "1", "ja": "鉄の剣"}, {"id": "z", "n": "9", "ja": "炎の大剣"}],
            [{"id": "a", "n": "2", "ja": "鉄の剣"}, {"id": "b", "n": "1", "ja": "⟦木の盾⟧"}],
        ),
        ([{"id": "7", "en": "Sword", "ja": "鉄の剣"}], [{"id": "8", "en": "Sword", "ja": "⟦木の盾⟧"}]),
        ([{"id": "a", "en": "Sword", "ja": "鉄の剣"}], [{"id": "a", "en": "Shield", "ja": "⟦木の盾⟧"}]),
        ([{"id": "a", "en": "Sword", "ja": "a 鉄の剣 b"}], [{"id": "a", "en": "Shield", "ja": "a ⟦木の盾⟧ b c"}]),
        ([{"id": "a", "n": "5", "ja": "鉄の剣"}], [{"id": "a", "n": "6", "ja": "鉄の剣"}]),
        ([{"id": "a", "old": "x", "ja": "鉄の剣"}], [{"id": "a", "ja": "鉄の剣"}]),
        (
            [{"id": "a", "en": "Sword", "all": [{"id": "x", "ja": "鉄の剣"}]}],
            [{"id": "a", "en": "Shield", "all": [{"id": "x", "ja": "⟦木の盾⟧"}]}],
        ),
    ],
)
def test_an_item_gets_text_only_from_its_old_self(old, new):
    check(in_json(items=old, end="end"), in_json(items=new, end="end"))


def in_po(*entries):
    return "".join(f'msgid "{english}"\nmsgstr "{text}"\n\n' for english, text in entries)


def test_a_catalogues_entry_is_known_by_its_english_though_that_is_not_all_ascii():
    others = [("Door", DOOR), ("Bridge", BRIDGE), ("Night", NIGHT)]
    wait, hammer = ("Wait… who goes there?", "待て、誰だ"), ("The smith’s hammer", "鍛冶屋の槌")
    check(in_po(wait, *others, hammer), in_po(hammer, *others, wait), dialect=Dialect.PO)
    check(in_po(hammer, *others), in_po(*others, ("The ⟦giant’s⟧ hammer", "⟦巨人の金槌⟧")), dialect=Dialect.PO)
    for accident in as_marks, saved_as_1252:
        check(
            in_po(("Get the “sword”", "剣を取る"), *others),
            in_po(*others, ("Get the ⟦“shield”⟧", "⟦盾を取る⟧")),
            accident,
            dialect=Dialect.PO,
        )


def test_nesting_too_deep_to_follow_leaves_only_its_own_text():
    old = in_json(deep="@", items=["@"]).replace('"@"', '{"a":' * 1500 + '"鉄の剣"' + "}" * 1500)
    assert restored(old, as_marks(old)).startswith(in_json()[:-2])


def test_in_code_a_line_that_is_as_it_was_knows_better_than_its_braces():
    old = f'void a() {{\n  int n;\n  x = "{DOOR}";\n  y = "{BRIDGE}";\n  z = "{NIGHT}";\n  Run("fast");\n}}\n'
    check(old, old.replace("fast", "slow"), dialect=Dialect.PROGRAM)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("// 鉄の剣\n// 銅の斧\n", "// ⟦銅の斧⟧\n"),
        ("f(1);\n// 鉄の剣\ng(1);\n", "h(2);\n// ⟦木の盾⟧\ni(2);\n"),
        ('f(1);\n"鉄の剣",\ng(1);\n', 'f(1);\n"⟦木の盾⟧",\ni(2);\n'),
        ('f(1);\n"鉄の剣",\ng(1);\n', 'h(2);\n"⟦木の盾⟧",\ng(1);\n'),
        ('f(1);\n"鉄の剣",\ng(1);\n', 'f(1);\n"鉄の剣",\ng(1);\n'),
        ("f(1);\n// 鉄の剣\ng(1);\n", "h(2);\n// 鉄の剣\ng(1);\n"),  # A comment is about what follows it.
        ('f(1);\n{\n"鉄の剣"\n}\ng(1);\n', 'h(2);\n{\n"⟦木の盾⟧"\n}\ni(2);\n'),
        # The lengths of many words tell a text from others, beside one neighbour.
        ('f(1);\n"문을 열고 들어가 봐",\ng(1);\n', 'f(1);\n"문을 열고 들어가 봐",\ni(2);\n'),
        ('f(1);\n"문을 열고 들어가 봐",\ng(1);\n', 'h(2);\n"문을 열고 들어가 봐",\ng(1);\n'),
        ('f(1);\n"문을 열고 들어가 봐",\ng(1);\n', 'h(2);\n"⟦칼을 들고 나아가 줘⟧",\ni(2);\n'),
        ('f(1);\n"Tür für Öl",\ng(1);\n', 'f(1);\n"Tür für Öl",\ni(2);\n'),
        ('f(1);\n"Tür",\ng(1);\n', 'f(1);\n"Tür",\ni(2);\n'),
        ('f(1);\n"Tür",\ng(1);\n', 'h(2);\n"Tür",\ng(1);\n'),
        ('f(1);\n"Tür",\ng(1);\n', 'h(2);\n"Tür",\ni(2);\n'),
        ('Say(hero, "鉄の剣");\nf(1);\n', 'Say(king, "⟦木の盾⟧");\nf(1);\n'),
        ('Say("鉄の剣");\nSay("銅の斧");\nf(1);\n', 'Say("⟦銅の斧⟧");\nf(1);\n'),
    ],
)
def test_a_line_with_no_key_needs_both_of_its_neighbours(old, new):
    start = f"int a; // {DOOR}\nint b; // {BRIDGE}\nint c; // {NIGHT}\n"
    end = "".join(f"int n{length}; // {'剣' * length}\n" for length in range(9, 18))
    check(start + old + end, start + new + end, dialect=Dialect.PROGRAM)


LONG = "Nacht fällt früh im Norden, also zünde ein Feuer an, bevor die Wölfe über die Hügel kommen"
KOREAN = "북쪽은 밤이 일찍 오니 늑대가 언덕에서 내려오기 전에 불을 피우세요 그리고 문을 닫으세요"


@pytest.mark.parametrize("accident", [as_marks, read_as("cp1252"), read_as("cp932"), read_as("gbk"), read_as("cp949")])
@pytest.mark.parametrize("text", [LONG, KOREAN])
@pytest.mark.parametrize("style", [None, '"'])
def test_a_text_that_yaml_has_folded_comes_back_whole(accident, text, style):
    table = {"door": DOOR, "bridge": BRIDGE, "long": text}
    old = yaml.dump(table, Dumper=yaml.CSafeDumper, allow_unicode=True, width=1000)
    damaged = {key: accident(value) for key, value in table.items()}
    new = yaml.dump(damaged, Dumper=yaml.CSafeDumper, allow_unicode=True, width=30, default_style=style)
    assert yaml.safe_load(restored(old, new, dialect=Dialect.YAML)) == table


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"剣"', "?", "剣"),
        ("\"\\u5263 'x'\"", "'? ''x'''", "\"\\u5263 'x'\""),
        ('"\\u5263"', "'?'", '"\\u5263"'),
        ('"\\u5263x"', "?x", '"\\u5263x"'),
        ("剣", "'?'", "'剣'"),
    ],
)
def test_yaml_gets_the_quotes_that_its_spelling_needs(old, new, expected):
    start = f"a: {DOOR}\nb: {BRIDGE}\nc: {NIGHT}\n"
    assert (
        restored(f"{start}d: {old}\n", f"{as_marks(start)}d: {new}\n", dialect=Dialect.YAML)
        == f"{start}d: {expected}\n"
    )


def test_a_cell_gets_quotes_if_its_old_text_needs_them():
    start = f"id,ja\na,{DOOR}\nb,{BRIDGE}\nc,{NIGHT}\n"
    old, new = f'{start}d,"剣,盾です"\n', f"{as_marks(start)}d,?,???\n".replace("?,???", '"?,???"')
    assert restored(old, new, is_table=True) == old
    lost_comma = read_as("gbk")
    old = f'{start}d,"剣,盾です"\ne,"剣"\n'
    new = "".join(
        f"{key},{lost_comma(text)}\n"
        for key, text in [("id", "ja"), ("a", DOOR), ("b", BRIDGE), ("c", NIGHT), ("d", "剣,盾です"), ("e", "剣")]
    )
    assert restored(old, new, is_table=True) == f'{start}d,"剣,盾です"\ne,剣\n'


def test_signs_are_spelt_as_the_file_spells_them():
    start = f"<t>\n<a>{DOOR}</a>\n<b>{BRIDGE}</b>\n<c>{NIGHT}</c>\n"
    xml = f"{start}<d>剣 &amp; 盾 &lt; 斧</d>\n<!-- & -->\n</t>\n"
    for text in xml, f"{PROOF}A=剣 & 盾\nB=Type &amp; for it\n", f"{PROOF}A=剣 \\u0026 盾\n":
        check(text, text, read_as("cp1252"))


def test_a_file_that_was_all_escapes_gets_escapes_though_none_is_left():
    old = json.dumps(json.loads(in_json()), indent=1)
    assert restored(old, as_marks(in_json())) == old


def test_a_tool_that_begins_to_escape_leaves_signs_as_they_are():
    table = json.loads(in_json(sign="剣's <盾>"))
    new = json.dumps({key: read_as("cp1252")(text) for key, text in table.items()}, indent=1)
    assert restored(in_json(sign=table["sign"]), new) == json.dumps(table, indent=1)


def test_a_file_that_escapes_only_some_characters_goes_on_so():
    old = f"{PROOF}A=剣\\u00a0盾\nB=\\u00a0\n"
    assert restored(old, as_marks(PROOF) + "A=???\nB=\\u00a0\nC=é\n") == old + "C=é\n"


MARKS, NO_ACCIDENT = [AS_MARKS], []
AS_GBK, AS_SHIFT_JIS = ([(Trip("utf-8", codec, Manner.WINDOWS),)] for codec in ("gbk", "cp932"))
AS_UTF8, FROM_SHIFT_JIS = ([(Trip(codec, "utf-8"),)] for codec in ("cp1252", "cp932"))
AS_1252 = [(Trip("utf-8", "cp1252"),)]


@pytest.mark.parametrize(
    ("old", "new", "replays", "expected"),
    [
        ("剣 盾", "?  ?", MARKS, "剣  盾"),
        ("剣", ' "?" ', MARKS, ' "剣" '),
        ("剣.盾", '?."?', MARKS, '剣."盾'),
        ("剣.盾", "?. ?", MARKS, None),
        ("aéü", "a????", NO_ACCIDENT, None),
        ("× a", "xa", NO_ACCIDENT, None),
        ("×", "×a", NO_ACCIDENT, None),
        ("剣,盾", "?;?", MARKS, None),
        ("剣. a", "?.a", MARKS, None),
        ("剣 a", "? a", MARKS, "剣 a"),
        ("a 剣", "a?", MARKS, None),
        ("剣 a b", "? ab", MARKS, None),
        ("剣 . a", "? .a", MARKS, None),
        ("剣 ", "?", MARKS, "剣"),
        (" 剣", "?", MARKS, "剣"),
        ("é a", "ea", NO_ACCIDENT, None),
        ("剣", "? x", MARKS, None),
        ("剣", "??", MARKS, None),
        ("剣盾", "?", MARKS, None),
        ("剣a", "?ab", MARKS, None),
        ("a 剣", "ab ?", MARKS, None),
        ("a 剣", "? ?", MARKS, None),
        ("剣.", "?", MARKS, None),
        ('剣"', "?", MARKS, "剣"),
        ("Größe", "Gr?e", MARKS, "Größe"),
        ("Größe", "Gr????e", MARKS, "Größe"),
        ("Größe", "Gre", MARKS, None),
        ("剣。", "鍓ｃ€?", AS_GBK, "剣。"),
        ("は,a", "銇?a", AS_GBK, "は,a"),
        ("は,a", "銇?,a", AS_GBK, "は,a"),
        ("は,,a", "銇?,a", AS_GBK, "は,,a"),
        ("攻撃,a", "鏀绘拑a", AS_GBK, None),
        ('"攻撃', "鏀绘拑", AS_GBK, None),
        ("é", "??", NO_ACCIDENT, None),
        ("aé", "a??", NO_ACCIDENT, "aé"),
        ("a剣", "a???", NO_ACCIDENT, None),
        ("éü", "????", NO_ACCIDENT, None),
        ("aé", "?é", NO_ACCIDENT, None),
        ("aé", "a", NO_ACCIDENT, None),
        ("aé", "ax", NO_ACCIDENT, None),
        ("aé", "ae", NO_ACCIDENT, "aé"),
        ("é", "\ufffd\ufffd", NO_ACCIDENT, None),
        ("aéb", "a\ufffd\ufffdb", NO_ACCIDENT, "aéb"),
        ("aéüb", "a\ufffd\ufffdb", NO_ACCIDENT, "aéüb"),
        ("éü", "\ufffd\ufffd\ufffd", NO_ACCIDENT, None),
        ("“a”", '""a""', NO_ACCIDENT, "“a”"),
        ("“a”", '\\"a\\"', NO_ACCIDENT, "“a”"),
        ("aé", 'a\\"', NO_ACCIDENT, None),
        ("“a", "x.a", NO_ACCIDENT, None),
        ("café noir", "caf?noir", NO_ACCIDENT, "café noir"),
        ("à b", "?b", NO_ACCIDENT, "à b"),
        ("剣盾 a", "??a", NO_ACCIDENT, None),
        ("café.noir", "caf?noir", NO_ACCIDENT, None),
        ("café noir", "cafenoir", NO_ACCIDENT, None),
        ("café é", "caf??", NO_ACCIDENT, None),
    ],
)
def test_a_text_is_traced_only_if_accident_and_layout_are_all_that_changed(old, new, replays, expected):
    splices = trace(old, new, replays)
    assert (None if splices is None else spliced(new, splices)) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('f(1, "剣盾")', 'f(2, "??")', 'f(2, "剣盾")'),
        ("a 剣盾 b", "c ?? d", "c 剣盾 d"),
        ("a // 剣盾", "a = b ?? c", None),
        ('f(1, "剣盾")', 'f(2, "???")', None),
        ('f("剣盾")', 'f("??", "??")', None),
    ],
)
def test_beside_changed_ascii_every_damaged_word_must_agree(old, new, expected):
    splices = trace_words(old, new, MARKS)
    assert (splices and spliced(new, splices)) == expected


def test_an_element_is_known_by_its_name_whatever_its_other_attributes():
    def in_xml(state, *rows):
        return "<t>\n" + "".join(f'<s name="{name}" state="{state}">{text}</s>\n' for name, text in rows) + "</t>\n"

    rows = [("door", DOOR), ("bridge", BRIDGE), ("attack", "攻撃"), ("defend", "防御")]
    check(in_xml("new", *rows), in_xml("done", *reversed(rows)))


def test_a_line_feed_that_a_misreading_took_comes_back_and_no_other_is_added():
    old = "// 扉を開ける\nint a;\n// 攻撃開始\nint b;\n// 橋は通行止めです\nint c;\n// 北の夜は早い\nint d;\n"
    eaten = "".join(read(line.encode(), "gbk", as_windows=True) for line in old.splitlines(keepends=True))
    kept = "".join(read_as("gbk")(line) + "\n" for line in old.splitlines())
    assert [restored(old, new, dialect=Dialect.PROGRAM) for new in (eaten, kept)] == [old, old]


def test_a_text_of_few_words_that_yaml_has_folded_at_its_mojibake_keeps_every_word():
    table = {"door": DOOR, "bridge": BRIDGE, "night": NIGHT}
    old = yaml.dump(table, allow_unicode=True)
    new = yaml.dump({key: read_as("cp1252")(text) for key, text in table.items()}, width=20)
    assert yaml.safe_load(restored(old, new, dialect=Dialect.YAML)) == table


@pytest.mark.parametrize("codec", ["gbk", "cp932", "cp949"])
@pytest.mark.parametrize("text", [DOOR, f"a &lt; {DOOR}", f"{DOOR}</a><e>{DOOR}"])
def test_a_tag_that_a_misreading_took_comes_back_as_a_tag(codec, text):
    old = f"<t>\n<a>{text}</a>\n<b>{BRIDGE}</b>\n<c>{NIGHT}</c>\n<d>&lt;x&gt;</d>\n</t>\n"
    assert restored(old, read_as(codec)(old)) == old


def test_a_cell_that_lost_one_of_its_quotes_is_not_quoted_again():
    old = f'id,ja\na,{DOOR}\nb,{BRIDGE}\nc,{NIGHT}\nd,"""剣""です"\n'
    assert restored(old, read_as("cp949")(old), is_table=True) == old
    old = f'id,ja\na,{DOOR}\nb,{BRIDGE}\nd,"剣"" 盾,攻撃"\n'
    assert restored(old, read_as("gbk")(old), is_table=True) == old


def shift_jis_as_utf8(text):
    return text.encode("cp932").decode("utf-8", "replace")


@pytest.mark.parametrize("text", ["ソ", "予定表", "一覧表\n次", "ソース", "表\\示"])
def test_a_backslash_that_was_half_of_a_character_goes_and_no_other(text):
    old = in_json(text=text)
    by_a_tool = json.dumps(
        {key: shift_jis_as_utf8(each) for key, each in json.loads(old).items()}, indent=1, ensure_ascii=False
    )
    assert [restored(old, new) for new in (by_a_tool, shift_jis_as_utf8(old))] == [old, old]


def test_a_yaml_text_gets_back_the_closing_quote_that_a_misreading_took():
    old = f"a: {DOOR}\nb: {BRIDGE}\nc: '剣: 盾です'\n"
    assert restored(old, read_as("cp932")(old), dialect=Dialect.YAML) == old


def in_lua(*rows):
    return "t = {\n" + "".join(f'{key} = "{text}",\n' for key, text in rows) + "}\n"


def test_a_table_in_code_is_read_by_its_keys():
    rows = [("a", DOOR), ("b", BRIDGE), ("c", NIGHT), ("d", "Shield 剣")]
    check(in_lua(*rows), in_lua(("x", "⟦Tür⟧"), *reversed(rows)), dialect=Dialect.PROGRAM)
    check(in_lua(*rows, ("e", "Größe")), in_lua(*rows, ("e", "⟦Größe⟧!")), dialect=Dialect.PROGRAM)


def test_tables_in_code_are_told_apart_by_their_names_and_ids():
    def tables(*rows):
        return "".join(f'{name} = {{\n  text = "{text}",\n}}\n' for name, text in rows)

    def items(*rows):
        return "t = {\n" + "".join(f'{{\n  "{name}",\n  text = "{text}",\n}},\n' for name, text in rows) + "}\n"

    rows = [("door", DOOR), ("bridge", BRIDGE), ("attack", "攻撃"), ("defend", "防御")]
    for layout in tables, items:
        check(layout(*rows), layout(*reversed(rows)), dialect=Dialect.PROGRAM)


def test_in_code_a_row_whose_other_words_changed_is_not_taken_on_its_key_alone():
    start = in_lua(("a", DOOR), ("b", BRIDGE), ("c", NIGHT))
    old = start + 'u = {\n{\n  id = "x",\n  en = "Sword",\n  ja = "鉄の剣", -- sword\n},\n}\n'
    check(old, old.replace('"Sword"', '"Blade"'), dialect=Dialect.PROGRAM)


@pytest.mark.parametrize("codec", ["gbk", "cp932"])
def test_a_text_under_a_new_key_is_not_half_restored(codec):
    old = in_json(a="it’s “so”")
    new = read_as(codec)(old.replace('"a"', '"b"'))
    assert restored(old, new).split("\n")[4] == new.split("\n")[4]


def test_a_line_that_keys_have_settled_is_not_asked_again():
    old = "a: 扉を開ける\nb: 橋は通行止めです\nc: 北の夜は早いのだ\nd: 防御する\n"
    edited = "a: ⟦Café⟧ noir\nby: ⟦橋は通行止めです⟧\nd: 防御する\nc: 北の夜は早いのだ\n"
    check(old, edited, dialect=Dialect.YAML)


def test_a_list_is_held_in_place_by_the_plain_items_in_it():
    def listed(*items):
        return json.dumps(items, ensure_ascii=False, indent=0)

    rest = ["b", BRIDGE, "c", "北の夜は早いのだ", "d", "×2"]
    check(listed("a", DOOR, *rest), listed(*rest))


def test_a_word_that_two_lines_have_says_nothing_of_either():
    old = f"// {DOOR}\na();\n// wühlen\nd();\n// wählen\ne();\n"
    edited = f"// wühlen\nd();\n// {DOOR}\na();\n// ⟦鉄の剣⟧\nn();\n// ⟦wühlen⟧\nm();\n// wählen\ne();\n"
    check(old, edited, dialect=Dialect.PROGRAM)


def test_a_line_that_was_added_to_a_folded_text_does_not_take_its_words():
    old = f"b: {BRIDGE}\nc: 北の夜は早いのだ\nd: 予定\n"
    new = shift_jis_as_utf8(old.replace("のだ", "のだ\n  剣"))
    assert restored(old, new, dialect=Dialect.YAML) == old.replace("のだ", "のだ\n  \ufffd\ufffd")


def test_a_folded_text_keeps_its_line_breaks():
    old = f"a: {DOOR}\nb: {BRIDGE}\nc: 문을 열고 들어가\n  봐\n"
    check(old, old, dialect=Dialect.YAML)


def test_a_file_that_has_stopped_escaping_its_letters_gets_none_escaped():
    table = {"a": DOOR, "b": BRIDGE, "c": NIGHT}
    new = yaml.dump({key: read_as("cp1252")(text) for key, text in table.items()}, allow_unicode=True, width=999)
    assert DOOR in restored(yaml.dump(table, width=999), new, dialect=Dialect.YAML)


def test_a_text_of_two_lines_comes_back_in_a_file_that_an_editor_misread():
    old = in_json(a="wühlen", b="剣\n盾")
    assert restored(old, read_as("gbk")(old)) == old


def test_a_paragraph_that_lost_its_closing_quote_is_read_past():
    old = f"a: {DOOR}\nb: {BRIDGE}\nd: '剣\n\n  盾'\nc: {NIGHT}\n"
    assert restored(old, read_as("gbk")(old), dialect=Dialect.YAML).endswith(f"盾'\nc: {NIGHT}\n")


def test_a_tool_that_escapes_a_sign_which_stood_as_itself_escapes_all():
    table = json.loads(in_json(sign="5 €"))
    new = json.dumps({key: saved_as_1252(text) for key, text in table.items()}, indent=1)
    assert restored(in_json(sign="5 €"), new) == json.dumps(table, indent=1)


def test_a_character_that_is_spelt_both_ways_is_escaped_where_its_text_escapes_it():
    old = f"{PROOF}A=剣\\u00a0盾\\u00a0斧\nB=a\xa0b\nC=\\u00d7剣\n"
    new = as_marks(PROOF) + "A=???\\u00a0?\nB=a?b\nC=??\n"
    assert restored(old, new) == old


def test_a_sign_in_markup_is_escaped_though_it_also_stands_bare():
    old = f"<t>\n<a>{DOOR}</a>\n<b>{BRIDGE}</b>\n<c><![CDATA[剣<盾]]></c>\n<d>&lt;</d>\n</t>\n"
    edited = old.replace("<![CDATA[剣<盾]]>", "剣&lt;盾")
    check(old, edited)


@pytest.mark.parametrize(
    "item", [{"id": "??", "ja": "鉄の剣"}, {"id": "", "ja": "鉄の剣"}, {"msgid": "剣", "ja": "鉄の剣"}]
)
def test_marks_or_an_empty_value_are_no_id(item):
    old = in_json(items=[item, {"id": "b", "ja": "炎の大剣"}], end="end")
    other = item | {"ja": "⟦木の盾⟧"} | ({"msgid": "⟦盾⟧"} if "msgid" in item else {})
    check(old, in_json(items=[{"id": "b", "ja": "炎の大剣"}, {"id": "c", "ja": "x"}, other], end="end"))


def test_a_row_that_has_a_part_of_a_row_that_is_still_there_does_not_get_its_text():
    old = [{"id": "a", "k": "p", "n": "1", "ja": "鉄の剣"}, {"id": "z", "ja": "炎の大剣"}]
    new = [{"id": "a", "ja": "鉄の剣"}, {"n": "1", "ja": "⟦木の盾⟧"}]
    check(in_json(items=old, end="end"), in_json(items=new, end="end"))


def test_a_shape_that_two_lines_have_is_no_proof_beside_one_neighbour():
    start = f"int a; // {DOOR}\nint b; // {BRIDGE}\nint c; // {NIGHT}\n"
    old = 'f(1);\n"문을 열고 들어가 봐",\ng(1);\nk(1);\n"칼을 들고 나아가 줘",\nm(1);\n'
    edited = old.replace("g(1)", "i(2)").replace("문을 열고 들어가 봐", "⟦불을 끄고 돌아가 줘⟧")
    check(start + old, start + edited, dialect=Dialect.PROGRAM)


def test_a_comment_needs_only_the_line_below_it():
    start = f"int a; // {DOOR}\nint b; // {BRIDGE}\nint c; // {NIGHT}\n"
    old = "f(1);\n// 鉄の剣\n// plain\ng(1);\n"
    check(start + old, start + old.replace("f(1)", "h(2)").replace("g(1)", "// more\ng(1)"), dialect=Dialect.PROGRAM)


def test_columns_are_known_by_their_headings_when_they_are_moved_added_or_renamed():
    def table(heading, *columns):
        return heading + "\n" + "".join(",".join(row) + "\n" for row in zip(*columns, strict=True))

    ids, ja, zh = "abc", [DOOR, "攻撃", "防御"], ["打开这扇门", "攻击", "防守"]
    old = table("id,ja,zh", ids, ja, zh)
    check(old, table("id,zh,ja", ids, zh, ja), is_table=True)
    check(old, table("id,zh,Japanese", ids, zh, ja), is_table=True)
    check(old, table("id,note,zh,Japanese", ids, "xyz", zh, ja), is_table=True)


def test_an_element_is_known_by_a_name_in_single_quotes():
    def in_xml(*rows):
        return (
            "<t>\n"
            + "".join(f"<s name='{name}' n='{n}'>\n{text}</s>\n" for n, (name, text) in enumerate(rows))
            + "</t>\n"
        )

    rows = [("door", DOOR), ("bridge", BRIDGE), ("attack", "攻撃"), ("defend", "防御")]
    check(in_xml(*rows), in_xml(*reversed(rows)))


def test_a_section_that_stands_alone_on_its_line_tells_keys_apart():
    rows = [("door", DOOR), ("bridge", BRIDGE), ("attack", "攻撃"), ("defend", "防御")]
    for form, dialect in (
        ("[{}]\nA={}\n", Dialect.DATA),
        ("- \n  id: {}\n  ja: {}\n", Dialect.YAML),
        ("{}:\n  ja: {}\n", Dialect.YAML),
    ):
        old, new = ("".join(form.format(*row) for row in each) for each in (rows, rows[::-1]))
        check(old, new, dialect=dialect)


@pytest.mark.parametrize(
    ("old", "new", "replays", "expected"),
    [
        ("é b", "eb", NO_ACCIDENT, None),
        ("aé x", "aex", NO_ACCIDENT, None),
        ("剣 盾", "剣? 盾", MARKS, None),
        ("é", "éa", NO_ACCIDENT, None),
        ("é", "\ufffd\ufffd.", NO_ACCIDENT, None),
        ("“so” だ", "?", AS_GBK, None),
        ("剣 盾", "?\\ ?", MARKS, "剣\\ 盾"),
        ("攻撃", "'鏀绘拑'", AS_GBK, "'攻撃'"),
        ("'攻撃", "'鏀绘拑", AS_GBK, "'攻撃"),
        ("“é”", '"?"x', NO_ACCIDENT, None),
        ("é (a)", "e(a)", NO_ACCIDENT, None),
        ("a é", "a \ufffd\ufffd", NO_ACCIDENT, None),
        ("a b", "ab b", NO_ACCIDENT, None),
        ("IRMÃ", "IRMÃƒ", AS_1252, "IRMÃ"),  # It begins its own mojibake.
        ("は", "銇??", AS_GBK, None),
        ("です予定表", "?ł??\\?\\", FROM_SHIFT_JIS, "です予定表"),
        ("です予定表", "??ł??\\??\\", FROM_SHIFT_JIS, None),
        ("ソ a", "\ufffd\\ a", FROM_SHIFT_JIS, "ソ a"),
        ("予定表", "\ufffd\\\\\ufffd\ufffd\\\\", FROM_SHIFT_JIS, "予定表"),
        ("はソ", "?궫", [(Trip("utf-8", "cp949", Manner.WINDOWS),)], "はソ"),
        ("café  “so”", "caf\ufffd\ufffdso\ufffd", [(Trip("cp1252", "utf-8", Manner.TRUSTING),)], "café  “so”"),
    ],
)
def test_the_ends_of_a_traced_text_are_where_its_words_end(old, new, replays, expected):
    splices = trace(old, new, replays)
    assert (None if splices is None else spliced(new, splices)) == expected


def test_rewordings_in_one_table_of_code_leave_its_other_texts_sure():
    old = in_lua(("a", DOOR), ("d", "剣 a"), ("e", "鉄の剣"))
    edited = in_lua(("a", DOOR), ("n", "⟦剣, 盾⟧"), ("m", "⟦Tür⟧"), ("d", "⟦剣 & 盾⟧"), ("e", "鉄の剣"))
    check(old, edited, dialect=Dialect.PROGRAM)


def test_a_line_of_mojibake_with_no_key_is_known_by_its_words():
    old = json.dumps([DOOR, BRIDGE, "剣 & 盾", NIGHT], ensure_ascii=False, indent=0)
    edited = json.dumps(["a", DOOR, "e", "剣 & 盾", "c", NIGHT], ensure_ascii=False, indent=0)
    assert restored(old, edited.encode().decode("gbk", "replace")) == edited


@pytest.mark.parametrize("other", ["Łódź", "Qué?"])
def test_cells_that_gained_no_marks_do_not_make_a_reworded_row_surer(other):
    def flattened(text):
        return saved_as_1252(text.replace("Ł", "L").replace("ź", "z"))

    start = "id,ja,zh,c,d,e,f\n" + "".join(
        f"{n},{text},{text},Łódź,,,\n" for n, text in enumerate([DOOR, BRIDGE, NIGHT])
    )
    old = f"{start}x,鉄の剣,铁剑{f',{other}' * 4}\n"
    edited = old.replace("鉄の剣,铁剑", "木の大盾,木盾")
    assert "铁剑" not in restored(old, flattened(edited), is_table=True)


def test_quotes_that_a_tool_has_escaped_stay_escaped():
    check(f'{PROOF}A=剣 "盾" だ\n', f'{PROOF}A=剣 \\"盾\\" だ\n')


def test_a_sign_that_a_tool_has_escaped_stays_escaped():
    check(f"{PROOF}A=剣 & 盾\n", f"{PROOF}A=剣 \\u0026 盾\n")


def test_an_escape_that_a_misreading_took_leaves_no_stand_in():
    old = f"{PROOF}A=剣&nbsp;a &nbsp;b\n"
    assert "\1" not in restored(old, read_as("gbk")(old.replace("剣&nbsp;", "剣,")))


def test_new_mojibake_is_undone_whole_beside_words_of_ascii():
    old, edited = in_lua(("a", DOOR), ("d", "剣: は #1")), in_lua(("a", "Tür"), ("dx", "剤: は #1"))
    assert restored(old, read_as("cp932")(edited), dialect=Dialect.PROGRAM) == edited


def test_a_paragraph_of_yaml_that_lost_bytes_keeps_its_lines():
    old = f"a: {DOOR}\nd: 剣 a\ne: '剣\n\n  盾'\nf: Café noir\n"
    new = read_as("gbk")("a: Shield 剣\nd: 剣 a\nf: Café noir\n  x\n") + "e: '鍓?\n\n  鐩?'\n"
    assert restored(old, new, dialect=Dialect.YAML).endswith("e: '剣\n\n  盾'\n")


def test_a_line_is_known_by_its_mojibake_however_many_marks_the_tool_left():
    old = json.dumps(["a", DOOR, "b", BRIDGE, "c", "北の夜は早いのだ", "d", "Tür"], ensure_ascii=False, indent=0)
    new = json.dumps([*map(shift_jis_as_utf8, [DOOR, BRIDGE, "北の夜は早いのだ"]), "T?r"], ensure_ascii=False, indent=0)
    assert json.loads(restored(old, new))[1:] == [BRIDGE, "北の夜は早いのだ", "Tür"]


def test_a_text_with_quotes_in_it_gets_back_the_closing_one_that_a_misreading_took():
    table, outline = f'id,ja\na,{DOOR}\nb,"""剣""です"\nc,{NIGHT}\n', f"a: {DOOR}\nb: '\"剣\"です'\nc: {NIGHT}\n"
    assert restored(table, read_as("cp932")(table), is_table=True) == table
    assert restored(outline, read_as("cp932")(outline), dialect=Dialect.YAML) == outline


def test_a_table_with_one_more_column_keeps_its_translations_apart_from_its_notes():
    old = f"id,n,日本語\na,1,{DOOR}\nb,2,攻撃\nc,3,防御\nd,4,{BRIDGE}\n"
    check(
        old,
        f"id,⟦中文⟧,m\na,{DOOR},1\nb,⟦攻撃⟧,2\nc,⟦防御⟧,3\nd,{BRIDGE},4\n".replace(DOOR, f"⟦{DOOR}⟧").replace(
            BRIDGE, f"⟦{BRIDGE}⟧"
        ),
        is_table=True,
    )


def test_json_that_is_indented_with_tabs_is_no_table():
    rows = {f"k{n}": {"text": "剣" * n} for n in range(2, 6)} | {
        "a": {"text": "攻撃開始の時"},
        "b": {"text": "防御開始の時"},
    }
    old, new = (json.dumps(each, ensure_ascii=False, indent="\t") for each in (rows, dict(reversed(rows.items()))))
    padding = "".join(f'\t"p{n}": {n},\n' for n in range(70))
    check(*(text.replace("{\n", "{\n" + padding, 1) for text in (old, new)))


@pytest.mark.parametrize("added", [" 剣", "剣", "と盾"])
@pytest.mark.parametrize("text", ["武器を装備する", "村へ戻る"])
def test_a_word_that_was_added_to_a_lost_text_is_not_dropped(text, added):
    old = "A=扉を開ける\nB=武器を装備する\nC=村へ戻る\nD=道具を使う\n"
    new = old.replace(text, text + added).encode("cp932").decode("utf-8", "replace")
    result = restored(old.encode("cp932"), new)
    assert f"={text}\n" not in result
    assert result.startswith("A=扉を開ける\n")


def test_vietnamese_is_not_taken_for_icelandic():
    old = "A=Đây là Geany\nB=Vùng Trung Đông\nC=Đóng\nD=Mô-đun\nE=Ưu tiên\nF=Bánh xe\nG=Vùng Nam Âu\n".encode("cp1258")
    assert restored(old, old.decode("utf-8", "replace")) == old.decode("cp1258")


def as_gbk_on_windows(text):
    """It takes a line feed after a byte that it cannot pair."""
    return "".join(read(line.replace("\n", " ").encode(), "gbk", as_windows=True) for line in text.splitlines(True))


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (2, 1, 0, 3)])
def test_rows_that_the_accident_joined_are_parted_wherever_they_moved(order):
    rows = ["Author=tác giả\n", "Krita=Tài liệu Krita\n", "Mail=thư điện tử\n", "Star=Tài liệu Star\n"]
    meant = "".join(rows[index] for index in order)
    new = re.sub("(?<=[ar]) (?=[A-Z][a-z]+=|$)", "\n", as_gbk_on_windows(meant))
    assert new.count("\n") == 2
    assert restored("".join(rows), new) == meant


def test_words_that_were_added_after_a_cut_character_stay_on_their_line():
    old = "Author=tác giả\nKrita=Tài liệu Krita\nStar=Tài liệu Star\n"
    new = "".join(read(line.encode(), "gbk", as_windows=True) + "\n" for line in old.splitlines())
    assert restored(old, new.replace("?\n", "?2000\n")).count("\n") == 3


def test_a_plain_text_in_yaml_ends_at_its_line_though_with_a_backslash():
    old = "A:\n  pl: nie zakończona sekwencja \\\n  pt: sequência não terminada\n  de: Tür schließen\n"
    new = read(old.encode(), "cp1252", as_windows=True)
    assert restored(old, new, dialect=Dialect.YAML) == old


def test_a_backslash_that_a_parsing_tool_let_the_accident_take_comes_back():
    texts = {"a": "Самотна „\\“ накрая", "b": "Вратата е заключена", "c": "Мостът е затворен"}
    garbled = {key: read(text.encode(), "gbk", as_windows=True) for key, text in texts.items()}
    old, new = (json.dumps(each, ensure_ascii=False, indent=1) for each in (texts, garbled))
    assert restored(old, new) == old


def test_a_sound_text_is_not_given_the_accents_of_another_language():
    rows = {"sk": "Neznamy format", "cs": "Neznámý formát", "de": "Tür schließen", "fr": "Fenêtre fermée"}
    old = "".join(f'<text lang="{language}">\n<value>{text}</value>\n</text>\n' for language, text in rows.items())
    new = old.translate(str.maketrans("áýüßêé", "ayu?ee"))
    assert restored(old, new) == old
    assert [loss.line for loss in compare(old, new).losses] == [4, 7, 10]


def test_windows_reads_the_last_byte_of_gbk_alone():
    old = "A=Вимкнені правила.\nB=Не вдалося опитати ядра.\nC=Який розділ.\n"
    new = read(old.encode("cp1251"), "gbk", as_windows=True)
    assert "\uf8f5 " in new
    assert restored(old, new) == old


def test_two_misreadings_may_be_by_different_tools():
    old = "A=Вимкнені правила тут.\nB=Вимкнені користувацькі тригери там.\nC=Не вдалося опитати драйвер.\n"
    new = read(old.encode("cp1251").decode("utf-8", "replace").encode(), "gbk", as_windows=True)
    assert restored(old, new) == old


def test_a_capital_that_gbk_made_small_comes_back():
    old = "A=Érvénytelen kifejezés\nB=Túl sok művelet\nC=Hibás előtag\nD=Rövid kör\n"
    assert restored(old, old.translate(str.maketrans("Éűőö", "é???"))) == old


def test_entries_of_a_catalogue_that_differ_only_in_signs():
    entries = {"Open [%s]": "扉を開ける", "Open {%s}": "橋を架ける", "Night": NIGHT, "Bridge": BRIDGE}
    old, meant = (
        "".join(f'msgid "{key}"\nmsgstr "{entries[key]}"\n\n' for key in keys) for keys in (entries, reversed(entries))
    )
    assert restored(old, meant.encode("ascii", "replace"), dialect=Dialect.PO) == meant


def test_a_text_that_is_still_under_its_key_is_not_given_to_a_new_row():
    rows = [{"id": "UI_VIDEOS", "vi": "ảnh động"}, {"id": "UI_MOVIES", "vi": "Phim ảnh"}, {"id": "UI_END", "vi": "Hết"}]
    old, new = (
        json.dumps(each, ensure_ascii=False, indent=1)
        for each in (rows, [rows[0], rows[2], {"id": "TXT_9", "vi": "?nh ??ng"}])
    )
    assert restored(old, new) == new


def test_a_large_table_comes_back_whole_but_for_a_text_that_was_reworded():
    rows = [f"K{number},{NIGHT}{number},{BRIDGE * (1 + number % 9)}\n" for number in range(9000)]
    edited = [*rows[:4000], "K4000,?,?\n", *rows[4001:6000], rows[6001], rows[6000], *rows[6002:]]
    meant = "".join(edited)
    old, new = "".join(rows), meant.encode("ascii", "replace")
    assert restored(old, new, is_table=True) == meant
    assert {each.key for each in compare(old, new, is_table=True).restorations({2000})} == {"K2000"}


def test_a_quote_that_the_accident_took_is_escaped_where_the_text_has_gained_quotes():
    texts = {
        "a": '실제 텍스트 대신에 "보이지 않는 문자"를 표시합니다',
        "b": "문이 잠겨 있습니다",
        "c": "다리를 건너세요",
    }
    old = yaml.safe_dump(texts, allow_unicode=True)
    garbled = {key: read(text.encode(), "cp932", as_windows=True) for key, text in texts.items()}
    new = yaml.safe_dump(garbled, allow_unicode=True, default_style='"', width=999)
    assert yaml.safe_load(restored(old, new, dialect=Dialect.YAML)) == texts


def test_an_escape_that_the_accident_struck_comes_back_as_it_was_spelt():
    old = f"<t>\n<a>名前を変更 &lt;あだ名&gt;を見る</a>\n<b>{NIGHT}</b>\n<c>{BRIDGE}。</c>\n</t>\n"
    new = "".join(read(f"{line}\r\n".encode(), "gbk", as_windows=True) for line in old.splitlines()).replace("\r", "")
    assert "&gt;" not in new
    assert restored(old, new) == old


def test_the_one_table_that_a_file_returns_is_itself_though_a_row_went():
    rows = {"Door": DOOR, "Bridge": BRIDGE, "Night": NIGHT, "Attack": "攻撃"}
    old = "return {\n" + "".join(f'{key} = {{ en = "{key}", ja = "{text}" }},\n' for key, text in rows.items()) + "}\n"
    meant = re.sub("Door.*\n", "", old).replace("{ en", '{ state = "done", en')
    assert restored(old, meant.encode("ascii", "replace"), dialect=Dialect.PROGRAM) == meant


def test_a_cut_character_that_a_trip_through_shift_jis_left_valid():
    old = "A=Làm mờ dọc\nB=Hệ số crom\nC=Để mở về\n"
    new = read(old.encode(), "cp932", as_windows=True).encode("cp932")
    assert restored(old, new) == old


def test_a_space_that_the_accident_took_before_a_quote_comes_back():
    old = 'A=il primo è "%s"\nB=Città già più\nC=Qualità\n'
    assert restored(old, old.encode("ascii", "replace").replace(b'? "', b'?"')) == old


def lost_lines(old, new, **options):
    return [loss.line for loss in compare(old, new, **options).losses]


def test_the_lengths_of_many_words_are_no_proof_with_neither_neighbour():
    start = f"int a; // {DOOR}\nint b; // {BRIDGE}\nint c; // {NIGHT}\n"
    old = 'f(1);\n"鉄の大剣×2 炎の大剣×3 氷の大剣×4",\ng(1);\n'
    edited = 'h(2);\n"⟦木の大盾×2 銅の大盾×3 銀の大盾×4⟧",\ni(2);\n'
    check(start + old, start + edited, saved_as_1252, dialect=Dialect.PROGRAM)


def test_a_line_of_a_row_whose_english_was_replaced_does_not_get_the_old_text():
    old = in_json(items=["@"]).replace('"@"', '{"id": "a", "en": "Sword",\n"kind": "arm", "ja": "鉄の剣"}')
    edited = old.replace("Sword", "Shield").replace("鉄の剣", "⟦木の盾⟧")
    check(old, edited.replace('"door"', '"new": "⟦旅⟧",\n "door"'))


def test_marks_that_were_typed_are_no_longer_sound_once_their_english_is_replaced():
    old = f"id,en,ja\na,Door,{DOOR}\nb,Bridge,{BRIDGE}\nc,Attack,攻撃\nd,Unknown,??\n"
    assert lost_lines(old, as_marks(old), is_table=True) == [1, 2, 3]
    assert lost_lines(old, as_marks(old.replace("Unknown,??", "Defend,防御")), is_table=True) == [1, 2, 3, 4]


def test_marks_that_were_typed_are_no_longer_sound_in_a_reworded_text():
    old = f"{PROOF}A=攻撃\nB=Level ??\n"
    assert lost_lines(old, as_marks(old.replace("Level ??", "Press 防御"))) == [0, 1, 2, 3, 4]


def test_a_word_that_is_as_it_was_is_sound_though_the_english_beside_it_was_replaced():
    old = "A=Łódź\nB=Zapisać postęp\nC=Powrót później\nD=Visit Lódz\n"
    new = Trip("cp1252", "cp1252", Manner.WINDOWS).of(old.replace("Visit", "Leave"))
    assert lost_lines(old, new) == [0, 1, 2]


def test_a_word_that_was_deleted_after_a_mark_does_not_come_back():
    assert "剣" not in restored(f"{GERMAN}A=Hauptmenü 剣\n", as_marks(f"{GERMAN}A=Hauptmenü\n"))


def test_a_cell_of_two_lines_comes_back():
    check(in_csv("鉄の剣\n木の盾"), in_csv("鉄の剣\n木の盾"), is_table=True)


def test_a_stretch_that_runs_over_a_line_end_does_not_stop_the_other_texts():
    old = in_csv("比叡\n攻撃")
    assert restored(old, read_as("euc_jp")(old), is_table=True).startswith(in_csv())


def placing_of(old, edited, **options):
    comparison = compare(old, as_marks(edited), **options)
    return Placing(comparison.old, comparison.new, MARKS, is_table=False)


def test_a_text_is_placed_once_though_another_is_still_sought():
    placed = placing_of(PROOF, f"{PROOF}New=旅\n").placed
    assert [each.before for each in placed] == [DOOR, BRIDGE, NIGHT]


def test_a_line_with_no_key_is_not_known_to_be_sound():
    old = f'int a; // {DOOR}\n"??",\nint b; // {BRIDGE}\n'
    placing = placing_of(old, old, dialect=Dialect.PROGRAM)
    assert (len(placing.placed), placing.sound_columns()) == (2, {})


def test_questions_that_were_reworded_in_ascii_cast_no_doubt():
    check(f"{PROOF}A=Who is it?\nB=Go on?\n", f"{PROOF}A=Who goes there?\nB=Continue?\n")


def test_a_text_whose_english_was_replaced_is_not_given_the_old_wording():
    check(f"{PROOF}A=Buy 鉄の剣 now\n", f"{PROOF}A=Sell ⟦木の盾⟧ now\n")
    check(f"{PROOF}A=Buy 鉄の剣 now\n", f"{PROOF}A=Buy 鉄の剣 now please\n")


def test_a_row_under_a_new_key_is_no_surer_for_keeping_its_ascii():
    start = f"id,ja\na,{DOOR}\nb,{BRIDGE}\nc,{NIGHT}\n"
    check(f"{start}d,Buy 鉄の剣 now\n", f"{start}e,Buy ⟦木の盾⟧ now please\n", is_table=True)


def test_a_text_that_is_as_it_was_is_not_undone_beside_one_that_is():
    old = json.dumps({"sample": "Ã©tÃ©", "a": DOOR, "b": BRIDGE}, ensure_ascii=False)
    edited = old.replace("}", ', "c": "Tür"}')
    new = re.sub(f"{DOOR}|{BRIDGE}|Tür", lambda found: read_as("cp1252")(found[0]), edited)
    assert restored(old, new) == edited


def test_a_line_that_the_edit_did_not_touch_gets_no_word_from_another_text():
    old = "a: Tür schließen\nb: Zurück zum Menü\nc: Straße überall\nd: Stra?e\n  hier\n"
    check(old, "a: Tür schließen\nb: Zurück zum Menü\nd: Stra?e\n  hier überall\n", dialect=Dialect.YAML)


def test_a_word_that_took_the_space_after_it_is_not_taken_for_a_shorter_one():
    old = "A=Fenêtre fermée\nB=Déplacer le héros\nC=Le passé\nD=Il a été créé ici\n"
    meant = old.replace("C=Le passé", "E=Season pass là")
    new = "".join(read(line.encode("cp1252"), "gbk", as_windows=True) for line in meant.splitlines(True))
    assert "Season pass l" in restored(old.encode("cp1252"), new)


def test_each_word_of_a_wrapped_text_may_come_back_alone():
    old = 'msgid "a"\nmsgstr "Tür "\n"schließen"\n'
    edited = old.replace('"schließen', '"\\"schließen')
    check(old, edited, read_as("gbk"), dialect=Dialect.PO)


@pytest.mark.parametrize("text", ['木"\n"の盾 だ', 'Who? "\n"は "\n"à'])
def test_a_catalogues_text_stays_wrapped_where_it_was(text):
    old = in_po(("Door", DOOR), ("Bridge", BRIDGE), ("Other", text))
    check(old, old, dialect=Dialect.PO)


def test_a_folded_text_with_escaped_quotes_stays_folded_where_it_was():
    old = f'a: {DOOR}\nb: {BRIDGE}\nc: "\\"剣\\" と 盾 と\n  斧"\n'
    check(old, old, dialect=Dialect.YAML)


def test_a_line_break_that_was_added_to_a_cell_stays_where_it_is():
    old = f'id,ja\na,{DOOR}\nb,"문을 열고 들어가 봐"\n'
    check(old, old.replace("문을 ", "문을\n"), read_as("cp1252"), is_table=True)


def in_csv(*texts, **options):
    file = io.StringIO()
    csv.writer(file, lineterminator="\n", **options).writerows([("id", "ja"), *enumerate([DOOR, BRIDGE, *texts])])
    return file.getvalue()


def test_a_cell_whose_quote_a_parsing_tool_lost_does_not_get_a_doubled_one():
    old = in_csv('は"です')
    new = re.sub("[^\0-\x7f].*", lambda cell: read_as("gbk")(cell[0]), old.replace('"は""です"', 'は"です'))
    assert list(csv.reader(io.StringIO(restored(old, new, is_table=True))))[-1][1] in (
        'は"です',
        read_as("gbk")('は"です'),
    )


def test_a_backslash_is_not_doubled_in_a_cell_that_has_gained_quotes():
    old, meant = (in_csv("は\\n攻撃", quoting=quoting) for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL))
    new = re.sub('[^\0-\x7f][^"]*', lambda cell: read_as("gbk")(cell[0]), meant)
    assert restored(old, new, is_table=True) == meant


def test_a_backslash_is_not_doubled_in_yaml_that_kept_its_quotes():
    old = f'a: {DOOR}\nb: {BRIDGE}\nc: "は\\t攻撃"\n'
    check(old, old, read_as("gbk"), dialect=Dialect.YAML)


def test_a_quote_that_was_added_to_mojibake_stays():
    old = f'a: {DOOR}\nb: {BRIDGE}\nc: 剣 "盾\n'
    check(old, old.replace('"', '""'), read_as("cp1252"), dialect=Dialect.YAML)


def test_a_space_at_the_start_of_a_text_that_lost_a_backslash_is_not_doubled():
    texts = {"a": " Самотна „\\“ накрая", "b": "Вратата е заключена", "c": "Мостът е затворен"}
    garbled = {key: read_as("gbk")(text) for key, text in texts.items()}
    old, new = (json.dumps(each, ensure_ascii=False, indent=1) for each in (texts, garbled))
    assert restored(old, new) == old


def test_yaml_gets_quotes_for_a_sign_that_comes_back_unless_it_has_them():
    table = {"a": DOOR, "b": BRIDGE, "c": "は: 攻撃", "d": "&攻撃"}
    old, new = (
        yaml.dump(each, allow_unicode=True)
        for each in (table, {key: read_as("gbk")(text) for key, text in table.items()})
    )
    assert yaml.safe_load(restored(old, new, dialect=Dialect.YAML)) == table


def test_only_the_damaged_lines_of_a_folded_text_are_listed():
    old = f"a: {DOOR}\nb: {BRIDGE}\nc: 攻撃\n  and more\n"
    assert [each.line for each in compare(old, as_marks(old), dialect=Dialect.YAML).restorations()] == [0, 1, 2]


def in_markup(*texts):
    return "<t>\n" + "".join(f"<s{n}>{text}</s{n}>\n" for n, text in enumerate([DOOR, BRIDGE, *texts])) + "</t>\n"


@pytest.mark.parametrize(
    ("old", "edited", "expected"),
    [
        (["剣&nbsp;&#215;2"], ["剣&nbsp;×2"], ["剣&nbsp;&#215;2"]),
        (["剣&nbsp;盾 &gt; 斧 &gt; 槍"], ["剣&nbsp;盾 &gt; 斧 > 槍"], ["剣&nbsp;盾 &gt; 斧 > 槍"]),
        (["剣×2"], ["剣×2", "3&times;3"], ["剣×2", "3&times;3"]),
    ],
)
def test_escapes_that_an_editor_spared_stay_as_they_are(old, edited, expected):
    assert restored(in_markup(*old), read_as("cp1252")(in_markup(*edited))) == in_markup(*expected)


@pytest.mark.parametrize("new_style", [None, "'", '"'])
@pytest.mark.parametrize("old_style", [None, "'", '"'])
@pytest.mark.parametrize("added", ["", " ok"])
@pytest.mark.parametrize("text", ["דו'", "...הצג דו'ח", "...הצג דו''ח", "דו''", "דו #", "דו\\", "דו\\'"])
def test_a_sign_that_a_parsed_misreading_took_comes_back_in_yamls_new_quotes(text, added, old_style, new_style):
    table = {"door": DOOR, "bridge": BRIDGE, "night": NIGHT, "report": text}
    old = yaml.dump(table, allow_unicode=True, default_style=old_style)
    table["report"] += added
    damaged = {key: read_as("cp932")(value) for key, value in table.items()}
    new = yaml.dump(damaged, allow_unicode=True, default_style=new_style)
    got = yaml.safe_load(restored(old, new, dialect=Dialect.YAML))["report"]
    assert got == table["report"] or (added and got == damaged["report"])


@pytest.mark.parametrize("widths", [(1000, 14), (14, 1000), (14, 22), (24, 16)])
@pytest.mark.parametrize("codec", ["cp932", "gbk"])
@pytest.mark.parametrize(
    ("dumper", "is_bare"), [(yaml.CSafeDumper, False), (yaml.SafeDumper, False), (yaml.CSafeDumper, True)]
)
@pytest.mark.parametrize(
    "text", ["| 입력 비트레이트    :   %6.0f kb/s", "おめでとう  剣  end", ": 剣 %s    ok \u3000扉 end"]
)
def test_spaces_at_a_fold_are_neither_lost_nor_doubled(text, dumper, is_bare, codec, widths):
    table = {"door": DOOR, "bridge": BRIDGE, "night": NIGHT, "report": text}
    damaged = {key: read_as(codec)(value) for key, value in table.items()}
    old, new = (
        yaml.dump(each, Dumper=dumper, width=width, allow_unicode=is_bare)
        for each, width in zip((table, damaged), widths, strict=True)
    )
    assert yaml.safe_load(restored(old, new, dialect=Dialect.YAML)) == table


@pytest.mark.parametrize("codec", ["gbk", "cp949"])
@pytest.mark.parametrize(
    "text", ["打开门, おめでとう\n打开门!end", "Café{0}Café\nおめでとう{0}입력: end", "Café 打开门 "]
)
def test_restored_yaml_keeps_its_paragraphs_and_a_last_space(text, codec):
    table = {"door": DOOR, "bridge": BRIDGE, "night": NIGHT, "report": text}
    damaged = {key: read_as(codec)(value) for key, value in table.items()}
    old, new = (yaml.dump(each, allow_unicode=True) for each in (table, damaged))
    assert yaml.safe_load(restored(old, new, dialect=Dialect.YAML)) == table


@pytest.mark.parametrize(("text", "added"), [("おめでとう&扉", ""), ("剣<b>おめでとう", ""), ("剣&Café\nend", " more")])
def test_a_sign_of_markup_comes_back_as_a_reference_though_none_is_left(text, added):
    def written(*texts):
        return in_markup(*map(xml.sax.saxutils.escape, texts))

    texts = [DOOR, BRIDGE, NIGHT, text + added]
    assert restored(written(*texts[:3], text), written(*map(read_as("gbk"), texts))) == written(*texts)


def test_a_cell_with_a_reference_gets_quotes_for_a_comma_that_comes_back():
    rows = [["id", "ja"], ["door", DOOR], ["bridge", BRIDGE], ["night", NIGHT], ["say", "&lt;x&gt; おめでとう, 扉"]]
    old = "".join(f'"{key}","{text}"\n' for key, text in rows)
    new = "".join(f"{key},{read_as('gbk')(text)}\n" for key, text in rows)
    assert list(csv.reader(io.StringIO(restored(old, new, is_table=True)))) == rows


def test_outside_markup_an_eaten_sign_does_not_become_a_reference():
    table = {"door": DOOR, "bridge": BRIDGE, "night": NIGHT, "say": "剣<b>입력 &lt;end"}
    damaged = {key: read_as("gbk")(value) for key, value in table.items()}
    assert json.loads(restored(*(json.dumps(each, indent=1) for each in (table, damaged)))) == table


def test_a_space_that_a_word_took_comes_back_though_its_text_was_edited():
    check(f"{PROOF}Rank=おめでとう #1\n", f"{PROOF}Rank=おめでとう #1 player\n", lambda text: in_lines("cp932", text))


def in_lines(codec, text):
    return read_as(codec)(text.replace("\n", "\r\n")).replace("\r", "")


def from_page(saved_as, codec):
    return lambda text: read(text.encode(saved_as), codec, as_windows=True)


ITALIAN = "A=Quantità\nB=La modalità di gioco\nC=Casualità\nD=Il file esiste già, e resta\nE=Intensità\n"


@pytest.mark.parametrize("codec", ["gbk", "cp949", "cp950"])
def test_a_comma_that_a_last_accent_took_comes_back(codec):
    check(ITALIAN, ITALIAN, from_page("cp1252", codec))


@pytest.mark.parametrize("more", ["", "F=Vedi gi?x\n", "F=Caffè e caffèlatte\nG=caffè\n"])
def test_a_comma_that_the_author_took_stays_away(more):
    check(ITALIAN + more, ITALIAN.replace(",", "") + more)


def test_no_letter_is_written_that_only_a_guessed_code_page_gives():
    old = "A=Thêm âm\nB=phát âm\nC=1 giây\nD=ping (dài)\n"
    check(old, f"{old}E=⟦đúng⟧\nF=tháng\n", from_page("cp1258", "gbk"))


def test_new_text_gets_any_letter_of_the_code_page_that_the_file_was_in():
    new = f"{GERMAN}New=Bär\n"
    assert restored(GERMAN.encode("cp1252"), from_page("cp1252", "cp1251")(new)) == new


def test_a_combining_accent_comes_back_from_its_look_alike():
    old = f"{PROOF}Quit=Ar norite is\u030ceiti\n"
    assert restored(old, old.replace("\u030c", "ˇ").encode("cp1250", "replace")) == old


WITH_REFERENCES = ["Зміщення&nbsp;сталої", "Вихід &copy; до меню", "Відчинити&#160;двері", "Нова гра &nbsp;&nbsp;~a"]
SPELT_BOTH_WAYS = ["Справа\xa0тут є", "Ціна:\xa05&nbsp;грн", "Далі&hellip; або назад…"]


@pytest.mark.parametrize("accident", [as_marks, saved_as_1252, read_as("cp1252"), read_as("cp1251")])
@pytest.mark.parametrize("line", ["K{},{}", "K{}={}", "K{}: {}", 'K{}: "{}"', '<s id="{}">{}</s>'])
def test_a_reference_stays_as_it_is_spelt_and_no_other_character_becomes_one(line, accident):
    old = "".join(f"{line}\n".format(*each) for each in enumerate(WITH_REFERENCES + SPELT_BOTH_WAYS))
    check(old, old, accident, dialect=Dialect.YAML if ":" in line else Dialect.DATA, is_table="," in line)


@pytest.mark.parametrize("accident", [as_marks, saved_as_1252])
@pytest.mark.parametrize("escapes", [True, False])
def test_json_keeps_its_references_apart_from_its_escapes(escapes, accident):
    table = {f"K{number}": text for number, text in enumerate([SPELT_BOTH_WAYS[0], *WITH_REFERENCES, "Größe"])}
    new = json.dumps({key: accident(text) for key, text in table.items()}, indent=1, ensure_ascii=escapes)
    assert json.loads(restored(json.dumps(table, indent=1), new)) == table


def test_a_tool_that_escapes_everything_is_given_the_old_spelling_of_a_sign():
    old = in_markup("剣&nbsp;盾", "a\xa0b")
    new = read_as("cp1252")(old.replace("&nbsp;", "\xa0")).encode("ascii", "xmlcharrefreplace")
    assert restored(old, new) == old.encode("ascii", "xmlcharrefreplace").decode()


def test_new_text_is_escaped_in_a_file_that_has_only_escapes():
    old = {"no": "NÃO", "a": "Tür für Köln", "b": "Zurück zum Menü", "c": "Wählen"}
    meant = old | {"d": "Café"}
    new = {key: text if key == "no" else read_as("cp1252")(text) for key, text in meant.items()}
    assert restored(json.dumps(old, indent=1), json.dumps(new, indent=1)) == json.dumps(meant, indent=1)


@pytest.mark.parametrize(
    ("old_line", "text", "expected"),
    [
        ("<a>剣&lt;盾</a>", "剣<", "剣&lt;"),
        ("<a>&lt;剣</a>", "剣<", "剣<"),
        ("<a>&nbsp;剣</a>", "\xa0剣<", "&nbsp;剣<"),
    ],
)
def test_a_sign_that_comes_back_in_a_line_is_bare_only_if_it_was(old_line, text, expected):
    speller = Speller(old_line, "<a>?</a><b>&lt;</b>", Dialect.DATA)
    pair = Pair(Node("", 0, len(old_line)), Node("", 0, 8), are_lines=True)
    assert list(speller.rewritten([Splice(3, 4, text)], pair)) == [(3, 4, expected)]


@pytest.mark.parametrize(
    "old",
    [
        f"// {DOOR}\n\nint a;\n// {BRIDGE}\nint b;\n// 北の夜は早い\nint c;\n",
        f"// {BRIDGE}\nint a;\n" + "".join(f"{' ' * 48}// {text}\n" for text in (DOOR, "北の夜は早いの")) + "int b;\n",
    ],
    ids=["before a blank line", "deeply indented"],
)
def test_a_line_feed_that_a_misreading_took_comes_back(old):
    new = re.sub(r"\?\n", "?", "".join(read_as("gbk")(line) for line in old.splitlines(True)))
    assert restored(old, new, dialect=Dialect.PROGRAM) == old


def test_one_old_line_that_was_joined_shows_that_a_new_one_was_too():
    old = f"A={DOOR}\nB={BRIDGE}\nC=北の夜は早いの\n"
    meant = f"{old}New=1\n"
    assert restored(old, re.sub(r"\?\n", "?", read_as("gbk")(meant))) == meant


def test_a_word_that_was_added_after_a_whole_character_stays_on_its_line():
    comparison = compare(PROOF, read_as("gbk")(PROOF.replace(BRIDGE, f"{BRIDGE} Door")))
    assert Placing(comparison.old, comparison.new, AS_GBK, is_table=False).line_feeds == []


def test_a_line_that_was_wholly_dropped_leaves_the_others_restorable():
    old = f"{PROOF}あい\nEnd=1\n".encode("cp932")
    assert restored(old, old.decode("utf-8", "ignore")).startswith(PROOF)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("Aún tardaron", "Aún tardaron"), ("tardaron", "tardaron"), ("Ya no tardaron más", "Ya no tardaron m?s")],
)
def test_an_accent_that_the_author_took_off_stays_off_if_the_accident_marks_that_letter(typed, expected):
    rest = "A=Versión nueva\nB=Opción de configuración\nC=Información\n"
    old = f"{rest}D={'Aún ' * typed.startswith('Aún')}tardarón\n"
    assert restored(old, as_marks(f"{rest}D={typed}\n")) == f"{rest}D={expected}\n"


def test_a_word_with_no_accent_is_no_look_alike_where_all_such_letters_became_marks():
    rest = "A=Opções do jogo\nB=Missão concluída\nC=Próximo nível\n"
    old, new = f"{rest}D=Uma instância\n", f"{rest}E=Ele instancia tudo\n"
    assert restored(old, as_marks(new)) == new
    rewritten = "Novas opções e Missão concluída\nEle instancia o Próximo nível\n"
    assert " instancia " in restored(old, as_marks(rewritten))


def test_quotes_that_the_author_took_off_stay_off_if_the_accident_marks_them():
    rest = "A=Opções do jogo\nB=Missão “concluída” hoje\nC=Próximo nível\n"
    old, new = f"{rest}D=Entregas “prontas” já\n", f"{rest}D=Entregas prontas já\n"
    assert restored(old, as_marks(new)).replace("j?", "já") == new


def test_chinese_windows_marks_some_accents_and_takes_off_others():
    old = "A=Opções do jogo\nB=Missão concluída\nC=Não há ações\nD=Uma câmera\n"
    assert restored(old, old.replace("â", "a").encode("gbk", "replace").decode("gbk")) == old


def test_a_tool_may_mark_letters_and_leave_look_alikes_for_signs():
    old = "A=Opções do jogo\nB=Missão concluída\nC=Próximo nível\nD=Rock ’n’ roll\n"
    assert restored(old, as_marks(old.replace("’", "'"))) == old


def test_a_letter_that_never_became_a_mark_may_have_met_an_earlier_save():
    old = "A=Nová hra\nB=Vyberte další\nC=Poslední výhra\nD=Otevřeno\n"
    assert restored(old, as_marks(old.replace("ř", "r"))) == old


def many_rows(text=NIGHT):
    return [f"K{number}={text}{number}\n" for number in range(3 * revisions.CONTEXT)]


MIDDLE = 3 * revisions.CONTEXT // 2


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(revisions, "_LARGE_EDIT", 0)


def test_a_text_far_from_any_other_change_has_its_whole_key_unless_the_edit_is_large():
    old = "[Menu]\n" + "".join(many_rows())
    assert [each.key for each in compare(old, as_marks(old)).restorations({MIDDLE + 1})] == [f"Menu K{MIDDLE}"]


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize(("old_end", "new_end"), [("", ""), ("[More]\n", ""), ("", "[More]\n")])
def test_a_large_edit_may_have_a_line_with_no_key_and_a_heading_that_recurs(old_end, new_end):
    rows = many_rows()
    rows[MIDDLE:MIDDLE] = ["[More]\n", f"{DOOR}\n"]
    check("".join(rows) + old_end, "".join(rows) + new_end)


@pytest.mark.usefixtures("as_if_large")
def test_a_line_that_a_large_edit_only_converted_needs_no_restoring():
    rows = many_rows("Győr város ")
    rows[MIDDLE] = "A=Város\n"
    old = "".join(rows)
    assert compare(old, old.encode("cp1252", "replace")).restorations({MIDDLE}) == []


@pytest.mark.usefixtures("as_if_large")
def test_a_large_edit_that_no_accident_explains_is_judged_by_its_marks():
    assert lost_lines("A=鉄の剣\n", "A=????????\n") == [0]


def many_cells(middle=DOOR, **form):
    rows = [
        [f"K{number}", f"{DOOR}{number}", 'はい, "開く"; 閉じる\n終わり'] for number in range(3 * revisions.CONTEXT)
    ]
    rows[MIDDLE // 2][1] = middle
    csv.writer(text := io.StringIO(), lineterminator="\n", **form).writerows(rows)
    return text.getvalue()


FORMS = [{}, {"quoting": csv.QUOTE_ALL}, {"delimiter": ";"}, {"delimiter": "\t", "quoting": csv.QUOTE_ALL}]


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("old_form", FORMS)
@pytest.mark.parametrize("new_form", FORMS)
def test_a_large_table_that_was_written_again_comes_back_by_whole_lines_in_its_new_form(old_form, new_form):
    old, meant = many_cells(**old_form), many_cells(**new_form)
    assert restored(old, as_marks(meant), is_table=True) == meant
    whole_line = compare(old, as_marks(meant), is_table=True).restorations({2 * MIDDLE})
    assert [each.key for each in whole_line] == [f"K{MIDDLE}"]


@pytest.mark.usefixtures("as_if_large")
def test_a_large_table_that_is_not_regular_comes_back_cell_by_cell():
    old, meant = many_cells(quoting=csv.QUOTE_ALL), many_cells()
    assert restored(old + '"K"x,"\n', as_marks(meant), is_table=True) == meant


@pytest.mark.usefixtures("as_if_large")
def test_a_large_table_that_was_written_again_keeps_a_rewording():
    old, meant = many_cells(quoting=csv.QUOTE_ALL), many_cells("はい")
    row = re.search(r'(?s)K\d+,はい,.*?"\n', meant)[0]
    assert restored(old, as_marks(meant), is_table=True) == meant.replace(row, as_marks(row))


def test_lines_stay_in_step_past_one_whose_line_end_an_accident_takes():
    filler = "¤Ô"  # To EUC-KR, it begins a syllable of eight bytes.
    assert _outcomes((Trip("cp1252", "euc_kr"),), [filler, "a"]) == ["\ufffd", "a"]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [("a剣b", "a?b", (1, 2, "剣")), ("a剣", "a", (1, 1, "剣")), ("a, 剣, b", "a, b", (3, 4, "剣, b"))],
)
def test_the_ends_that_two_texts_share_never_overlap(before, after, expected):
    assert without_same_ends(before, after) == expected


READ_AS_1252 = Trip("utf-8", "cp1252")


@pytest.mark.parametrize(
    ("word", "replay", "expected"),
    [
        ("TÃ¼r", [READ_AS_1252], "Tür"),
        ("CAFÉ…", [READ_AS_1252], None),  # It is valid UTF-8 by chance.
        ("Tï¿½r", [READ_AS_1252], None),
        ("ï¿½ï¿½", [Trip("cp1251", "utf-8"), READ_AS_1252], None),
        ("LÃ³dz", [Trip("cp1252", "cp1252", Manner.WINDOWS), READ_AS_1252], None),  # It may have lost other accents.
        ("謾ｻ謦・", [Trip("utf-8", "cp932", Manner.WINDOWS)], None),  # The dot may be a mark.
        ("‚Ì‚Í\x81æ", [Trip("cp932", "cp1252", Manner.WINDOWS)], "のは∵"),
        ("‚Ì‚Í‡š", [Trip("cp932", "cp1252", Manner.WINDOWS)], None),  # Windows reads that code, and never writes it.
    ],
)
def test_a_word_is_undone_only_if_nothing_of_it_can_have_been_lost(word, replay, expected):
    assert undone(word, [tuple(replay)]) == expected


@pytest.mark.parametrize(
    ("codec", "text", "expected"),
    [
        ("cp1252", "ŁódźĐ", "LódzÐ"),
        ("cp1252", "απ", "ap"),
        ("cp1252", "ệ剣😀", "????"),
        ("cp932", "éźĐ", "e??"),
        ("cp949", "Đ", "đ"),
        ("gbk", "Éñ", "é?"),
        ("gbk", "„•", "??"),
    ],
)
def test_windows_saves_the_look_alikes_that_each_code_page_has(codec, text, expected):
    best_fit.cache_clear()
    assert Trip(codec, codec, Manner.WINDOWS).of(text) == expected


@pytest.mark.parametrize(("character", "expected"), [("é", "e"), ("Ł", "L"), ("ﬁ", ""), ("й", "")])
def test_a_look_alike_is_one_letter_of_ascii_or_is_listed(character, expected):
    look_alikes.cache_clear()
    assert look_alikes(character) == expected


def test_a_cast_to_wide_characters_has_no_bad_bytes_to_drop():
    assert Trip("utf-8", SIGN_EXTENDED, Manner.DROPPING).of("é") == "\uffc3\uffa9"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("Go。", "Go?", True),
        ("行くか", "行く?", True),
        ("Café", "Caf?", False),
        ("行くのですか", "行く????", False),
        ("来るか", "行く?", False),
        ("?行くか", "?行く?", False),
    ],
)
def test_a_mark_may_be_a_question_in_place_of_a_full_stop_or_a_particle(before, after, expected):
    assert may_be_a_question(before, after) == expected


@pytest.mark.parametrize(("was", "expected"), [("", False), ("éé剣盾斧", False), ("剣盾斧", True)])
def test_letters_among_marks_are_telling_only_as_mojibake(was, expected):
    assert is_telling("éé???", was) == expected


def test_lines_with_no_key_that_lost_only_accents_come_back():
    old = "Die Tür ist offen\nZurück zum Menü\nBitte öffnen\n"
    assert restored(old, old.replace("ü", "u").replace("ö", "o")) == old


@pytest.mark.parametrize("text", ["A&B が", "A\\nB が"])
def test_a_dropped_word_comes_back_at_the_end_of_a_text_that_may_have_escapes(text):
    old = f"A=HPが減る\nB=タイトル\nC=敵の配置\nD=経験値を計算\nE=設定を保存する\nF=主人公の名前\nG={text}\n"
    new = old.encode("cp932").decode("utf-8", "ignore")
    assert restored(old.encode("cp932"), new).split("\n")[6] == f"G={text}"


@pytest.mark.parametrize("key", ["A", "Renamed"])
def test_a_sign_that_a_misreading_may_have_taken_comes_back_or_the_text_is_left(key):
    text = "北の夜 (火を起こす) の話です"
    trips = [Trip("utf-8", "gbk", each) for each in (Manner.USUAL, Manner.WINDOWS)]
    old, damaged = f"{PROOF}A={text}\n", read_as("gbk")(text)
    comparison = compare(old, f"{read_as('gbk')(PROOF.replace(chr(10), chr(13) + chr(10)))}{key}={damaged}\n")
    assert spliced(damaged, trace(text, damaged, [(trip,) for trip in trips])) == text
    assert all(each.leaves_damage or ")" in each.new for each in comparison.restorations({3}) if "起こす" in each.new)


def test_a_word_that_was_dropped_from_the_start_of_a_text_takes_no_room():
    speller = Speller("A=x&y", "A=x&y", Dialect.DATA)
    assert list(speller.places([Splice(0, 0, "が")], Node("A", 2, 5))) == [Splice(0, 0, "が")]


def test_a_word_that_may_have_taken_its_sign_is_not_restored_under_a_new_key():
    old = f"{PROOF}A=(火を起こす) です\n"
    new = read(old.replace("A=", "Other=").replace("\n", "\r\n").encode(), "gbk").replace("\ufffd)", "\ufffd")
    assert "(火を起こす です" not in restored(old, new)


def test_an_old_line_that_was_utf8_by_chance_is_restored_with_the_rest():
    old = "A=Відчинити двері\nB=Нова гра починається\nC=Вихід до меню\nD=<%s ШІ>\n"
    assert restored(old.encode("cp1251"), old.encode("cp1251").decode("utf-8", "replace")) == old
