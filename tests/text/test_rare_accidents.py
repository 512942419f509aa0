from p4enc.text.damage.garbling import Examiner
from p4enc.text.damage.loss import compare
from p4enc.text.damage.triage import could_be_damaged


def test_the_marks_of_vim_need_the_earlier_revision():
    assert could_be_damaged("// ¿¿¿¿¿¿\n".encode("latin-1"), is_code=True)


def test_mojibake_through_latin_9_is_undone():
    text = "ここでは保存しないようにする"
    (garbling,) = Examiner().find(text.encode("euc_jp").decode("iso8859-15").encode())
    assert (garbling.recovered, garbling.is_reversible) == (text, True)


def test_rows_of_marks_of_another_length_are_not_restored():
    losses = compare("A=勇者\nB=魔王の城\nC=村人\n".encode(), b"A=?????\nB=???????\nC=???????????\n")[0]
    assert [loss.restored_bytes for loss in losses] == [None] * 3


def test_a_mark_that_starts_a_literal_ends_no_question():
    assert could_be_damaged(b'Log("? Ready");\n', is_code=True)
