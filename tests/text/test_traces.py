"""Damage that no known accident explains."""

import pytest

from p4enc.text.damage.loss import compare


def losses(old, new):
    return [(loss.before, loss.after, loss.restored_text()) for loss in compare(old, new)[0]]


def test_a_replacement_character_in_a_line_that_was_rewritten():
    old, new = "Timer.Left = [%d] 秒后开门", "Timer.Left = {time}\ufffd开门"
    assert losses(old.encode(), new.encode()) == [(old, new, None)]


def test_a_tool_that_keeps_some_bytes_of_a_character():
    old = "Jump(); // 二段跳び\n".encode()
    new = bytes(byte if byte < 0x80 or at % 2 else ord("?") for at, byte in enumerate(old))
    assert [restored for _, _, restored in losses(old, new)] == ["Jump(); // 二段跳び"]


def test_the_marks_of_vim():
    found = losses("Jump(); // Двойной прыжок\n".encode("cp1251"), "Jump(); // ¿¿¿¿¿¿¿ ¿¿¿¿¿¿\n".encode("latin-1"))
    assert found == [("Jump(); // Двойной прыжок", "Jump(); // ¿¿¿¿¿¿¿ ¿¿¿¿¿¿", None)]


def test_mojibake_that_loses_its_bytes():
    assert len(losses("Load(); // ¶ÁÈ¡´æµµ\n".encode(), "Load(); // ?áè?′?μμ\n".encode())) == 1


def test_utf8_that_japanese_windows_saved_and_a_tool_then_converted():
    assert len(losses("// データのロード\n".encode("cp932"), "// チE タのローチE\n".encode("cp932"))) == 1


def test_a_line_that_is_replaced_by_mojibake():
    assert (
        len(
            losses(
                "Save(); // 保存\n".encode(),
                ("Save(); // " + "設定を書き込む".encode().decode("cp932", "ignore")).encode(),
            )
        )
        == 1
    )


def test_one_accent_is_lost_and_another_is_not():
    assert losses("A=più città".encode(), "A=pi? città".encode()) == [("A=più città", "A=pi? città", "A=più città")]


def test_a_word_in_utf8_in_a_file_that_was_converted_from_a_code_page():
    old = "A=Schließen\nB=Grün und ".encode("cp1252") + "Café\n".encode()
    assert losses(old, old.decode("cp1252").encode()) == [("B=Grün und Café", "B=Grün und CafÃ©", None)]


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
        ("// 保存\nSave();\nLoad();", "Save();\n// \ufffd\ufffd\ufffd\nLoad();"),
    ],
)
def test_lines_that_lost_nothing(old, new):
    assert losses(old.encode(), new.encode()) == []
