import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import read, replace_text, shown, texts, timed, write
from virgule.transcript.find_replace import replace_all, search_pattern
from virgule.transcript.history import History
from virgule.transcript.speakers import rename_speaker
from virgule.transcript.text_edits import retype


def conversation():
    return read(timed("we left at dawn", "A") + timed("did you really", "B", start=5000))


def times(transcript):
    return {word.text: (word.start, word.end) for word in transcript.words}


def test_a_respelled_word_keeps_its_times():
    assert times(replace_text(conversation(), "dawn", "noon"))["noon"] == (1050, 1350)


def test_a_split_word_shares_its_time():
    transcript = replace_text(conversation(), "really", "re ally")
    assert times(transcript)["re"] == (5700, 5812)
    assert times(transcript)["ally"] == (5812, 6000)


def test_joined_words_span_both_times():
    assert times(replace_text(conversation(), "at dawn", "atdawn"))["atdawn"] == (700, 1350)


def test_an_inserted_word_lies_between_its_neighbours():
    transcript = replace_text(conversation(), "we left", "we all left")
    word = transcript.words[1]
    assert (word.text, word.start, word.end, word.estimated, word.speaker) == (
        "all",
        300,
        350,
        True,
        "A",
    )
    assert times(transcript)["left"] == (350, 650)


def test_joining_and_parting_two_turns_keeps_speakers_and_times():
    transcript = conversation()
    before = list(transcript.words)
    replace_text(transcript, "dawn\ndid", "dawndid")
    assert write(transcript, "txt") == "A: we left at dawn\n\nB: did you really\n"
    replace_text(transcript, "dawndid", "dawn\ndid")
    assert transcript.words == before


def test_a_word_typed_before_a_turn_belongs_to_it():
    transcript = replace_text(conversation(), "\ndid", "\nso did")
    assert [paragraph.text for paragraph in transcript.paragraphs()][1] == "so did you really"


def test_typed_marks_and_capitals_are_settled():
    words = replace_text(conversation(), "we left", "We left,").words
    assert [(word.case_settled, word.mark_settled) for word in words[:3]] == [
        (True, False),
        (False, True),
        (False, False),
    ]


def test_a_typed_comma_keeps_the_cues_line_break():
    transcript = read("1\n00:00:01,000 --> 00:00:02,000\nwell\nthen\n")
    assert "well,\nthen" in write(replace_text(transcript, "well", "well,"), "vtt")


def test_a_run_of_typing_is_one_step():
    history = History(transcript := conversation())
    for old, new in (("left", "left "), ("left ", "left e"), ("left e", "left early")):
        replace_text(transcript, old, new, history)
    assert history.modified
    history.undo()
    assert transcript.words == conversation().words
    assert not history.modified


def test_an_endless_line_gets_paragraphs_that_a_save_leaves_out_in_mid_sentence():
    text = " ".join(["and so on"] * 200)
    transcript = read(text)
    assert len(transcript.paragraph_starts) == 6
    assert write(transcript, "txt") == text


def test_a_renamed_speaker_is_renamed_everywhere():
    transcript = read(timed("yes", "S01") + timed("right", "B", 900) + timed("yes so", "S01", 2000))
    History(transcript).apply(rename_speaker(transcript, "S01", "Mara"))
    assert write(transcript, "txt") == "Mara: yes\n\nB: right\n\nMara: yes so\n"


keystrokes = st.lists(
    st.tuples(
        st.integers(0, 40), st.integers(0, 9), st.text("ab A,.—\n😀", max_size=5), st.booleans()
    ),
    max_size=12,
)


@settings(max_examples=300)
@given(keystrokes)
def test_any_typing_gives_the_typed_text_and_can_be_undone_and_redone(edits):
    history = History(transcript := conversation())
    for start, length, typed, pauses in edits:
        before = shown(transcript)
        wanted = before[:start] + typed + before[start + length :]
        if edit := retype(transcript, 0, len(transcript.paragraph_starts), wanted, start):
            history.apply(edit)
        if pauses:
            history.end_typing()
        assert shown(transcript) == wanted
        assert transcript.paragraph_starts == transcript.copy().paragraph_starts
        assert len({word.id for word in transcript.words}) == len(transcript.words)
        assert "".join(texts(transcript)) == "".join(wanted.split())
    final = list(transcript.words)
    while history.undo():
        pass
    assert transcript.words == conversation().words
    while history.redo():
        pass
    assert transcript.words == final


def test_what_is_searched_for_and_put_in_stays_text():
    history = History(transcript := read("it’s a+b not aab or a+bc"))
    history.apply(replace_all(transcript, search_pattern("it's A+B", True, False), r"\1 x y"))
    assert replace_all(transcript, search_pattern("a+b", True, False), "z") is None
    replace_text(transcript, "not", "not so")
    assert shown(transcript) == r"\1 x y not so aab or a+bc"
    assert len({word.id for word in transcript.words}) == len(transcript.words)


@pytest.mark.parametrize("closing", ["", "."])
@pytest.mark.parametrize(("erased", "typed"), [(0, "Oh well "), (3, "Why"), (4, "Who ")])
def test_typing_at_the_start_of_a_cue_stays_in_that_cue(closing, erased, typed):
    first = f"1\n00:00:01,000 --> 00:00:02,000\n<i>We sail{closing}</i>\n\n"
    second = "2\n00:00:02,100 --> 00:00:04,000\n{}\n"
    transcript = read(first + second.format("How so"), ".srt")
    history, caret = History(transcript), shown(transcript).index("How") + erased
    for key in ["\b"] * erased + list(typed):
        text, caret = shown(transcript), caret - (key == "\b")
        text = text[:caret] + (text[caret + 1 :] if key == "\b" else key + text[caret:])
        history.apply(retype(transcript, 0, 1, text, caret))
        caret += key != "\b"
    expected = first + second.format(typed + "How so"[erased:])
    assert write(transcript, "srt").strip() == expected.strip()


def test_edits_made_as_one_step_are_undone_and_redone_together():
    history = History(transcript := conversation())
    history.apply(rename_speaker(transcript, "A", "Ann"))
    with history.one_step():
        history.apply(rename_speaker(transcript, "Ann", "Anna"))
        history.apply(rename_speaker(transcript, "B", "Ben"))
    history.apply(rename_speaker(transcript, "Ben", "Bo"))
    steps = [["Ann", "B"], ["Anna", "Ben"], ["Anna", "Bo"]]
    assert [history.undo() and transcript.speakers for _ in steps] == [*steps[1::-1], ["A", "B"]]
    assert [history.redo() and transcript.speakers for _ in steps] == steps


def test_a_splice_tells_where_it_changed_text_alone():
    transcript, changes = conversation(), []
    transcript.listeners.append(changes.append)
    others = {"space": "\n", "flowed": True, "start": 1, "speaker": "C", "text": ""}
    for field, value in [("text", "Left,"), *others.items()]:
        words = list(transcript.words)
        words[1] = words[1]._replace(**{field: value})
        transcript.splice(0, len(words), words)
        assert transcript.paragraph_starts == type(transcript)(words).paragraph_starts
    assert [change.retexted for change in changes] == [[1], *[None] * len(others)]
