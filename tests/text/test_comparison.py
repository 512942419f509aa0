import json
import random

import pytest

from p4enc.text.damage import accident, revisions
from p4enc.text.damage.accident import read
from p4enc.text.damage.pairing import align
from p4enc.text.escapes import Dialect
from support.comparing import compare, restored

JAPANESE = '// 設定を保存する\r\nint a;\r\nName="勇者" // 主人公の名前\r\n'
KOREAN = "// 무기를 장비합니다\nint a;\n// 서버에 접속한다\n"
CHINESE = "// 读取玩家的存档\nint a;\n// 文件不存在\n"
GERMAN = 'A="Schließen"\nB="Grün"\n'
FRENCH_WITH_A_LIST = "# Contrôle des caractères déjà créés, numéros et téléphones\nok = 'ÄäàÅåÆæßÇèéÉìÖöòÑñÜüù'\n"
LONE_LETTERS = "".join(f"Key {letter}: 1\n" for letter in "áóíúñäöðýþìò")


def find_losses(old, new):
    return compare(old, new).losses


@pytest.mark.parametrize(
    ("text", "actual", "read_as", "saved_as"),
    [
        (JAPANESE, "cp932", "utf-8", "utf-8"),
        (JAPANESE, "cp932", "utf-8", "ascii"),
        (JAPANESE, "cp932", "cp932", "ascii"),
        (JAPANESE, "cp932", "gbk", "utf-8"),
        (JAPANESE, "utf-8", "utf-8", "ascii"),
        (JAPANESE, "utf-8", "cp932", "utf-8"),
        (KOREAN, "utf-8", "utf-8", "cp932"),
        (KOREAN, "cp949", "cp1252", "utf-8"),
        (KOREAN, "utf-8", "euc_kr", "utf-8"),
        (KOREAN, "cp949", "gbk", "utf-8"),
        (CHINESE, "gbk", "utf-8", "utf-8"),
        ("// 读取玩家的存档\n", "utf-8", "utf-8", "cp932"),
        (GERMAN, "cp1252", "utf-8", "utf-8"),
        ("// Frédéric\n", "utf-8", "euc_jp", "utf-8"),
        ("A=It’s Pelé\n", "cp1252", "iso8859-1", "utf-8"),
        (GERMAN, "utf-8", "cp1252", "utf-8"),
        ("// El país envía aquí la información\n// Está vacío, añade más\n", "mac-roman", "utf-8", "utf-8"),
        ("// L’oro dell’uomo\n// C’era un’altra\n", "cp1252", "utf-8", "utf-8"),
        ("A=Αποθήκευση αρχείου\nB=Έξοδος\n", "utf-8", "iso8859-7", "utf-8"),
        (JAPANESE, "euc_jp", "iso8859-15", "utf-8"),
        ("// It’s the smith’s key\n// Don’t drop it\n// I’m sure you won’t\n", "cp1252", "utf-8", "utf-8"),
        (GERMAN, "utf-8", "utf-8", "ascii"),
        ("Příliš žluťoučký kůň\nZvětšit měřítko\nUložit předvolby\n", "cp1250", "cp1252", "utf-8"),
    ],
)
def test_an_accident_is_named_and_undone(text, actual, read_as, saved_as):
    old = text.encode(actual)
    new = old.decode(read_as, "replace").encode(saved_as, "replace")
    assert {loss.accident[:2] for loss in find_losses(old, new)} == {(actual, read_as)}
    assert restored(old, new) == text


@pytest.mark.parametrize(
    "text",
    [
        "A=Mented az előrehaladást?\nB=Válassz hőst\nC=Gyújts tüzet, mielőtt sötétedik\n",
        "A=Młot kowala;Smedens slägga\nB=Wieś;Château\nC=Zapisać postęp;Poço\nD=Most je uzavřený;Fermé\n",
    ],
)
def test_a_close_code_page_that_changes_few_letters(text):
    garbled = text.encode("cp1250").decode("cp1252")
    assert (restored(text, garbled), find_losses(garbled, text)) == (text, [])


def test_an_opening_question_mark_that_became_a_mark():
    assert restored("A=¿Guardar?\nB=Atrás\n", "A=?Guardar?\nB=Atrás\n") == "A=¿Guardar?\nB=Atrás\n"


@pytest.mark.parametrize(
    ("new_row", "lines"), [("Bro? si?", [0, 1, 2]), ("σφυρ? του", [0, 1, 2]), ("Ready? Go", [0, 1])]
)
def test_a_mark_that_ends_a_new_word_and_no_sentence(new_row, lines):
    losses = find_losses("A=Zamknięte drzwi\nB=Młot\n", f"A=Zamkni?te drzwi\nB=M?ot\nC={new_row}\n")
    assert [loss.line for loss in losses] == [0, 1, 2]
    assert [loss.line for loss in losses if not loss.is_doubtful] == lines


@pytest.mark.parametrize(("line", "lines"), [('f("Bro? si?");', [0, 1, 2]), ("x = ready? a : b;", [0, 1])])
def test_in_code_such_a_mark_counts_only_in_a_string(line, lines):
    old = 'f("Zamknięte drzwi");\ng("Młot");\n'
    new = f"{old}{line}\n".encode("ascii", "replace")
    assert [loss.line for loss in compare(old, new, dialect=Dialect.PROGRAM).losses] == lines


def test_a_list_that_trades_capitals_for_small_letters():
    assert find_losses("Á É Ò Ó Ù Ú Ä Æ\n", "Ä Æ á é ò ó ù ú\n") == []


def test_one_byte_does_not_prove_a_rare_page():
    new = "A=Oppna dorren\nB=Tryck pa ”Start”\n".encode("cp1252")  # In 850, its quotes are ö.
    assert compare("A=Öppna dörren\n", new).new.codec == "cp1252"


@pytest.mark.parametrize("old", ["A=ה קובץ\nB=ב„רענון“ בזמן\n", "A=У меня есть меч\nB=Нажми“Старт”снова\n"])
def test_a_quote_among_marks_is_no_word_of_one_letter(old):
    assert compare(old, old.encode("cp1252", "replace")).new.codec == "cp1252"


def test_a_page_that_would_have_kept_the_text_is_not_the_one_that_lost_it():
    old = "A=เหรียญทอง\nB=กระเป๋าเต็ม\nC=ป้องกัน\n"
    new = compare(old, f"{old}D=Wait…\n".encode("gbk", "replace")).new  # In Thai's page, those bytes are กญ.
    assert (new.codec != "cp874", new.is_codec_sure) == (True, False)
    old = "A=Δεν υπάρχει χώρος στην τσάντα\nB=Το σφυρί, το χωριό\nC=Tür öffnen\n"
    assert compare(old, f"{old}D=Füße, Wölfe\n".encode("cp1252", "replace")).new.codec == "cp1252"


def test_utf8_opened_and_saved_as_gbk():
    old = CHINESE.encode()
    new = old.decode("gbk", "replace").encode("gbk", "replace")
    assert restored(old, new) == CHINESE


def test_replacement_characters_read_again():
    old = KOREAN.encode("cp949")
    assert restored(old, old.decode("utf-8", "replace").encode().decode("cp949", "replace").encode()) == KOREAN


def test_a_mark_inside_a_word_was_not_typed():
    assert restored("A=Bajío\nB=León\n".encode(), "A=Baj?o\nB=León\n".encode()) == "A=Bajío\nB=León\n"


@pytest.mark.parametrize("text", ["// la liberté\nint a;\n", 'f(L"Größe");\ng(L"%d個");\n', "A=Ça va\nB=10€\n"])
def test_a_last_letter_that_has_become_a_question_mark(text):
    assert restored(text.encode(), text.encode("ascii", "replace")) == text


@pytest.mark.parametrize("is_reopened", [False, True])
def test_utf8_opened_and_saved_on_korean_windows(is_reopened):
    new = b"// \xea\xb2\x80??\xeb\xaa\xa9\xeb\xa1\x9d\n"
    new = new.decode("utf-8", "replace").encode() if is_reopened else new
    assert restored("// 검색 목록\n".encode(), new) == "// 검색 목록\n"


def test_a_right_conversion_that_is_then_misread():
    old = CHINESE.encode("gbk")
    assert restored(old, CHINESE.encode().decode("gbk", "replace").encode()) == CHINESE


def test_a_right_conversion_that_is_then_read_as_utf8():
    assert restored(CHINESE.encode(), CHINESE.encode("gbk").decode("utf-8", "replace").encode()) == CHINESE


@pytest.mark.parametrize("times", [2, 3, 4])
def test_a_file_that_is_misread_several_times(times):
    new = GERMAN
    for _ in range(times):
        new = new.encode().decode("cp1252", "replace")
    assert restored(GERMAN.encode(), new.encode()) == GERMAN


@pytest.mark.parametrize(("text", "page"), [(CHINESE, "gbk"), ("A=Новая игра\nB=Выход\n", "cp1251")])
def test_a_conversion_to_a_code_page_that_is_then_misread(text, page):
    old, new = text.encode(), text.encode(page).decode("cp1252").encode()
    assert {loss.accident[:2] for loss in find_losses(old, new)} == {(page, "cp1252")}
    assert restored(old, new) == text


def test_bad_bytes_that_are_dropped():
    old = (JAPANESE + "// タイトル\r\n// 敵の配置\r\n// 経験値を計算\r\n").encode("cp932")
    assert restored(old, old.decode("utf-8", "ignore").encode()) == old.decode("cp932")


def test_a_reader_that_skips_the_bytes_after_a_bad_one():
    assert restored(GERMAN.encode("cp1252"), 'A="Schlie\ufffdn"\nB="Gr\ufffd\n'.encode()) == GERMAN


def test_a_space_that_is_lost_after_a_mark():
    old = "// Wait — then go\n// Stop — for good\n// '读取。'\n"
    new = "// Wait 鈥?then go\n// Stop 鈥?for good\n// '璇诲彇銆?'\n"
    assert restored(old.encode(), new.encode()) == old


def test_controls_that_become_marks():
    assert len(find_losses("A=Ma\x9aa Tom\x9aek\n".encode(), b"A=Ma?a Tom?ek\n")) == 1


def test_an_ellipsis_that_ends_no_word_was_not_typed():
    assert restored("Usage: tool […]\n".encode(), b"Usage: tool [?]\n") == "Usage: tool […]\n"


def test_a_word_that_keeps_its_letters_comes_back_wherever_it_moved_but_not_more_often_than_it_went():
    old = "duke;Fürst;\nking;König;\nmaid;Mädchen;\n"
    new = "prince;F?rst;\nking;K?nig;\nmaid;M?dchen;\nservant;M?dchen;\n"
    assert restored(old, new) == "prince;Fürst;\nking;König;\nmaid;Mädchen;\nservant;M?dchen;\n"


def test_a_line_that_is_left_with_no_mark_is_restored_beside_marks():
    text = "A=Mały\nB=Закрыть лодку\n"
    assert restored(text.encode(), b"A=Maly\nB=??????? ?????\n") == text


def test_a_wrong_letter_is_corrected_in_a_file_whose_encoding_is_named():
    assert compare("A=OriŽntation\n".encode("cp1252"), "A=Oriéntation\n".encode("cp1252"), "cp1252").losses == []


def test_much_valid_utf8_is_utf8_however_it_reads():
    text = "".join(f"K{n}={chr(0xD0D + n)}{chr(0xD00)}\n" for n in range(20))
    assert {loss.accident.actual for loss in find_losses(text.encode(), text.encode("ascii", "replace"))} == {"utf-8"}


def test_one_bad_byte_in_utf8_does_not_make_the_other_lines_losses():
    kept = "".join(f"K{n}=設定{n}を保存する\n" for n in range(30)) + "\u0d0d\u0d00\n"
    old = kept.encode() + "\u0a00".encode() + b"\xff"
    assert len(find_losses(old, old.decode("utf-8", "replace").encode())) == 1


def test_one_line_of_utf8_in_a_long_file_that_is_converted():
    old = "".join(f"K{n}=Créer un modèle\n" for n in range(30)).encode("cp1252") + "# Réglages\n".encode()
    assert restored(old, old.decode("cp1252").encode()).endswith("modèle\n# Réglages\n")


def test_utf8_that_java_reads_as_cp949():
    assert restored('print("날짜");\n'.encode(), 'print("\ufffd궇\uf9de\ufffd");\n'.encode()) == 'print("날짜");\n'


def test_look_alikes_are_restored_beside_marks():
    text = "A=Zamknij łódź\nB=Закрыть лодку\n"
    assert restored(text.encode(), "A=Zamknij lódz\nB=??????? ?????\n".encode("cp1252")) == text


def test_a_trip_through_a_code_page_takes_only_what_that_lacks():
    text = JAPANESE + 'Icon="⭐"\r\n'
    assert restored(text.encode(), text.encode("cp932", "replace").decode("cp932").encode()) == text


def test_earlier_damage_is_never_read_in_a_code_page():
    old = (CHINESE + "// 选择图片的模式\n// 修改历史\n").encode("gbk").decode("utf-8", "replace")
    assert restored(old.encode(), old.encode("ascii", "replace")) == old


def test_windows_saves_look_alikes():
    assert restored("A=設定（保存）\n".encode(), b"A=??(??)\n") == "A=設定（保存）\n"


def test_the_authors_other_edits_stay():
    old = 'A="勇者" Hp=1\nB="魔王の城"\nC=1\n'.encode()
    assert restored(old, b'New=1\nA="??"  Hp=25\n\tB="????"\r\n') == 'New=1\nA="勇者"  Hp=25\n\tB="魔王の城"\r\n'


def test_lines_that_now_look_alike_are_told_apart_by_place():
    old = "// 保存\nSave();\n// 読込\nLoad();\n// 終了\nQuit();\n".encode()
    assert restored(old, b"Save();\n// ??\nLoad();\n// ??\nQuit();\n") == old.decode().partition("\n")[2]


def test_nothing_is_restored_where_the_place_does_not_tell():
    comparison = compare("a\n// 保存\n// 読込\n// 終了\nb\n", "a\n// ??\n// ??\nb\n")
    assert ([loss.line for loss in comparison.losses], comparison.restorations()) == ([1, 2], [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (JAPANESE.encode("cp932"), JAPANESE.encode()),
        (JAPANESE.encode(), JAPANESE.encode("cp932")),
        (JAPANESE.encode(), JAPANESE.encode("utf-8-sig")),
        (GERMAN.encode("cp1252"), GERMAN.encode()),
        ("A=目录\n".encode("gbk"), "A=目录\n".encode()),
        (JAPANESE.encode(), b'// Save the settings?\nint a;\nName="Hero"\n'),
        ("// 保存する\n".encode(), b"// ???\n"),
        ("// 未実装\n// 保存する\n".encode(), "// ???\n// 保存する\n".encode()),
        ("A=Ø\nB=é\n".encode(), "Ask=Overwrite ?\nB=è\n".encode()),
        (
            "\ufeffA=Més\nB=Menú\nC=Opció\nD=Sí\n".encode() + b"E=Edici\xf3\n",
            "\ufeffA=Més\nB=Menú\nC=Opció\nD=Sí\nE=Edició\n".encode(),
        ),
        ("┌────┬────┐\n│ a  │ b  │\n└────┴────┘\n".encode("cp850"), "┌────┬────┐\n│ a  │ b  │\n└────┴────┘\n".encode()),
        (("; " + "¯" * 40 + "\n").encode("cp1252"), ("; " + "¯" * 40 + "\n").encode()),
        ("A=§YGold§!\nB=§RWar§!\nC=§YIron§!\n".encode(), "A=§YGold§!\nB=§RWar§!\nC=§YIron§!\n".encode("cp1252")),
        ("f( a );\t// \ufffd\ufffd\n".encode(), "f(a); // \ufffd\ufffd\n".encode()),
        ("A=Really…\nB=OK？\n".encode(), b"A=Really?\nB=OK?\n"),
        ("CafÃ© crÃ¨me\n".encode(), "Café crème\n".encode()),
        ("// 알 수 없는 글자를 바꿉니다\n".encode(), "// 알 수 없는 글자를 \ufffd로 바꿉니다\n".encode()),
        ("Gr\ufffdn\n".encode(), "Grün\n".encode()),
        ("// One key — for now\n".encode(), b"const key = saved.key ?? first;\n"),
        ("// 4 MiB - ∞ -> free\n".encode(), "// 1 MiB - ??? -> data\n// 8 MiB - ∞ -> free\n".encode()),
        ("A=Â§YGold\nB=§YIron\n".encode(), "A=Â§YGold\nC=Â§YGold\nB=Iron\n".encode()),
        ("A=El\x8dn\nB=Café\n".encode(), b"A=El\x8dn\nB=Caf\xe9\n"),
        ("A=把EXE放在这里\nB=输入地址\n".encode(), "A=把EXE放到这里吧\nB=输入地址\n".encode("gbk")),
        (LONE_LETTERS.encode("cp1252"), LONE_LETTERS.encode()),
        ('if c in "éèëäâïîùûüàôç": # refusé\n'.encode("cp1252"), 'if c in "éèëäâïîùûüàôç": # refusé\n'.encode()),
        (FRENCH_WITH_A_LIST.encode("cp1252"), FRENCH_WITH_A_LIST.encode()),
        ("A=Quitter la partieÂ\xa0?\n".encode(), b"A=Quitter la partie ?\n"),
        ("A=Padrгo\nB=Duraзгo\n".encode(), "A=Padrão\nB=Duração\n".encode()),
        ("A=It’s the smith’s key\nB=Don’t\n".encode("cp1252"), "A=It’s the smith’s key\nB=Don’t\n".encode()),
        ('ok = "àáâäèéêëìíîïòóôöùúûü"\n'.encode("cp1252"), 'ok = "àáâäèéêëìíîïòóôöùúûü"\n'.encode()),
    ],
)
def test_sound_edits(old, new):
    assert find_losses(old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x = a; // 注\n", "x = a ? b : c;\n"),
        ("x = a; // 保存\n", "x = a ?? b;\n"),
        ("// 保存\nx = a;\n", "x = a\n    ?? b;\n"),
        ("// café crème brûlée\n", "// cafe creme brulee\n"),
    ],
)
def test_sound_edits_of_code(old, new):
    assert compare(old, new, dialect=Dialect.PROGRAM).losses == []


def test_a_line_that_was_reworded_too_is_left_and_the_others_are_restored():
    old = 'A="勇者" Hp=1\nB="魔王の城"\nC="村人"\n'
    assert restored(old, 'A="??" Hp=2\nB="???"\nC="??"\n') == 'A="勇者" Hp=2\nB="???"\nC="村人"\n'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A=지난 주문 내역\n", "A=? ??? ??\n"),
        ("A=勇者の剣\n\n\n\n\nB=村人\n", "A=????\n\n\n\n\nB=??????\n"),
    ],
)
def test_a_rewording_that_some_accident_would_give_is_left(old, new):
    assert restored(old.encode(), new.encode()).splitlines()[-1] == new.splitlines()[-1]


def test_a_look_alike_on_an_edited_line_is_not_doubled():
    result = restored("A=設定（保存） x=1\nB=魔王（城）\n".encode(), b"A=??(??) x=2\nB=??(?)\n")
    assert result == "A=??(??) x=2\nB=魔王（城）\n"


def test_a_damaged_line_that_loses_its_last_bytes():
    old = "// 서버에 접속한다\n".encode() + b"// \xea\xb0\x92?\xbc\xeb\xa1?\n"
    new = old.decode("utf-8", "replace").encode()
    assert [loss.line for loss in find_losses(old, new)] == [1]


@pytest.mark.parametrize("marks", ["\ufffd" * 2, "\ufffd" * 3])
def test_one_character_that_was_cut_in_two(marks):
    new = KOREAN.replace("비", marks)
    assert restored(KOREAN.encode(), new.encode()) == KOREAN


def test_a_cut_character_on_a_rewritten_line_is_left():
    new = "// 무기를 \ufffd\ufffd비합니다. 한 번에 두 개까지\n"
    assert restored("// 무기를 장비합니다. 한 번에 하나만 됩니다\n", new) == new


def test_a_tool_that_leaves_a_mark_for_each_byte():
    text = 'A="勇者"\nB="魔王の城"\nC="村"\n'
    assert restored(text.encode(), bytes(byte if byte < 128 else 63 for byte in text.encode())) == text


def test_one_long_line():
    text = ",".join(f'"k{n}":"勇者の剣{n}"' for n in range(2000))
    assert restored(text.encode(), text.encode("ascii", "replace")) == text


def test_all_of_a_big_file_is_compared():
    middle = "".join(f"K{n}=勇者\n" for n in range(60_000))
    assert (
        restored(f"V=村1\n{middle}Last=魔王の城\n", f"V=村2\n{middle}Last=????\n") == f"V=村2\n{middle}Last=魔王の城\n"
    )


def test_random_edits_are_never_restored_wrongly():
    """Every line is tagged by its place in a list, which the files do not show."""
    chance, words, right = random.Random(2), ["保存", "読込", "終了", "設定画面", "名前入力", "音量"], 0
    for _ in range(300):
        lines = [chance.choice([f"// {chance.choice(words)}", f"Call{n}();", "}"]) for n in range(40)]
        edited = list(lines)
        for n in range(3):
            at = chance.randrange(len(edited))
            edited[at : at + chance.randrange(4)] = [f"New{n}();"] * chance.randrange(2)
        result = restored(
            "\n".join(lines).encode(), "\n".join(edited).encode("ascii", "replace"), dialect=Dialect.PROGRAM
        ).split("\n")
        for got, meant in zip(result, edited, strict=True):
            assert got == meant or "?" in got
            right += got == meant and not got.isascii()
    assert right > 2800


def test_alignment_leaves_out_what_is_in_doubt():
    assert align([b"a", b"x", b"x", b"b", b"x"], [b"a", b"x", b"b", b"x"]) == [(0, 0), (3, 2), (4, 3)]


def test_rows_of_marks_of_another_length_are_found_and_not_restored():
    comparison = compare("A=勇者\nB=魔王の城\nC=村人\n", "A=?????\nB=???????\nC=???????????\n")
    assert (len(comparison.losses), comparison.restorations()) == (3, [])


def test_the_marks_of_vim():
    old = "Jump(); // Двойной прыжок\n"
    assert restored(old.encode("cp1251"), "Jump(); // ¿¿¿¿¿¿¿ ¿¿¿¿¿¿\n".encode("latin-1")) == old


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Load(); // ¶ÁÈ¡´æµµ\n".encode(), "Load(); // ?áè?′?μμ\n".encode()),
        ("Jump(); // 二段跳び\n".encode(), b"Jump(); // \xe4?\x8c?\xae?\xe8?\xb3?\x81?\n"),
        ("A=più città".encode(), "A=pi? città".encode()),
    ],
)
def test_rare_accidents_are_found(old, new):
    assert len(find_losses(old, new)) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Confirm=本当に終了します", "Confirm=本当に?終了しますか??"),
        ("Hint=Aキーを押す", "Hint=スイッチEとAキーを押す"),
        ("Credits=François,Fran√ßois Ren√©,Renée", "Credits=François,Fran√ßois Ren√©,Renée,Zoë"),
        ("Credits=é,CafÃ© crÃ¨me,Café crème", "Credits=é,CafÃ© crÃ¨me,Café crème,Größe"),
        ("Credits=CafÃ© crÃ¨me,Café crème,", "Credits=CafÃ© crÃ¨me,Café crème,more"),
        ("Confirm=Quieres salir", "Confirm=¿¿¿Quieres salir???"),
        ("Unknown=Carácter", "Unknown=Carácter \ufffd"),
        ("Title=Gr\ufffdn, Caf\ufffd", "Title=Grün, Caf\ufffd"),
    ],
)
def test_lines_that_lost_nothing(old, new):
    assert find_losses(old, new) == []


def lines_left(old, new, **options):
    """Those that `fix` would list, counted from 1."""
    comparison = compare(old, new, **options)
    whole = {each.line for each in comparison.restorations() if not each.leaves_damage}
    return [loss.line + 1 for loss in comparison.losses if loss.line not in whole]


@pytest.mark.parametrize(
    ("text", "actual", "read_as"),
    [
        ("A=读取玩家的存档\nB=文件不存在\nC=快速开始\nD=许可证\nE=支持平台\nF=图标\n", "utf-8", "gbk"),
        ("A=무기를 장비합니다\nB=서버에 접속한다\nC=개발 환경 설정\nD=초기 구조 배열\n", "utf-8", "cp949"),
        ("A=確定\nB=取消\nC=目的資料夾\nD=檔案\nE=關閉\nF=編輯 功能\n", "cp950", "cp1252"),
    ],
)
def test_typing_garbled_text_again_destroys_nothing(text, actual, read_as):
    assert find_losses(read(text.encode(actual), read_as, as_windows=True), text) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Копья здесь", "Окно показывает ????? если пусто"),
        ("Спасибо Powerpoint에", "Спасибо, open Powerpoint?"),
        ("Меню Är Än", "Меню är än"),
        ("Меню Rádio Táxi Gás", "Меню Radio Taxi Gas"),
    ],
)
def test_a_few_words_of_a_rewriting_fit_an_accident_by_chance(before, after):
    words = ["дверь", "окно", "карта", "ключ", "мост", "река", "лес", "гора", "поле", "дом", "сад", "путь"]
    old, new = ("".join(f"K{n}={word}{end} {end}{word}\n" for n, word in enumerate(words)) for end in ("ах", "ом"))
    assert find_losses(f"{old}Old={before}\n", f"{new}New={after}\n") == []


def test_an_optional_parameter_is_no_lost_particle():
    old, new = "// mst가 없다\nfunction f(id: string) {}\n", "// 없다\nfunction f(id: string, mst?: string) {}\n"
    assert compare(old, new, dialect=Dialect.PROGRAM).losses == []


def test_signs_that_the_new_code_page_has_were_changed_by_the_author():
    old, new = (
        "A=加固（木板）\nB=裝備（右手）\nC=等級（1）\nD=移除\n",
        "A=加固(木板)\nB=裝備(右手)\nC=等級(1)\nD=移除\n",
    )
    assert find_losses(old, new.encode("cp950")) == []


def test_a_control_that_windows_keeps_in_a_conversion():
    assert find_losses("A=Schließen\nB=Kø\x9dr\n", b"A=Schlie\xdfen\nB=K\xf8\x9dr\n") == []


def test_one_word_that_loses_its_accent_everywhere():
    text = "A=La porta è chiusa\nB=Il ponte è rotto\nC=La notte è lunga\n"
    assert restored(text, text.replace("è", "e")) == text


@pytest.mark.parametrize(
    ("text", "saved", "page"),
    [
        ("A=È tardi\nB=È chiuso, però\n", "A=è tardi\nB=è chiuso, però\n", "gbk"),
        ("A=Prüfe »%s«\nB=Öffne »%s«\n", "A=Prufe ≫%s≪\nB=Offne ≫%s≪\n", "cp949"),
        ("A=日本\nB=東帝汶\nC=中国\n", "A=日本\nB=東帝?\nC=中国\n", "cp932"),
    ],
)
def test_what_the_new_code_page_lacks_is_lost(text, saved, page):
    assert restored(text, saved.encode(page)) == text


@pytest.mark.parametrize("lost", ["Bi?u th?c", "Στοιχε?α", "Gr?n"])
def test_a_new_row_with_marks_in_its_words_is_refused_after_the_rest_is_restored(lost):
    assert [loss.line for loss in find_losses(GERMAN, f'{GERMAN}C="{lost}"\n')] == [2]


@pytest.mark.parametrize(
    "typed", ["https://example.com/hilfe?seite=2", "hilfe?seite=2", "Wirklich?Ja", "^colou?r$", "f(){a=b?c d:e}"]
)
def test_a_typed_question_mark_in_a_new_row(typed):
    assert find_losses(GERMAN, f'{GERMAN}C="{typed}"\n') == []


def test_new_text_that_met_the_accident_is_listed():
    old = "A=Schließen für immer\nB=Grün\nC=Öffnen\nD=Zurück\n"
    assert lines_left(old, "A=Schließen fur immer\nB=Grun\nC=Offnen\nD=Zuruck\nE=Große Tur offnen\n") == [5]
    old = "A=攻撃する\nB=防御\nC=逃げる？\nD=道具を使う\n"
    assert lines_left(old, "A=??する\nB=??\nC=?げる？\nD=??を?う\nE=まほうの?\n") == [5]


def test_a_restored_question_is_not_listed():
    old = "A=Продолжить игру? Да\nB=Выйти из игры?\nC=Новая игра\n"
    assert lines_left(old, old.encode("ascii", "replace")) == []


def test_a_space_that_an_accident_took_comes_back():
    old = "A=Il nome è %s\nB=La città è lontana\nC=Perché è qui\n"
    assert restored(old, "A=Il nome ?%s\nB=La citt? ? lontana\nC=Perch? ? qui\n") == old


@pytest.mark.parametrize("escape", ["&#10;", "\\u0022", "\\u0000"])
def test_an_escape_of_ascii_stays_as_it_is_spelt(escape):
    old = f'{{"A": "Открыть {escape} дверь", "B": "Закрыть {escape} окно"}}\n'
    assert restored(old, read(old.encode(), "cp1251", as_windows=True)) == old


@pytest.mark.parametrize("dialect", [Dialect.DATA, Dialect.YAML])
def test_a_character_that_is_spelt_both_ways_keeps_its_spelling(dialect):
    old = "A: Größe&nbsp;ändern\nB: Tür\xa0öffnen\nC: Schließen\nD: Zurück\n"
    assert restored(old, read(old.encode(), "cp1252", as_windows=True), dialect=dialect) == old


def test_an_entity_in_a_word_is_spared_by_an_editors_accident():
    old = "<r>\n<a>Открыть&nbsp;дверь</a>\n<b>Закрыть окно</b>\n<c>Выход&hellip;</c>\n<d>Новая игра</d>\n</r>\n"
    assert restored(old, old.encode("ascii", "replace")) == old
    new = old.replace("</r>", "<e>&copy;</e>\n</r>")
    assert restored(old, new.encode("ascii", "replace")) == new


def test_a_quote_that_a_misreading_parsed_and_took():
    texts = ['没有找到表"%s"的索引', '无法创建表"%s"', "无效的结束块"]
    old, new = (
        json.dumps(dict(zip("ABC", each, strict=True)), ensure_ascii=False, indent=1)
        for each in (texts, [read(text.encode(), "gbk", as_windows=True) for text in texts])
    )
    assert restored(old, new) == old


def test_a_pattern_for_file_names():
    old, new = '// 古い記録を消す\nFind(L"a.dat");\n', '// 記録を探す\nFind(L"????????.dat");\n'
    assert compare(old, new, dialect=Dialect.PROGRAM).losses == []


@pytest.mark.parametrize("dialect", [Dialect.PROGRAM, Dialect.DATA])
def test_a_minified_script_that_is_built_again(dialect):
    old = 'start();var t=["〜","‖","−","⑴","㌃"];f(a)?(1):(2)\n'
    new = 'start();var t=["⑴","㌃"];f(a)?(1):g(b)?(2):h(c)?(3):i(d)?(4):(5)\n'
    assert compare(old, new, dialect=dialect).losses == []


def test_signs_that_an_accident_would_break_a_word_into_prove_nothing():
    words = [
        "поэтому",
        "кнопку",
        "список",
        "прокрутка",
        "окно",
        "заголовок",
        "таблица",
        "колесо",
        "область",
        "рамка",
        "запуск",
        "опция",
    ]
    old = "".join(f"// {word} {word}ами ради{word}\n" for word in words)
    new = '// новое\nvar y = a ? p : b ?? "…";\nvar t = c ? d : e;\n'
    assert compare(old, new, dialect=Dialect.PROGRAM).losses == []


def spans(old, new, **options):
    return [(loss.line, loss.start, loss.end) for loss in compare(old, new, **options).losses]


def test_a_text_that_is_as_it_was_is_no_loss_under_a_new_key():
    old = "<t>\n<a>扉を開ける</a>\n<d>は</d>\n<e>Café noir</e>\n</t>\n"
    assert spans(old, "<t>\n<a>?????</a>\n<ex>Café noir</ex>\n</t>\n") == [(1, 3, 8)]


def test_a_finding_points_at_the_damage_and_not_at_the_rest_of_its_text():
    assert spans('扉を開ける\n"剣"です\n', '?????\n"?"??\n') == [(0, 0, 5), (1, 1, 5)]
    assert spans("a=扉を開ける\nb=Tür zu\nc=表\\示\n", "a=?????\nb=T?r zu\nc=?\\?\n") == [
        (0, 2, 7),
        (1, 3, 4),
        (2, 2, 5),
    ]
    assert spans("a=Grüße\nb=x Tür\n", "a=GrÃ¼ÃŸe\nb=x TÃ¼r\n") == [(0, 4, 8), (1, 5, 7)]


def test_a_row_of_marks_in_code_is_no_operator():
    old, new = 'a("扉を開ける");\nd("Café noir");\n', 'ax("?????");\nd("Caf? noir");\n'
    assert [line for line, _, _ in spans(old, new, dialect=Dialect.PROGRAM)] == [0, 1]


def test_mojibake_of_new_text_is_a_loss_too():
    old = "a=扉を開ける\nd=鉄の剣\ne=née 剣?\n"
    new = read(old.replace("a=扉を開ける", "x=扊を閌ける").encode(), "gbk", as_windows=True)
    assert 0 in [line for line, _, _ in spans(old, new)]


def test_a_finding_in_a_line_that_has_one_neighbour_points_at_its_words():
    old = '[\n"剣\\n盾",\n"扉を開ける",\n"橋は通行止めです",\n"木の盾",\n"北の夜は早いのだ",\n"Shield 剣"\n]'
    new = old.replace(',\n"Shield 剣"', "").encode("ascii", "replace")
    assert spans(old, new)[0] == (1, 1, 5)


def test_a_lone_mark_is_a_loss_if_the_line_below_it_is_as_it_was():
    old = "// 扉を開ける\na();\n// 橋は通行止めです\nb();\n// 剣\n盾\nd();\n// 北の夜は早いのだ\nc();\n"
    new = old.replace("ける", "ける 剣").replace("b()", "bx()").encode("ascii", "replace")
    assert [line for line, _, _ in spans(old, new, dialect=Dialect.PROGRAM)] == [0, 2, 4, 5, 7]


def test_a_finding_in_mojibake_that_took_a_space_leaves_out_the_code_around_it():
    old = 'b("橋は通行止めです");\nc("北の夜は早いのだ");\ne("剣 a");\n'
    assert spans(old, read(old.encode(), "gbk", as_windows=True), dialect=Dialect.PROGRAM)[-1] == (2, 3, 5)


def test_marks_that_were_there_are_no_loss_beside_a_new_word():
    old = '[\n{"id": "a", "t": "扉を開ける"},\n{"id": "d", "t": "Qué? no"}]\n'
    assert [line for line, _, _ in spans(old, old.replace("扉を開ける", "?????").replace("no", "sure"))] == [1]


def test_a_right_conversion_outweighs_a_close_guess_of_the_old_code_page():
    text = "A=Épées\nB=Flèches\nC=Pièges\nD=Héroïnes\nE=Géants\nF=Trésors\nG=Rôles\nH=Guaranís\nI=Légendes\n"
    assert find_losses(text.encode("cp1252"), text) == []


@pytest.mark.parametrize(
    ("old", "new", "row"),
    [
        ("Tür schließen|Zurück zum Menü|Öffnen", "Tur schlie?en|Zuruck zum Menu|Offnen", "Ungultig"),
        ("Zamknięte drzwi|Młot|Włącz", "Zamkni?te drzwi|M?ot|W??cz", "Okunamad?"),
        ("Túl sok művelet|Hibás előtag|Rövid kör", "Túl sok m?velet|Hibás el?tag|R?vid k?r", "érvénytelen"),
        ("扉を開ける|橋は通行止め", "?????|??????", "???"),
    ],
)
def test_any_new_text_that_a_proved_accident_could_have_struck_is_in_doubt(old, new, row):
    before, after = ("".join(f"K{at}={text}\n" for at, text in enumerate(each.split("|"))) for each in (old, new))
    assert find_losses(before, f"{after}K_9={row}\n")[-1][::6] == (before.count("\n"), True)


@pytest.mark.parametrize(
    ("row", "is_lost"),
    [
        ("鍟告灞戦攲瑜曟噲瑜?", True),
        ("?꾨쿋?ㅽ???", True),
        ("Expresi+¦n regular", True),
        ("současnāE", True),
        ("뭐죠?", False),
        ("獾獾Boris?", False),
        ("看到了吗?跟新的一样好", False),
        ("Maj+échap", False),
        ("MAŁE TORBY", False),
    ],
)
def test_what_an_accident_leaves_of_new_text_is_found_with_no_other_damage(row, is_lost):
    old = "A=Tür\nB=扉を開ける\n"
    assert [loss.line for loss in find_losses(old, f"{old}C={row}\n")] == [2] * is_lost


@pytest.mark.parametrize(
    ("line", "is_lost"),
    [('  d = "????? ???????",', True), ('  d = "Daten?bertragung",', True), ("  d = a?b,", False)],
)
def test_marks_in_a_new_text_of_a_table_in_code(line, is_lost):
    old = 't = {\n  a = "Tür",\n  b = "扉を開ける",\n  c = "Zurück",\n}\n'
    losses = compare(old, old.replace("}", f"{line}\n}}"), dialect=Dialect.PROGRAM).losses
    assert [loss.line for loss in losses] == [4] * is_lost


@pytest.mark.parametrize(
    ("words", "page", "wrong_page"),
    [
        ("Yavaş eşleme Tanımsız Sayısal Merceğin Kısa Uzaklığı Yerleşik Yazılım", "cp1254", "cp1252"),
        ("être Paramètre régulière parenthèses päivä käytössä väärä", "cp1252", "cp1250"),
        ("šešėlis įrašyti failų langą žymės több előző betű", "cp1257", "cp1252"),
        ("СЕК СПОСОБ КАТАЛОГ ПРОГ ФАЙЛ ШАБЛОН РАЗМЕР ИМЯ ЧЛЕНА ТЕКСТ СТИЛЬ ФОРМАТ", "cp1251", "cp1252"),
    ],
)
def test_a_right_conversion_passes_though_a_close_code_page_reads_well(words, page, wrong_page):
    old = "".join(f"K{number}={word}\n" for number, word in enumerate(words.split())).encode(page, "ignore")
    assert find_losses(old, old.decode(page)) == []
    assert find_losses(old, old.decode(wrong_page))


def test_accents_that_went_through_a_console_and_were_saved_with_look_alikes():
    old = "A=Änderung wählen\nB=Länge ändern\nC=Zähler prüfen\nD=Später\n"
    assert restored(old, old.replace("ä", "+ñ").replace("ü", "++").replace("Ä", "+ä")) == old


ITEMS = [["sword", "Sword", "はがねの剣"], ["who", "???", "???"], ["herb", "Herb", "回復薬"], ["ask", "Who?", "???"]]


def table_of(rows, quote=""):
    return "".join(",".join(f"{quote}{cell}{quote}" for cell in row) + "\n" for row in [["key", "en", "ja"], *rows])


@pytest.mark.parametrize("copies", [1, 8000], ids=["small", "too large to read by keys"])
def test_a_row_of_typed_marks_is_not_lost_by_losing_its_quotes(copies):
    rows = [[f"{key}{number}", *texts] for number in range(copies) for key, *texts in ITEMS]
    losses = compare(table_of(rows, '"'), table_of(rows).encode("ascii", "replace"), is_table=True).losses
    assert [loss.line for loss in losses] == list(range(1, 4 * copies, 2))


def test_a_row_of_typed_marks_is_not_lost_by_gaining_a_cell():
    new = table_of(ITEMS).replace("\n", ",done\n").encode("ascii", "replace")
    assert [loss.line for loss in compare(table_of(ITEMS), new, is_table=True).losses] == [1, 3]


def test_a_line_of_typed_marks_does_not_excuse_a_second():
    old, new = '"???"\nはがねの剣\n回復薬\nやくそう\n', "???\n?????\n???\n????\n"
    assert 2 in [loss.line for loss in compare(old, new).losses]


@pytest.mark.parametrize(
    ("data", "codec", "usual", "on_windows"),
    [
        (b"\x80\x81", "cp1252", "€\ufffd", "€\x81"),
        (b"\xe9t\xe9", "ascii", "\ufffdt\ufffd", "\ufffdt\ufffd"),
        (b"\xe0\x80", "utf-8", "\ufffd\ufffd", "\ufffd"),
        (b"\xc0\x80", "utf-8", "\ufffd\ufffd", "\ufffd\ufffd"),
    ],
)
def test_what_editors_show_for_bad_bytes(data, codec, usual, on_windows):
    accident._characters_of.cache_clear()
    assert (read(data, codec), read(data, codec, as_windows=True)) == (usual, on_windows)


def test_windows_reads_ff_alone_in_every_double_byte_page():
    shown = [read(b"\xffa", page, as_windows=True) for page in accident.DOUBLE_BYTE]
    assert shown == ["\uf8f3a", "\uf8f5a", "\uf8f7a", "\uf8f8a"]


def ini(texts):
    """A line for each of the texts, which are parted by "|"."""
    return "".join(f"{chr(key)}={text}\n" for key, text in enumerate(texts.split("|"), ord("A")))


def named_cases(cases):
    return [pytest.param(*case, id=name) for name, case in cases.items()]


SOUND_TEXTS = {
    "a text moves down, and a placeholder takes its key": ("攻撃", "??|攻撃"),
    "a text is deleted, and a placeholder moves up": ("攻撃|??", "??"),
    "a font's list trades capitals for small letters and a mark": ("Á É Ò Ó", "á é ò ó ?"),
    "apostrophes are straightened, and one accent goes": ("Café|It’s|Don’t|I’m", "Cafe|It's|Don't|I'm"),
    "a French sentence becomes a question": ("Vraiment …", "Vraiment ?"),
    "a text keeps all its letters and gains marks": ("Größe|Tür", "Größe ¿¿Qué??|Tor"),
    "questions are typed beside old damage": ("Gr\ufffdn Tür", "Gr\ufffdn wer? was?"),
    "operators are typed beside a list of rare characters": ("丂丄丅 丆丏 丒", "丂丄丅 丆丗 a?b:c?d:e"),
    "Japanese is reworded as questions": ("本当に終了します", "本当?やめますか??"),
    "a rewording starts with two marks": ("¿Quién? Él", "?? Quizá"),
    "a placeholder is added to a table that would have kept its letters": ("Tür|Zurück", "Tor|Zurück|???? ????"),
    "a word is typed before an old row of marks": ("扉, ???? ????", "Tor 扉, ???? ????"),
    "a question has a rare word": ("打开门", "打开门|你知道这个地方的人为什么都没有见过獬豸吗?"),
    "mojibake is typed again, less a character": (
        "Ñ€Ð°Ð½Ð¾Â\xa0|Ð¡Ñ‚Ð¾Ð¹â€¦ ÐºÑ‚Ð¾ Ð¸Ð´Ñ‘Ñ‚?",
        "рано,|Стой… кто идёт?",
    ),
    "Portuguese that was read as Central European is repaired": ("portăo|montańas|Vocę", "portão|montañas|Você"),
    "Czech and Hungarian that were misread twice are repaired": ("mielõtt|Ukonèit|Ulo\x9eit", "mielőtt|Ukončit|Uložit"),
    "two words are too few to judge a change of Latin code page": ("pańo|Bęte", "paño|Bête"),
    "Russian that was read as Western is repaired": ("Ìîñò çàêðûò|Çàùèòà", "Мост закрыт|Защита"),
}


@pytest.mark.parametrize(("old", "new"), named_cases(SOUND_TEXTS))
def test_an_edit_that_resembles_an_accident(old, new):
    assert find_losses(ini(old), ini(new)) == []


def verdicts(old, new, **options):
    """A sign for each new line: "x" if it is lost, "?" if it is in doubt, and otherwise "."."""
    signs = {loss.line: "?" if loss.is_doubtful else "x" for loss in compare(old, new, **options).losses}
    return "".join(signs.get(index, ".") for index in range(len(new.splitlines())))


DROPPED = ini("HPが減る|タイトル|敵の配置|経験値を計算|設定を保存する|主人公の名前").encode("cp932")
DAMAGED_TEXTS = {
    "many words become the same marks": (ini("攻撃|防御|終了|設定|保存|読込|魔法|道具"), "x ?? " * 8, "x"),
    "a misreading leaves only marks": (ini("maître|Démarrer|île").encode("cp1252"), "x ?e\ny ma?re D?arrer", "xx"),
    "words lose accents and keep other letters": (ini("Größe|Füße|Süße"), ini("Große|Fuße|Suße|Tur"), "xxx?"),
    "prose loses its accents": ("Die Tür\nDas Öl\nEin Bär\n", "Die Tur\nDas Ol\nEin Bar\n", "xxx"),
    "a number has no accent to lose": (ini("Tür|Öl|Bär"), ini("Tur|Ol|Bar") + "4=12\n", "xxx."),
    "narrowed digits show no loss of accents": (
        ini("扉を開ける|橋は通行止め|１２"),
        ini("?????|??????|12|Hero"),
        "xxx.",
    ),
    "dropped bytes could leave any new word": (DROPPED, DROPPED.decode("utf-8", "ignore") + "X=Hero\n", "xxxxxx?"),
    "a rewording has U+FFFD": (ini("Tür"), ini("Gr\ufffdn oder blau? Wer? Wo?"), "x"),
    "Russian capitals are read as Western": (ini("ВЫХОД|ФАЙЛ").encode("cp1251"), ini("ÂÛÕÎÄ|ÔÀÉË"), "xx"),
    "old mojibake is UTF-8 by chance in a code page": (
        ini("Grün|Tür|Ã©|扉"),
        ini("Grün|Tür|Ã©|?").encode("cp1252"),
        "...x",
    ),
    "a second line of marks is not excused by a typed one": (
        '"???"\nはがねの剣\n回復薬\nやくそう\n',
        "x ?????\n???\n???\ny ????\n",
        "xxxx",
    ),
    "a misreading drops bytes from text that is no writing either": (ini("똠|일찍"), ini("霕|鞚检皪"), "xx"),
    "mojibake is misread again, and saved": (
        ini("村庄|图").encode("gbk"),
        ini("О?В?в??О?О?в??|???").encode("gbk"),
        "xx",
    ),
    "a control becomes U+FFFD": ("A=It\x92s\n", "X It\ufffds\n", "x"),
    "a sign becomes a mark for each byte": (ini("it’s|문 扉 ł"), ini("it???s|문 扉 ł"), "x."),
    "saved mojibake is added to another script": (ini("扉を開ける"), ini("扉を開ける|Expresi+¦n regular"), ".x"),
    "a new word has an accent and a mark": (ini("扉を開ける|橋は通行止め"), ini("?????|??????|Café?"), "xx?"),
    "new mojibake looks like writing, and can be undone": (ini("Größe|Tür"), ini("Gr枚脽e|T眉r|盲"), "xxx"),
    "new mojibake cannot be undone, and is no writing": (ini("村莊|打开"), ini("鏉戣帄|鎵撳紑|閾佸尃鐨勯敜瀛"), "xxx"),
}


@pytest.mark.parametrize(("old", "new", "expected"), named_cases(DAMAGED_TEXTS))
def test_which_lines_are_lost_or_in_doubt(old, new, expected):
    assert verdicts(old, new) == expected


def test_a_mark_after_chinese_in_code_is_no_operator():
    old, new = "f(); // 打开门\ng(); // 设置页面\n", "f(); // 打??\ng(); // ?置?面\nh(); // 村庄大?\n"
    assert verdicts(old, new, dialect=Dialect.PROGRAM) == "xxx"


@pytest.mark.parametrize(
    ("old", "codec", "new"),
    named_cases(
        {
            "two accidents": ("Attendez… là|Arrêter", "utf-8", "AttendezΓÇª l?|Arr?ter"),
            "two misreadings in a row": ("薔薇", "utf-8", "ĂĄKĂĄN"),
            "a misreading that loses its accents": ("Новая игра|Выход", "cp1251", "Iiaay eaða|Auoia"),
            "Russian read as KOI8-R": ("Защита", "cp1251", "гЮЫХРЮ"),
            "small letters that become capitals": ("окно|дверь|мост", "utf-8", "НЙМН|ДБЕПЭ|ЛНЯР"),
            "Turkish read in a close code page": ("Şişe|Kapıyı|boş", "utf-8", "Ţiţe|Kapýyý|boţ"),
        }
    ),
)
def test_text_comes_back_after(old, codec, new):
    assert restored(ini(old).encode(codec), ini(new)) == ini(old)


def test_only_the_lines_that_are_asked_for_are_restored():
    comparison = compare(ini("扉を開ける|橋は通行止め"), ini("?????|??????"))
    assert [(each.line, each.new) for each in comparison.restorations({1})] == [(1, "橋は通行止め")]


def test_a_restored_line_is_listed_for_new_marks_and_not_for_old_ones():
    assert lines_left(ini("x ?? y 村|終了"), ini("x ?? y ?|??")) == []
    assert lines_left(ini("Tür öffnen|Größe"), ini("TÃ¼r Ã¶ffnen?|GrÃ¶ÃŸe")) == [1]
    old, new = 'f("Die Brücke");\ng("Tür");\n', 'f("Die Br?cke", "Gr?n");\ng("T?r");\n'
    assert lines_left(old, new, dialect=Dialect.PROGRAM) == [1]


def test_a_loss_beside_typed_marks_points_past_them_and_quotes_its_whole_line():
    old = "id,en,ja\n1,???? ????,剣\n2,Door,扉を開ける\n3,Bridge,橋は通行止め\n"
    new = "id,en,ja,note\n1,???? ????,剣,???????\n2,Door,?????,\n3,Bridge,??????,\n"
    loss = compare(old, new, is_table=True).losses[0]
    assert (loss.line, loss.start, loss.after) == (1, 14, "1,???? ????,剣,???????")


def test_a_large_edit_is_read_by_keys_only_if_its_words_prove_nothing(monkeypatch):
    monkeypatch.setattr(revisions, "_LARGE_EDIT", 0)
    assert [loss.before for loss in find_losses(ini("it’s"), ini("it???s"))] == ["it’s"]
    assert [loss.before for loss in find_losses(ini("Größe"), ini("Gr??e"))] == [None]


@pytest.mark.parametrize(
    ("texts", "page", "named"),
    named_cases(
        {
            "one word, in the page that is named": ("schön", "cp1252", "cp1252"),
            "Greek capitals": ("ΔΕΝ ΥΠΆΡΧΕΙ ΧΏΡΟΣ ΣΤΗΝ ΤΣΆΝΤΑ|ΆΝΟΙΞΕ ΤΗΝ ΠΌΡΤΑ", "cp1253", "cp1253"),
            "Russian capitals, where another page is named": ("ДЕРЕВНЯ|ПРОГРЕСС|ПОЭТОМУ", "cp1251", "cp1252"),
        }
    ),
)
def test_a_right_conversion_of(texts, page, named):
    assert compare(ini(texts).encode(page), ini(texts), named).losses == []


def test_a_close_code_page_is_no_excuse_where_the_right_one_is_named():
    old = ini("Qué|Montañas|Não|Você").encode("cp1252")
    assert verdicts(old, old.decode("cp1250"), named="cp1252") == ".xxx"


def test_the_marks_of_vim_are_no_ukrainian_letters():
    old = ini("Моя їжа|Вихід")  # In its code page, ї has the byte of ¿.
    assert restored(old, ini("¿¿¿ ¿¿¿|¿¿¿¿¿").encode("latin-1")) == old


@pytest.mark.parametrize(
    ("old", "named", "codec", "is_sure"),
    named_cases(
        {
            "ASCII": (b"A=Door\n", "cp1251", "utf-8", True),
            "UTF-8 with a cut character": (ini("Открыть дверь и окно").encode()[:-2], None, "utf-8", True),
            "UTF-8 less some bytes": (
                ini("Міст|коваля|Відчинити").encode().decode("cp932", "ignore").encode("cp932"),
                None,
                "utf-8",
                True,
            ),
            "too little to tell": (ini("¡Sí!").encode("cp1252"), None, "cp1252", False),
        }
    ),
)
def test_how_an_old_revision_is_read(old, named, codec, is_sure):
    revision = compare(old, "A=??\n", named).old
    assert (revision.codec, revision.is_codec_sure) == (codec, is_sure)


def test_a_line_in_another_code_page_raises_doubt_unless_only_other_lines_changed():
    old = ini("扉を開ける|橋は通行止めです|北の夜は早い|かばんに空きがありません|進行状況を保存しますか").encode(
        "cp932"
    )
    old += "Z=北方天黑得早，请在狼群下山之前生起篝火\n".encode("gbk")
    assert compare(old, old.replace("扉を開ける".encode("cp932"), b"?????")).old.is_codec_sure
    assert not compare(old, old + b"Y=??\n", "cp932").old.is_codec_sure


@pytest.mark.parametrize(
    ("old", "new", "page"),
    named_cases(
        {
            "another page reads it better": ("Nastavení", "Nastavení|řeč", "cp1250"),
            "only marks and a look-alike show the accident": (
                "扉・橋を開ける|北の夜は早い",
                "?·?????|??????|kış",
                "cp1254",
            ),
            "the accident brought no strange character": ("łódź|©", "łod?|c|Stoj… kto", "cp949"),
            "its mojibake was made in another page": ("Größe|Tür", "Gr?¶??e|T??r", "cp1251"),
        }
    ),
)
def test_a_wrong_guess_of_the_new_code_page_is_not_sure_where(old, new, page):
    comparison = compare(ini(old), ini(new).encode(page))
    assert (comparison.new.codec, comparison.is_new_codec_sure) == ("cp1252", False)


def test_mojibake_shows_the_code_page_that_it_was_saved_in():
    comparison = compare(ini("…|WÄHLE"), ini("??¦|W?„HLE|fr??h W?¶lfe").encode("cp1252"))
    assert (comparison.new.codec, comparison.new.is_codec_sure, comparison.is_new_codec_sure) == ("cp1252", False, True)


def test_a_file_stays_in_its_rare_code_page_though_few_letters_are_added():
    old = ini("Открыть дверь|Закрыть окно|Новая игра").encode("koi8-r")
    assert compare(old, old + "D=да ??\n".encode("koi8-r")).new.codec == "koi8-r"


@pytest.mark.parametrize(
    ("old", "new", "is_excused"),
    named_cases(
        {
            "ASCII": (b'"??",a', b"??,a", True),
            "an escape that lost its signs": (b"??,&eacute;", b"??,eacute", False),
            "bytes that may now be read in another encoding": (b'"??",\xe9', b"??,\xe9", False),
        }
    ),
)
def test_which_lines_are_excused_for_having_only_other_signs(old, new, is_excused):
    comparison = compare(old, new, "cp1252")
    assert [index for index, _ in comparison.new.lines_not_from(comparison.old)] == ([] if is_excused else [0])


def test_mojibake_in_another_code_page_is_typed_again():
    assert find_losses(ini("궩궞궸궋귡궻궼묿궬|굉?|?괦"), ini("そこにいるのは誰だ|ｱｲｳ|Ａ１").encode("cp932")) == []


def test_a_repeated_line_counts_as_often_as_it_went():
    assert compare("剣\n剣\n剣\n", "剣\n?\n").old.words == {"剣": 2}


def test_a_code_page_that_is_utf8_by_chance_has_its_own_characters():
    old = compare(ini("目录").encode("gbk"), ini("??"), "gbk").old
    assert (old.has("目"), old.has("Ŀ")) == (True, False)


def test_one_kept_accent_among_many_words_of_ascii_speaks_against_an_accident():
    words = " ".join(f"w{number}" for number in range(400))
    assert find_losses(f"A=Tür {words} Größe\n", f"A=Tur {words} Größe\n".encode("cp1252")) == []


def test_utf8_is_not_ruled_out_for_having_room_for_the_lost_text():
    old = ini("？الإعدادات|هجوم|สะพานปิดอยู่|บันทึกความคืบหน้าไหม")
    new = (
        read(old.encode(), "cp949", as_windows=True).split("\n")[0]
        + "\nB=????\nC="
        + "?" * 12
        + "\nD="
        + "?" * 20
        + "\n"
    )
    assert restored(old, new.encode("cp949")) == old


@pytest.mark.parametrize(
    ("added", "is_lost"),
    [
        ("獬豸和貔貅在哪里?", False),
        (read("鍵を探す旅".encode(), "gbk", as_windows=True), True),
        ("獬豸?貔貅鑲鐨", True),
    ],
)
def test_a_last_question_mark_after_rare_characters_is_a_cut_only_in_mojibake(added, is_lost):
    old = "A=打开这扇门\nB=北方的夜晚来得很早\n"
    assert bool(compare(old, f"{old}C={added}\n").losses) == is_lost


def test_east_asian_text_that_became_escapes_of_marks_is_no_plain_rewording():
    old = "A=攻撃を始める\nB=防御する\nC=はい\n"
    new = "A=" + "\\uFFFD" * 6 + "\nB=" + "\\uFFFD" * 4 + "\nC=はい\n"
    assert [loss.line for loss in compare(old, new).losses] == [0, 1]


@pytest.mark.parametrize("added", ["뷁쀍똠獬豸 what?", "ab?c龍门齉鼻", "饕餮?你好吗我很好今天的天气也很好"])
def test_rare_characters_near_a_question_mark_need_more_to_be_cut_mojibake(added):
    old = "A=打开这扇门\nB=北方的夜晚来得很早\n"
    assert compare(old, f"{old}C={added}\n").losses == []


def test_rows_of_marks_go_to_the_plain_save_before_a_misreading_that_fits_by_chance():
    losses = compare("Защита\nнит? x\nЗащита\n", "???? ??? ???\n? ??? ?????\n??????\n", named="utf-8").losses
    assert [loss.line for loss in losses] == [0, 1, 2]


def test_a_few_marks_of_many_shapes_are_proof_among_many_rewordings():
    words = [f"語{chr(0x3042 + 2 * number)}句{number}" for number in range(20)]
    old = "".join(f"{word}\n" for word in ["攻撃", "はがねの剣", "やくそう", *words])
    new = "".join(f"{word}\n" for word in [*(word.replace("語", "文") for word in words), "????", "??", "?????"])
    assert [loss.line for loss in compare(old, new).losses] == [20, 21, 22]


def test_a_new_question_is_not_damaged_for_standing_before_a_sign():
    old = "A=扉を開ける\nB=北の夜は早いのだ\nC=攻撃\n"
    new = old.encode("ascii", "replace").decode() + "D=Why?<b>\n"
    assert [loss.line for loss in compare(old, new).losses if not loss.is_doubtful] == [0, 1, 2]


@pytest.mark.parametrize(("named", "codec"), [("cp1251", "cp1251"), ("koi8-r", "koi8-r")])
def test_the_named_encoding_settles_a_short_text_that_reads_both_ways(named, codec):
    assert compare("A=ТОП\n".encode(codec), "A=???\nB=??\n", named=named).old.codec == codec


def test_the_named_encoding_yields_to_a_text_that_is_plainly_in_another():
    old = JAPANESE.encode("cp932") * 2
    assert compare(old, old.decode("utf-8", "replace"), named="cp1251").old.codec == "cp932"


def test_a_revision_in_a_code_page_has_the_characters_that_it_spells():
    old = compare(JAPANESE.encode("cp932"), JAPANESE.encode("ascii", "replace")).old
    assert (old.has("勇"), old.has("剣")) == (True, False)


@pytest.mark.parametrize(("old", "codec"), [("Saldır\nKapı\n", "cp1254"), ("« D\nu cœur\nporte\n", "cp1252")])
def test_the_named_encoding_settles_which_latin_page_a_few_words_are_in(old, codec):
    assert compare(old.encode(codec), old.encode("ascii", "replace"), named=codec).old.codec == codec


def test_a_rare_code_page_is_not_taken_for_keeping_a_few_characters():
    assert compare("村 ¿qué?\n", "金貨を%d枚見つけた\n".encode("cp932")).new.codec == "cp932"


def test_a_revision_that_changed_no_text_is_in_the_old_code_page():
    old = "Мост закрыт.\nМолот кузнеца\n".encode("cp1251")
    assert compare(old, old + b"Why?? x\n", named="cp1251").new.codec == "cp1251"
    assert compare(old, old + b"Why?? x\n").new.codec == "cp1251"


def test_a_code_page_that_keeps_the_old_text_is_sure_however_short_that_is():
    old = "A=من هنا\nB=الإعدادات\nC=الإعدادات ¿qué?\n"
    assert compare(old, old.encode("cp1252", "replace")).is_new_codec_sure


def test_marks_do_not_rule_out_the_code_page_that_the_file_was_in():
    old, new = "A=לפני\nB=רגע… מי שם?\nD=כפר\n", "A=????\nB=???… ?? ???\nD=???\n"
    assert compare(old.encode("cp1255"), new.encode("cp1255"), named="cp1255").new.codec == "cp1255"
