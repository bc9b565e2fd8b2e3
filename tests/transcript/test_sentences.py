import pytest

from virgule.transcript.sentences import Place, is_name, place_of


@pytest.mark.parametrize(
    ("preceding", "word", "place"),
    [
        ("", "Mill", Place.OPENING),
        ("we left. ", "Mill", Place.OPENING),
        ("we left\n", "Mill", Place.OPENING),
        ("she said: ", "Mill", Place.UNCLEAR),
        ("she said ", "“Mill", Place.UNCLEAR),
        (">> ", "Mill", Place.UNCLEAR),
        ("[door slams] ", "Mill", Place.UNCLEAR),
        ("so\nwe asked, ", "Mill", Place.INSIDE),
        ("we asked Dr. ", "Mill", Place.INSIDE),
    ],
)
def test_a_plain_capital_tells_a_name_only_inside_a_sentence(preceding, word, place):
    assert place_of(preceding, word) is place
    assert is_name(preceding, word) == (place is Place.INSIDE)
    assert is_name(preceding, word.replace("Mill", "McMill"))
