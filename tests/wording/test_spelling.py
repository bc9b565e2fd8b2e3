import pytest

from virgule.errors import VirguleError
from virgule.wording.spelling import Standing, is_checked, load_speller

RIGHT = "receive don't that'd colour organisations centre travelled gonna um co-founder well-known"


def test_english_works_with_nothing_installed():
    speller = load_speller("en")
    assert {speller.standing(word) for word in RIGHT.split()} == {Standing.WORD}
    assert {speller.standing(word) for word in ("london", "nasa", "london's")} == {Standing.NAME}
    wrong = ("recieve", "teh", "well-knwon", "untill", "definately")
    assert {speller.standing(word) for word in wrong} == {Standing.UNKNOWN}
    assert next(speller.corrections("Recieve")) == "Receive"


def test_what_is_not_a_plain_word_is_not_checked():
    others = ("3rd", "example.org/a", "[inaudibl]", "wh-", "iPhone", "我", "u.s.", "x" * 5000)
    assert not any(map(is_checked, others))
    assert is_checked("“l’hivre,”")


def test_a_dictionary_of_the_users_serves_its_language(home):
    assert load_speller("xx") is None
    (folder := home / "dictionaries").mkdir(parents=True)
    (folder / "xx_XX.aff").write_text("SET UTF-8\nSFX A Y 1\nSFX A 0 y .\n")
    (folder / "xx_XX.dic").write_text("1\nżuk/A\n", encoding="utf-8")
    speller = load_speller("xx")
    assert [speller.standing(word) for word in ("żuky", "zuk")] == [Standing.WORD, Standing.UNKNOWN]

    (folder / "yy.aff").write_text("SET no-such-encoding\n")
    (folder / "yy.dic").write_text("1\nword\n")
    with pytest.raises(VirguleError, match="not usable"):
        load_speller("yy")
