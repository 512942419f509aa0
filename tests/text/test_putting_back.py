"""Which text goes back where. In each edit, ⟦ and ⟧ mark text that the accident struck and that must stay as it is."""

import json
import re

import pytest
import yaml

from p4enc.text.damage.accident import read
from p4enc.text.damage.replay import AS_MARKS, Manner, Trip
from p4enc.text.damage.tracing import spliced, trace, trace_words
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


def test_mojibake_that_lost_bytes_comes_back_as_often_as_it_stands():
    check(f"{PROOF}A=攻撃する時\n", f"B=攻撃する時\nC=攻撃する時\n{PROOF}", read_as("cp932"))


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
AS_UTF8 = [(Trip("cp1252", "utf-8"),)]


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


def test_vietnamese_is_not_surely_western():
    old = "A=Đây là Geany\nB=Vùng Trung Đông\nC=Đóng\nD=Mô-đun\nE=Ưu tiên\nF=Bánh xe\nG=Vùng Nam Âu\n".encode("cp1258")
    assert not compare(old, old.decode("utf-8", "replace")).old.is_codec_sure
