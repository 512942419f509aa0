import random
import re

import pytest

from p4enc.text.damage import mojibake
from p4enc.text.damage.accident import MISREADINGS, Accident, read, unread
from p4enc.text.damage.garbling import Examiner, undo_whole
from p4enc.text.damage.latin import LATIN_PAGES, latin_surprise
from p4enc.text.damage.quick_scan import suspect_places
from p4enc.text.encodings import SIGN_EXTENDED
from support.edits.tables import own_phrases


def find(text):
    return list(Examiner().find(text.encode()))


def undone(text):
    data = text.encode()
    for found in reversed(find(text)):
        assert found.is_reversible
        data = data[: found.start] + found.recovered.encode() + data[found.end :]
    return data.decode()


@pytest.mark.parametrize(
    ("text", "actual", "read_as"),
    [
        ("Name=Café", "utf-8", "cp1252"),
        ("it’s here", "utf-8", "cp1252"),
        ("Ďalšia úroveň", "utf-8", "iso8859-1"),
        ("Größe", "utf-8", "mac-roman"),
        ("// 保存する", "utf-8", "iso8859-1"),
        ("Świeca zgasła", "utf-8", "cp1250"),
        ("Höhe wählen", "utf-8", "cp1250"),
        ("Нужен ключ", "utf-8", "cp1251"),
        ("Tür öffnen", "utf-8", "cp1251"),
        ("Clé → inventaire", "utf-8", "cp437"),
        ("扉が開く", "utf-8", "cp437"),
        ("Porte fermée — corrigé", "utf-8", "cp850"),
        ("It doesn’t open", "utf-8", SIGN_EXTENDED),
        ("Café", "utf-8", SIGN_EXTENDED),
        ("Réserve épuisée", "utf-8", "gbk"),
        ("レベル", "utf-8", "cp932"),
        ("// 文件不存在的", "utf-8", "gbk"),
        ("Réserve épuisée", "utf-8", "cp949"),
        ("Réserve épuisée", "utf-8", "cp950"),
        ("// 무기를 장비합니다", "cp949", "cp1252"),
        ("// 读取玩家的存档", "gbk", "cp1252"),
        ("// セーブデータを読み込む", "cp932", "mac-roman"),
        ("// 設定を保存します", "cp932", "gbk"),
        ("// 讀取玩家的存檔資料", "cp950", "cp1252"),
        ("// 서버에 접속할 수 없습니다", "cp949", "gbk"),
        ("Не удалось сохранить настройки", "cp1251", "cp1252"),
    ],
)
def test_mojibake_is_undone(text, actual, read_as):
    garbled = f"a\r\n{read(text.encode(actual), read_as)}\r\nb\r\n"
    assert undone(garbled) == f"a\r\n{text}\r\nb\r\n"
    assert find(garbled)[0].accident.actual == actual


def test_what_best_fit_left_of_the_consoles_mojibake_is_shown_and_not_written_back():
    found = find("- Porte ferm+¬e GÇö corrig+¬\n- Cl+¬ GåÆ inventaire\n")
    assert [(each.recovered, each.is_evident, each.is_reversible) for each in found] == [
        ("ée — corrigé", True, False),
        ("é →", True, False),
    ]


def test_mojibake_of_mojibake():
    assert undone("CafÃƒÂ© crÃƒÂ¨me") == "Café crème"


def test_a_garbled_word_among_sound_ones():
    assert undone("Le café a une rÃ©serve à côté") == "Le café a une réserve à côté"


def test_one_evident_line_settles_the_doubtful_ones():
    assert not any(found.is_evident for found in find("// ¹«±â\n"))
    assert undone("// ¹«±â¸¦ ÀåºñÇÕ´Ï´Ù\n// ¹«±â\n") == "// 무기를 장비합니다\n// 무기\n"


def test_what_lost_bytes_is_shown_and_not_written_back():
    (found,) = find("// 鏂囦欢涓嶅瓨鍦?\n")
    assert (found.is_evident, found.is_reversible, found.recovered) == (True, False, "文件不存\ufffd")


@pytest.mark.parametrize(
    "text", ["// \ufffd\ufffd\u0274", "Gr\ufffdn", "// 锟斤拷", "// 占쏙옙占쏙옙.", "Grï¿½n", "// 嚙踝蕭", "пїЅпїЅ"]
)
def test_replacement_characters_and_their_later_forms(text):
    (found,) = find(f"int a;\n{text}\n")
    assert found.is_evident and found.start >= 7 and not found.is_reversible


def test_replacement_characters_in_a_code_page():
    assert len(list(Examiner().find("// 文件 锟斤拷\n// 文件\n".encode("gbk")))) == 1


@pytest.mark.parametrize(
    "text",
    [
        "if (c == '\ufffd') return;",
        "// U+FFFD (\ufffd) stands for a bad byte",
        "NÃO É POSSÍVEL",
        "TERMINÉ\xa0!",
        "ATÉ AMANHÃ…",
        "Âge, Größe, ÞÓRÐUR",
        "½ × ¾ ± 5 µm²",
        "áðéíóúýþæö ÁÐÉÍÓÚÝÞÆÖ",
        "AaÞþÆæÐðÁáÝýÉé 5€ 9¢",
        "´Open´ or ´Close´ isn´t here",
        "; " + "¯" * 40,
        "order = 'ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ' ½",
        "«\xa0Répondre à\xa0» ou «\xa0non classé\xa0»",
        "„Viel Spaß“ und »MENÜ«",
        "var TRIM = /[<>;*~ `_“„«»‹›‚‘’”]/g;",
        "残り%d枚",
        "ｽﾃｰｼﾞｾﾚｸﾄ",
        "魑魅魍魎が跋扈する",
        "茅台和熊猫",
        "大韓民國 만세",
        "┌──┬──┐ ★☆ ①②",
        "├─été ─│ └─»",
        "철책",
        "Ні, Ві, Сі «ОС»",
        "GÜÇ Ctrl+é x+½",
        "Ctrl+ñ, Alt+º o Ctrl+¡",
        "a+¬b",
        "Press \uf8ff and Q",
        "\uf8ff",
        "Hy\xadphen\xada\xadtion can im\xadprove it",
        "/[À-ÖØ-öø-ˆˈ-˗˞-˿]/",
    ],
)
def test_sound_text(text):
    assert find(text + "\n") == []


def test_a_long_line_is_examined_in_pieces():
    line = ",".join(f'"k{n}":"cafÃ© crÃ¨me"' for n in range(300))
    assert undone(line) == line.replace("Ã©", "é").replace("Ã¨", "è")


def test_no_amount_of_odd_but_sound_text_hides_what_follows():
    sound = "".join(f"½{n}\n" for n in range(20_000))
    assert [found.recovered for found in find(sound + "CafÃ©\n")] == ["é"]


def test_any_text_gives_spans_in_order():
    chance = random.Random(1)
    pieces = [*"Ã©â€™縺繧ｿ鏂囦?\ufffd é\n\ud7ff😀가똠\x81", "a" * 300, "ｿ" * 250]
    for _ in range(500):
        data = "".join(chance.choices(pieces, k=chance.randrange(30))).encode()
        end = 0
        for found in Examiner().find(data):
            assert end <= found.start < found.end <= len(data)
            assert data[found.start : found.end].decode()
            end = found.end


@pytest.mark.parametrize("filler", ["名前は、ここに書く", "Имя пишется здесь"])
@pytest.mark.parametrize("lines", [1, 10, 10_000])
def test_the_length_of_the_sound_text_changes_nothing(filler, lines):
    (found,) = find(f"{filler}\n" * lines + read("レベル".encode(), "cp932") + "\n")
    assert found.recovered == "レベル"


@pytest.mark.parametrize("text", ["crème brûlée", "扉が開いている", "û", "һ", "中"])
def test_leaving_out_code_pages_once_the_accident_is_known_changes_no_undoing(monkeypatch, text):
    garbled, known = read(text.encode(), "cp1252", as_windows=True), Accident("utf-8", "cp1252")
    undoing = mojibake.undo(garbled, known)
    monkeypatch.setattr(mojibake, "_is_plainly_utf8", lambda *_: False)
    assert undoing is not None and undoing[1:] == mojibake.undo(garbled, known)[1:]


def test_a_char_cast_to_a_wide_character():
    every_byte = bytes(range(256))
    assert read("Café".encode(), SIGN_EXTENDED) == "Caf\uffc3\uffa9"
    assert unread(read(every_byte, SIGN_EXTENDED), SIGN_EXTENDED) == every_byte
    assert unread("Café", SIGN_EXTENDED) is None


def test_mojibake_through_latin_9_is_undone():
    text = "ここでは保存しないようにする"
    (garbling,) = Examiner().find(text.encode("euc_jp").decode("iso8859-15").encode())
    assert (garbling.recovered, garbling.is_reversible) == (text, True)


def test_ruling_out_pages_by_the_first_character_changes_no_undoing(monkeypatch):
    pages = [page for page, actuals in MISREADINGS.items() if "utf-8" in actuals]
    texts = ["保存する前に確認", "설정을 저장합니다", "Сохранить игру", "l’été à Noël", "a😀 请选择语言"]
    # Cut at any byte, as a double-byte reading leaves them, and beside a word that fits no one page with them.
    garbled = [read(text.encode()[cut:], page, True) for text in texts for page in pages for cut in range(4)]
    lines = [f"{before}{each}" for each in garbled for before in ("", "?", "・", "한é ")]
    undoings = list(map(mojibake.undo, lines))
    assert sum(map(bool, undoings)) > len(texts) * len(pages)
    monkeypatch.setattr(mojibake, "_where_utf8_begins", lambda _: pages)
    mojibake._best_undoing.cache_clear()
    assert list(map(mojibake.undo, lines)) == undoings


@pytest.mark.parametrize(
    ("text", "read_as"),
    [("橋は通行止めです?", "gbk"), ("設定を保存する", "cp932"), ("文件不存在", "gbk"), ("Caf\ufffd crème", "cp1252")],
)
def test_an_undoing_is_not_exact_where_bytes_may_have_been_lost(text, read_as):
    undoing = mojibake.undo_by(read(text.encode(), read_as, as_windows=True), Accident("utf-8", read_as))
    assert not undoing.is_exact


@pytest.mark.parametrize("text", ["Ví dụ " + read("橋は通行止めです".encode(), "gbk"), "Größe CafÃ© Grï¿½Ã¼n"])
def test_some_words_of_a_line_are_not_exact_if_any_may_be_past_recovery(text):
    assert not mojibake.undo(text).is_exact


def test_each_word_of_a_line_is_undone_by_one_accident_only():
    assert mojibake.undo("扉 crÃ¨me-brÃ»lÃ©e prÃ©fÃ©rÃ©e f√ºr").recovered == "扉 crème-brûlée préférée f√ºr"


@pytest.mark.parametrize("text", ["ÍÍÍÍÍÍÍÍ ÄÄÄÄ ÍÍÍÍ»", "«AMANHÃ»", "AMANHÃ…"])
def test_a_border_or_a_last_capital_is_not_written_over(text):
    assert [each for each in find(f"{text}\n") if each.is_evident] == []


def test_a_known_accident_does_not_make_a_chance_likeness_its_own():
    garbled = read("Café crème brûlée à la mode\n".encode(), "cp1252")
    assert undone(garbled * 3 + "AMANHÃ…\n").endswith("AMANHÃ…\n")


def pieces_of_phrases(*languages):
    """Short text is the likeliest to look garbled by chance."""
    texts = [text for language in languages for text in own_phrases()[language].values()]
    pieces = {text[at : at + size] for text in texts for size in (2, 4) for at in range(0, len(text), 2)}
    return sorted(re.sub("^d", "%d", piece) for piece in pieces)  # A placeholder is not cut in two.


def test_no_piece_of_a_sound_phrase_is_found():
    pieces = pieces_of_phrases("ja", "ko", "zh_CN", "zh_TW", "ru", "uk", "el", "cs", "vi")
    assert [piece for piece in pieces if find(piece)] == []


@pytest.mark.parametrize(("text", "read_as"), [("철책", "cp949"), ("ñá", "cp1251"), ("ĳŉ", "cp437")])
def test_what_would_be_no_word_is_no_undoing(text, read_as):
    garbled = text if read_as == "cp949" else read(text.encode(), read_as)
    assert mojibake.undo(garbled) is None


def test_doubtful_lines_do_not_settle_each_other():
    assert {each.is_evident for each in find("Ã©\n" * 40)} == {each.is_evident for each in find("Ã©\n")}


@pytest.mark.parametrize(
    ("text", "accident"),
    [
        ("Größe üß", Accident("cp1251", "cp1252")),
        ("철책철책", Accident("utf-8", "cp949")),
        ("ï¿½ï¿½ï¿½", Accident("utf-8", "cp1252")),
        ("ÀÁÂÃ", Accident("cp1251", "cp1252")),
    ],
)
def test_only_whole_utf8_past_chance_needs_no_weighing(text, accident):
    assert mojibake.undo_by(text, accident).lead < float("inf")


def garble(text, read_as, actual="utf-8"):
    return read(text.encode(actual), read_as, as_windows=True)


def proved(text, read_as, actual="utf-8"):
    """The text as `fix` would write it unasked, or None."""
    data = text.encode()
    if (whole := undo_whole(data, Accident(actual, read_as))) is None:
        return None
    for found in reversed(whole):
        data = data[: found.start] + found.recovered.encode() + data[found.end :]
    return data.decode()


@pytest.mark.parametrize(("word", "read_as"), [("茅台", "gbk"), ("철책", "cp949"), ("Ні Ві", "cp1251")])
def test_a_sound_word_that_is_utf8_by_chance_is_not_undone_with_the_mojibake_beside_it(word, read_as):
    assert proved(garble("A=Configuración pequeña\n", read_as) + f"B={word}\n", read_as) is None


@pytest.mark.parametrize("read_as", ["gbk", "cp932", "cp1251"])
@pytest.mark.parametrize("line", ["© 2020", "éé", "± 5°"])
def test_a_garbled_line_with_no_word_is_undone_with_the_others(line, read_as):
    text = f"A=Réserve épuisée\nB={line}\nC=Clé\n"
    assert proved(garble(text, read_as), read_as) == text


@pytest.mark.parametrize(
    ("text", "read_as", "actual"),
    [("La bolsa es muy pequeña\nplain\nConfiguración\nañ\n", "gbk", "utf-8"), ("能\n座橋已經封閉\n", "gbk", "cp950")],
)
def test_a_short_line_is_undone_with_the_others(text, read_as, actual):
    assert proved(garble(text, read_as, actual), read_as, actual) == text


def test_lines_that_were_misread_a_different_number_of_times_prove_nothing():
    assert proved(garble("종료\né\n" + garble("방어", "cp1252"), "cp1252"), "cp1252") is None
    assert proved(garble(garble("打開門\n", "cp850") + "防禦\n", "cp850") + "了%d枚\n", "cp850") is None


@pytest.mark.parametrize("text", ["邃뽐갱餠짼殊", "×××× ÷÷ àáâãäåæç", "언덕에 ëµÄÈíÉ"])
def test_odd_text_is_not_given_a_reading_that_is_no_better(text):
    assert find(text + "\n") == []


@pytest.mark.parametrize(
    ("text", "read_as", "actual"),
    [
        ("ст\n", "gbk", "utf-8"),
        ("終了\n", "iso8859-15", "cp932"),
        ("があり\n防御\n", "cp1252", "cp932"),
        ("防御 桥已经\n村庄\n", "cp1252", "gbk"),
        ("攻撃 攻撃\n終\n", "iso8859-1", "cp932"),
        ("Configurações\n", "cp932", "utf-8"),
        ("功能設定\n防禦 找\n", "cp950", "utf-8"),
        ("Khoan… ai ở đó?\nai ở đ\n%d đ\n", "cp437", "utf-8"),
    ],
)
def test_every_short_line_of_mojibake_is_evident(text, read_as, actual):
    assert [each.is_evident for each in find(garble(text, read_as, actual))] == [True] * text.count("\n")


def test_mojibake_beside_a_lost_character_is_still_shown():
    assert [each.recovered for each in find("tw√≥rz\nWyjd≈∫ \ufffd\n")] == ["ó", "ź"]


def test_one_short_word_does_not_make_its_accident_known():
    assert [each.is_evident for each in find("CafÃ©\nØ®\n")] == [True, False]


@pytest.mark.parametrize(
    ("usual", "word", "read_as"), [("Відкрити двері", "Ні", "cp1251"), ("Configurações", "AMANHÃ…", "cp1252")]
)
def test_a_word_that_is_utf8_by_chance_is_not_undone_twice(usual, word, read_as):
    text = f"A={usual}\nB={word}\n" + f"C={usual}\n" * 30
    assert proved(garble(text, read_as), read_as) == text


@pytest.mark.parametrize("read_as", ["cp1252", "cp1251", "mac-roman"])
def test_a_table_that_was_misread_twice_is_undone_twice(read_as):
    text = "A=Réserve épuisée\nB=é\nC=Да\nD=©\nE=剣\n"
    assert proved(garble(garble(text, read_as), read_as), read_as) == text


def test_a_line_that_names_the_replacement_character_may_show_its_later_forms():
    assert not any(each.is_evident for each in find("// U+FFFD twice reads as 锟斤拷 in GBK\n"))


@pytest.mark.parametrize("text", ["CafÃ©扉", "犇ﾜｷ", "扉 \ufffd", "鐪?", "\x80\x81 \ufffd"])
def test_what_no_one_accident_makes_has_no_undoing(text):
    assert mojibake.undo(text) is None
    assert mojibake.undo_by(text, Accident("utf-8", "cp1252")) is None


def test_what_would_not_look_written_is_no_undoing():
    assert proved("Θÿ▓σ╛í\nσºïΓÇ¥\n╧â├ë├ä╬ÿ├ç├½ ΓÇ£\n", "cp437") is None  # Its last line is half misread twice.


def test_a_line_whose_words_were_misread_a_different_number_of_times_is_not_written():
    assert proved("VÔö£├▒skan Ôö£├▒r full ├ñngd\n", "cp850") is None


def test_an_alphabet_is_not_taken_for_another():
    assert find('letters = "àáâãäåæçèéêëìíîïðñòóôõö÷øùúûüýþÿ"\n') == []
    assert mojibake.undo("àáâãäåæçèéêëìíîïðñòóôõö÷øùúûüýþÿ¸") is None


def test_mojibake_is_found_beside_characters_of_any_other_page():
    assert [each.recovered for each in find("犇ﾜｷ d â€œIni\n")] == ["“"]


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("A=Configuración pequeña\nB=über schön\n", "gbk"),
        ("A=Configuración pequeña\nB=è\n", "gbk"),
        ("A=Configuración pequeña\nB=“è”\n", "cp1252"),
        ("A=Configuración pequeña\nB=ê õ\n", "cp1252"),
        ("A=Configuración pequeña\nplain\nB=ł\n", "cp1251"),
    ],
)
def test_a_line_that_no_one_would_type_needs_no_other_with_its_characters(text, read_as):
    assert proved(garble(text, read_as), read_as) == text


def test_a_last_capital_does_not_hide_the_mojibake_beside_it():
    assert [each.is_evident for each in find("—ÂÎÓ AMANHÃ… ≥ÒÚ Á‡\n" + "CafÃ© AMANHÃ…\n")][-1:] == [True]


def test_a_letter_that_was_misread_twice_comes_back():
    assert mojibake.undo_by(garble(garble("Η", "cp1252"), "cp1252"), Accident("utf-8", "cp1252")).recovered == "Η"


def test_utf8_whose_bytes_hold_a_dot_of_shift_jis_is_found():
    assert [each.recovered for each in find(garble("ысE\n", "cp932"))] == ["ысE"]


def test_three_characters_of_utf8_in_a_row_need_no_weighing():
    assert mojibake.undo_by(garble("扉が開", "cp1252"), Accident("utf-8", "cp1252")).lead == float("inf")


def test_a_known_accident_yields_to_a_better_reading_of_a_short_line():
    assert [each.is_evident for each in find(garble("مطرقة الحداد\nخ\n", "iso8859-1"))] == [True, False]


def test_a_row_of_accents_on_no_letter_is_no_recovery():
    assert mojibake.undo("Ã©" * 40).recovered == "é" * 40


def test_a_known_accident_does_not_take_a_sound_ideograph_with_it():
    garbled = garble("離開 等等……誰在那裡？\n", "cp932", "cp950")
    assert proved(garbled + "莊\n", "cp932", "cp950") == "離開 等等……誰在那裡？\n莊\n"


def test_a_line_that_is_half_sound_is_not_read_in_another_code_page():
    assert proved(garble("攻擊 狼\n火。", "gbk", "cp950") + " 功能設定\n", "gbk", "cp950") is None


def test_utf8_needs_no_weighing_against_other_pages_on_each_line():
    text = "tać\nรตั้งค\n้\n"
    assert proved(garble(text, "cp437"), "cp437") == text


def test_two_accidents_far_apart_on_one_line_are_each_undone():
    parts = "Réserve épuisée", " word" * 200, " Нужен ключ от двери"
    assert undone(garble(parts[0], "cp1252") + parts[1] + garble(parts[2], "mac-roman")) == "".join(parts)


def test_a_long_line_does_not_hide_the_lines_after_it():
    text = "Réserve épuisée" + " word" * 200 + "\nClé dorée\n"
    assert [each.recovered for each in find(garble(text, "cp1252"))] == ["éserve épuisé", "é doré"]


@pytest.mark.parametrize(
    "listed",
    [
        "¿ó·°–ãÉÅËÓØŽ“àèñ²åöò¶Ïë’¢«ìùô£ä‘™éÇÖÂßÄÛÊ”ŸÈí¡õšêÿ³…žÚÔ¥çî—áÁ§ÀÕÙüÎÜ Ã©",
        bytes(range(0x80, 0xC0)).decode("cp1257", "replace"),
    ],
    ids=["in no order", "a code page with gaps"],
)
def test_a_list_of_characters_is_sound(listed):
    assert find(listed + "\n") == []


KANA = "".join(map(chr, range(0x3041, 0x3094))) + "\n"


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        pytest.param("", garble("«-»", "gbk"), "", id="no range runs backwards"),
        pytest.param(KANA, garble("© ©", "cp1252"), KANA, id="no list repeats itself"),
        pytest.param(KANA + "x = 1\n" * 100, garble("©", "cp1252"), "", id="the list is far away"),
    ],
)
def test_mojibake_is_not_taken_for_part_of_a_list(before, line, after):
    assert [each.start for each in find(f"{before}{line}\n{after}")] == [len(before.encode())]


@pytest.mark.parametrize("text", ["Größe Í²", "不足 祥逋 %d枚"])
def test_a_pair_that_is_utf8_by_chance_is_sound_among_sound_words(text):
    assert find(text + "\n") == []


def test_a_garbled_word_among_sound_ideographs():
    assert [each.recovered for each in find(garble("功能設定", "gbk") + " 離開\n")] == ["功能設定"]


def test_utf8_that_lost_its_last_byte_to_shift_jis_is_still_shown():
    assert [each.recovered for each in find(read("表示設定\n".encode(), "cp932"))] == ["表示設"]


def test_only_in_shift_jis_does_the_dot_stand_for_lost_bytes():
    same_bytes = "・".encode("cp932").decode("gbk")
    assert mojibake.undo_by(garble("通行止め", "gbk") + same_bytes, Accident("utf-8", "gbk")) is None


@pytest.mark.parametrize(("text", "page"), [("Naciśnij", "cp1250"), ("Broń się", "cp1250"), ("Open", "cp1252")])
def test_a_latin_word_is_read_in_the_page_whose_letters_are_commonest(text, page):
    readings = ((text.encode(page).decode(each, "replace"), bits) for each, bits in LATIN_PAGES.items())
    surprise, best = min((latin_surprise(reading) + bits, reading) for reading, bits in readings)
    assert (best, surprise < 40) == (text, True)


def test_a_languages_rarest_letter_is_likelier_than_a_foreign_one():
    assert latin_surprise("đưỹ") + 3 < latin_surprise("đưŷ")


@pytest.mark.parametrize("text", ["扉を開ける", "剣", "3 × 4 ÷ 2", "OK 😀 𝄞", "ปิดประตู ๆ ฿", "Դուռը փակ է։"])
def test_the_quick_scan_passes_over_sound_text(text):
    assert list(suspect_places(f"{text}\n".encode(), lambda: False)) == []


def test_a_rare_ideograph_gives_away_a_line_among_sound_ones():
    text = "扉を開ける橋は通行止めです\n" + garble("北の夜は", "cp949", "cp932") + "\n"
    assert [each.recovered for each in find(text)] == ["北の夜は"]


def test_narrow_kana_count_as_unusual_east_asian_text():
    assert [each.recovered for each in find(garble("して", "cp932", "gbk") + "\n")] == ["して"]


def test_many_rare_characters_make_no_suspect_of_a_line_without_one():
    rare = "".join(map(chr, range(0x80, 0xA0))) + "\n"
    assert max(suspect_places(f"{rare}Café\n".encode(), lambda: False)) < len(rare.encode())


@pytest.mark.parametrize("text", ["谢谢", "谢谢!谢谢!", "喂! 喂! 喂! 喂!", "=慢慢=慢", "谢谢!卸!卸!写写"])
def test_an_ideograph_that_is_utf8_by_chance_is_no_less_so_for_being_repeated(text):
    assert find(f"A={text}\n") == []


@pytest.mark.parametrize("word", ["阿富汗", "五分鐘", "Nº"])
def test_a_sound_word_is_no_error_for_standing_in_several_columns(word):
    assert not [each for each in find(",".join([word] * 5) + "\n") if each.is_evident]


@pytest.mark.parametrize(("word", "read_as"), [("répété", "gbk"), ("да", "cp1251"), ("レベル", "cp932")])
def test_each_repeat_counts_where_chance_would_not_make_the_word(word, read_as):
    once, often = (mojibake.undo(garble(" ".join([word] * times), read_as)).lead for times in (1, 6))
    assert often > 3 * once


def test_repeated_ascii_takes_nothing_from_the_mojibake_beside_it():
    text = garble("무기를 장비합니다", "cp1252", "cp949")
    assert mojibake.undo(text + " none" * 40).lead == pytest.approx(mojibake.undo(text + " none").lead)


def test_a_doubled_ideograph_is_not_undone_with_the_mojibake_beside_it():
    assert proved(garble("A=Réserve épuisée\n", "gbk") + "B=谢谢\n", "gbk") is None


def test_a_line_of_which_only_lost_bytes_are_left_is_weighed_too():
    assert mojibake.undo("Fu・・s", Accident("utf-8", "cp932")).recovered == "Fu??s"


def test_each_sign_and_foreign_letter_adds_a_bounded_surprise():
    plain, common, rare, foreign = (latin_surprise(f"café {word}") for word in ("", "«", "¤", "ŷ"))
    assert plain < common < rare < foreign < plain + 40
    assert latin_surprise("café " + " ".join(f"w{number}" for number in range(900)) + " żółć") == latin_surprise(
        "café żółć"
    )
