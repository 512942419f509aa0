from p4enc.text.damage.garbling import Examiner
from p4enc.text.damage.loss import compare


def test_mojibake_through_latin_9_is_undone():
    text = "ここでは保存しないようにする"
    (garbling,) = Examiner().find(text.encode("euc_jp").decode("iso8859-15").encode())
    assert (garbling.recovered, garbling.is_reversible) == (text, True)


def test_rows_of_marks_of_another_length_are_not_restored():
    losses = compare("A=勇者\nB=魔王の城\nC=村人\n".encode(), b"A=?????\nB=???????\nC=???????????\n")[0]
    assert [loss.restored_bytes for loss in losses] == [None] * 3
