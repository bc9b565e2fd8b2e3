from hypothesis import given, settings
from hypothesis import strategies as st

from support import read, texts, timed, write
from virgule.transcript.marks import mark_after
from virgule.transcript.tokens import word_key
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word
from wordings import applied

CAPTIONS = """1
00:00:01,000 --> 00:00:03,000
Um, we paid uh
<i>only</i> twenty

2
00:00:03,000 --> 00:00:05,000
five dollars for it.

3
00:00:06,000 --> 00:00:07,000
Uh.

4
00:00:08,000 --> 00:00:09,000
Cheap.
"""


def test_a_figure_takes_the_time_and_speaker_of_its_words():
    words = applied(read(timed("so twenty five dollars um then", "Ana")), figures=True).words
    assert [(w.text, w.start, w.end, w.speaker, w.estimated) for w in words[1:3]] == [
        ("$25", 350, 1350, "Ana", False),
        ("um", 1400, 1700, "Ana", False),
    ]


def test_captions_keep_their_times_lines_and_italics():
    saved = write(applied(read(CAPTIONS, ".srt"), clean_read=True, figures=True), "srt")
    assert "00:00:01,000 --> 00:00:03,000\nWe paid\n<i>only</i> $25\n" in saved
    assert "00:00:03,000 --> 00:00:05,000\nfor it.\n" in saved
    assert "00:00:08,000 --> 00:00:09,000\nCheap.\n" in saved
    assert texts(read(saved, ".srt")) == ["We", "paid", "only", "$25", "for", "it.", "Cheap."]


def test_a_text_file_keeps_its_headings():
    text = "[00:01] Ana: um twenty five\n\n[00:05] Ben: uh\n\n[00:09] Ana: ten of uh them\n"
    saved = write(applied(read(text), clean_read=True, figures=True), "txt")
    assert saved == "[00:01] Ana: 25\n\n[00:09] Ana: 10 of them\n"


def test_highlights_and_notes_stay_and_nothing_crosses_the_edge_of_the_record():
    words = read("thirty one then twenty five").words
    words[1] = words[1]._replace(highlighted=True, note="check")
    words[4] = words[4]._replace(off_record=True)
    result = applied(Transcript(words), figures=True).words
    assert (result[0].text, result[0].highlighted, result[0].note) == ("31", True, "check")
    assert [word.text for word in result if word.off_record] == ["five"]


_TEXTS = st.builds(
    str.__add__,
    st.sampled_from(
        "um Uh the I we twenty five hundred and a point dollars may first cat wh- [x] 我".split()
    ),
    st.sampled_from(["", "", "", "", ",", ".", "?", "—", "”"]),
)


@settings(max_examples=300)
@given(st.lists(st.tuples(_TEXTS, st.sampled_from("    \n"), st.booleans()), max_size=14))
def test_any_rewording_keeps_other_words_their_paragraphs_and_the_order_of_time(drawn):
    paragraph, words = 0, []
    for at, (text, space, off_record) in enumerate(drawn):
        times = {"start": 100 * at, "end": 100 * at + 90}
        words.append(Word(at, text, space, **times, speaker=str(paragraph), off_record=off_record))
        paragraph += space == "\n"
    result = applied(Transcript(words), clean_read=True, figures=True).words

    def cats(some):
        return [(w.id, w.start, w.off_record) for w in some if word_key(w.text) == "cat"]

    assert cats(result) == cats(words)
    assert len({word.id for word in result}) == len(result)
    for word, following in zip(result, result[1:], strict=False):  # noqa: RUF007
        assert word.start <= word.end <= following.start
        assert word.ends_paragraph == (word.speaker != following.speaker)
    ended = {w.id for w in words if mark_after(w.text).ends_sentence and "cat" in w.text}
    assert all(mark_after(w.text).ends_sentence for w in result if w.id in ended)
