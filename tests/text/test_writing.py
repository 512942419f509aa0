import pytest

from p4enc.text.encodings import is_valid
from p4enc.text.writing import CODE_PAGES, looks_written, surprise

LINES = [
    ("// セーブデータを読み込む", "cp932"),
    ("ｽﾃｰｼﾞｾﾚｸﾄ", "cp932"),
    ("// 設定を保存する", "euc_jp"),
    ("A=目录", "gbk"),
    ("// 读取玩家的存档", "gbk"),
    ("// 讀取玩家的存檔", "cp950"),
    ("// 무기를 장비합니다", "cp949"),
    ("Name=Café", "cp1252"),
    ("Größe ändern", "cp1252"),
    ("Příliš žluťoučký kůň", "cp1250"),
    ("Сохранить игру", "cp1251"),
    ("Αποθήκευση παιχνιδιού", "cp1253"),
]


@pytest.mark.parametrize(("text", "codec"), LINES)
@pytest.mark.parametrize("as_utf8", [False, True])
def test_the_right_reading_comes_first(text, codec, as_utf8):
    data = text.encode("utf-8" if as_utf8 else codec)
    codecs = [codec for codec in ("utf-8", *CODE_PAGES) if is_valid(data, codec)]
    best = min(codecs, key=lambda codec: surprise(data.decode(codec)) + CODE_PAGES.get(codec, 0))
    assert data.decode(best) == text


@pytest.mark.parametrize(
    ("right", "wrong"), [("目录", "Ŀ¼"), ("Café", "Caf茅"), ("Café", "CafÃ©"), ("TERMINÉ\xa0!", "TERMINɠ!")]
)
def test_the_wrong_reading_of_the_same_bytes_surprises_more(right, wrong):
    assert surprise(right) < surprise(wrong)


@pytest.mark.parametrize("text", [text for text, _ in LINES] + ["plain", "─" * 40, "บันทึกเกม", "खेल सहेजें", "Lưu trò chơi"])
def test_writing_looks_written(text):
    assert looks_written(text)


@pytest.mark.parametrize("text", ["¹«±â¸¦ ÀåºñÇÕ´Ï´Ù", "繧ｻ繝ｼ繝悶ョ繝ｼ繧ｿ", "璇诲彇鐜╁鐨勫瓨妗", "\ufffd\ufffd\ufffd"])
def test_mojibake_does_not(text):
    assert not looks_written(text)
