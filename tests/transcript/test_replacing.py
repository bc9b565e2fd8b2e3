import pytest
from hypothesis import given
from hypothesis import strategies as st

from virgule.formats.builder import Builder
from virgule.transcript.find_replace import replace_all, search_pattern
from virgule.transcript.first_wording import without_first_wording
from virgule.transcript.history import History
from virgule.transcript.text_edits import retype

WORDS = st.tuples(st.sampled_from(["a", "ab", "a,", "b.", "中", "A"]), st.sampled_from(["", " "]))


@given(
    st.lists(WORDS, min_size=1, max_size=20),
    st.sampled_from(["a", "a a", " ", ",", "中", "a b"]),
    st.sampled_from(["", "a a", " ", "x y z", "中文", "\n"]),
)
def test_replacing_all_is_typing_over_each_match(words, old, new):
    builder = Builder()
    for number, (text, space) in enumerate(words):
        builder.add_word(text, 400 * number, 400 * number + 300, space=space)
    replaced, pattern = builder.build(), search_pattern(old, False, False)
    typed = replaced.copy()
    if edit := replace_all(replaced, pattern, new):
        History(replaced).apply(edit)
    for match in reversed(list(pattern.finditer(typed.shown_text(0)))):
        text = typed.shown_text(0, count := len(typed.paragraph_starts))
        text = text[: match.start()] + new + text[match.end() :]
        if edit := retype(typed, 0, count, text, match.start()):
            History(typed).apply(edit)
    assert without_first_wording(replaced.words) == without_first_wording(typed.words)


@pytest.mark.parametrize(
    ("word", "text", "found"),
    [
        ("cat", "concatenate", False),
        ("雨", "今天下雨了", True),
        ("PC", "このPCは", True),
        ("は", "このPCは", True),
        ("ฝน", "วันนี้ฝนตก", True),
    ],
)
def test_whole_words_are_found_where_no_space_parts_them(word, text, found):
    assert bool(search_pattern(word, True, False).search(text)) == found
