"""A file that an edit saved in another code page goes back with its own text, or is left as it is."""

import pytest

from p4enc.text import recoding
from support.edits.case import Case
from support.edits.judge import DAMAGE_RULES
from support.edits.playing import play

# The last text of each has a letter that the others lack.
TEXTS = {
    "cs": ["Příliš málo místa", "Uložit hru", "Načíst poslední úroveň", "Zvolte obtížnost", "Dům"],
    "de": ["Tür öffnen", "Zurück zum Menü", "Wähle eine Größe", "Schlüssel gefunden", "»Öl«"],
    "el": ["Άνοιγμα πόρτας", "Νέο παιχνίδι", "Αποθήκευση", "Έξοδος", "Ψάρι"],
    "pt": ["Opções do jogo", "Missão concluída", "Você não tem poções", "Próximo nível", "Ícone"],
    "ro": ["Opțiuni", "Deschide ușa", "Misiune încheiată", "Ieșire din joc", "Țară"],
    "ru": ["Открыть дверь", "Новая игра", "Задание выполнено", "Выход в меню", "Щёлк"],
    "tr": ["Kapıyı aç", "Görev başarılı", "Üç ödül", "Büyü gücü", "Dağ"],
    "uk": ["Відчинити двері", "Нова гра", "Завдання виконано", "Вихід до меню", "Їжа є"],
    "vi": ["Tăng âm", "Đa âm", "Phát hàm", "Nâng cao", "Thêm"],
}
PAGES = {
    "cs": "cp1250 iso8859-2 cp852 mac-latin2",
    "de": "cp1252 cp850 cp437 mac-roman",
    "el": "cp1253 iso8859-7 cp737 mac-greek",
    "pt": "cp1252 cp850 cp860 mac-roman",
    "ro": "iso8859-16",
    "ru": "cp1251 koi8-r cp866 iso8859-5 mac-cyrillic",
    "tr": "cp1254 cp857 mac-turkish",
    "uk": "cp1251 koi8-u cp1125 mac-cyrillic",
    "vi": "cp1258",
}
SAVES = [(language, page) for language, pages in PAGES.items() for page in pages.split()]


def table(texts):
    return "".join(f"Key{number}={text}\r\n" for number, text in enumerate(texts))


@pytest.mark.parametrize(("language", "page"), SAVES)
def test_a_conversion_to_any_page_loses_nothing_and_is_undone(language, page, tmp_path):
    text = table(TEXTS[language])
    played = play(Case(page, "a.txt", text.encode(), text.encode(page)), tmp_path)
    assert played.errors == {"invalid-encoding"}
    assert played.fixed == text.encode()


@pytest.mark.parametrize(("language", "page"), SAVES)
def test_new_text_is_never_read_in_a_page_that_only_fits_the_old(language, page, tmp_path):
    old, new = table(TEXTS[language][:-1]), table(TEXTS[language])
    played = play(Case(page, "a.txt", old.encode(), new.encode(page)), tmp_path)
    assert not played.errors & DAMAGE_RULES
    assert (played.fixed, played.status) in ((new.encode(), 0), (new.encode(page), 1))


@pytest.mark.parametrize(("language", "page"), SAVES)
def test_a_save_that_also_loses_a_column_gives_new_text_no_wrong_letter(language, page, tmp_path):
    korean = ["문을 열다", "새 게임", "임무 완료", "메뉴로 나가기"]
    old = "".join(f"Key{number},{text},{korean[number]}\r\n" for number, text in enumerate(TEXTS[language][:-1]))
    new = f"{old}Key4,{TEXTS[language][-1]},\r\n"
    saved = new.encode(page, "replace")
    played = play(Case(page, "a.csv", old.encode(), saved), tmp_path)
    assert "lost-text" in played.errors
    assert played.fixed == new.encode() or (played.fixed, played.status) == (saved, 1)


def test_a_page_that_is_almost_right_proves_nothing():
    text = table(TEXTS["de"])
    assert recoding.code_page_to_read(text.encode("cp1252"), like=text.encode()) == "cp1252"
    in_no_known_page = text.encode("cp1252").replace(b"\xdf", b"\xa7")
    assert recoding.code_page_to_read(in_no_known_page, like=text.encode()) is None


@pytest.mark.parametrize(
    ("language", "before", "after", "is_proved"),
    [("uk", "koi8-u", "cp1125", False), ("ru", "cp866", "mac-cyrillic", False), ("ru", "cp1251", "koi8-r", True)],
)
def test_between_two_pages_both_must_be_right(language, before, after, is_proved):
    text = table([*TEXTS[language], "меню игра карта нова вода небо золото"])
    old, new = text.encode(before), text.encode(after)
    assert recoding.likeliest_pair(old, new)
    assert recoding.code_pages_between(old, new) == ((before, after) if is_proved else None)
