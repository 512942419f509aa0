from p4enc.text.damage.garbling import Examiner


def test_mojibake_through_latin_9_is_undone():
    text = "ここでは保存しないようにする"
    (garbling,) = Examiner().find(text.encode("euc_jp").decode("iso8859-15").encode())
    assert (garbling.recovered, garbling.is_reversible) == (text, True)
