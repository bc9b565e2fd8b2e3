import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from virgule.transcript.phrases import folded, phrase_pattern


def found(phrase, text):
    pattern = phrase_pattern(phrase, starts_word=True)
    return [text[slice(*match.span())] for match in pattern.finditer(folded(text))]


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("morning everybody", "Good morning, everybody.", ["morning, everybody"]),
        ("“Morning, everybody.”", "morning\neverybody", ["morning\neverybody"]),
        ("zoe lodz", "Zoë – Łódź!", ["Zoë – Łódź"]),
        ("café", "cafe, CAFÉ, cafe\u0301s", ["cafe", "CAFÉ", "cafe\u0301"]),
        ("re\u0301sume\u0301 ", "résumé résumés", ["résumé"]),
        ("strasse", "Straße STRASSE", ["Straße", "STRASSE"]),
        ("Straße", "strasse", ["strasse"]),
        ("oeuvre", "l’œuvre", ["œuvre"]),
        ("istanbul", "İstanbul", ["İstanbul"]),
        ("οδος", "ΟΔΌΣ", ["ΟΔΌΣ"]),
        ("dont", "Don’t", ["Don’t"]),
        ("e-mail", "email, e mail", ["email", "e mail"]),
        ("well known", "well-known", ["well-known"]),
        ("therapist", "the rapist", []),
        ("art", "start artist", ["art"]),
        ("art ", "artist art.", ["art"]),
        ("1000", "1,000", ["1,000"]),
        ("1,000", "1000", ["1000"]),
        ("39", "3.9", []),
        ("3.9", "39 or 3.9", ["3.9"]),
        ("5%", "5 or 5%", ["5%"]),
        ("a+b (c", "a+b c, aab c", ["a+b c"]),
        ("下雨了我们", "今天下雨了，我们回家", ["下雨了，我们"]),
        ("pc", "このＰＣは", ["ＰＣ"]),
        ("かき", "がき かき", ["かき"]),
    ],
)
def test_a_phrase_is_found_whatever_its_marks_case_and_accents(phrase, text, expected):
    assert found(phrase, text) == expected


@given(st.text(min_size=1, max_size=12), st.booleans())
def test_any_text_folds_to_its_own_length_and_finds_itself(text, match_case):
    assert len(folded(text, match_case)) == len(text)
    plain = unicodedata.normalize("NFC", text).strip()
    pattern = phrase_pattern(plain, match_case=match_case)
    assert pattern is None or pattern.search(folded(plain, match_case))
