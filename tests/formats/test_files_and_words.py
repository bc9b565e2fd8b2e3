import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import virgule
from support import read, replace_text, texts, timed, write
from virgule.formats.reading import read_file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encoding_and_line_ends_read_alike_and_survive_a_save(tmp_path, encoding, newline):
    text = f"it’s a fine plan{newline}for a café in winter{newline}"
    (path := tmp_path / "a.txt").write_bytes(text.encode(encoding))
    transcript = read_file(path).transcript
    assert ["a guess" in warning for warning in transcript.warnings] == [True] * (
        encoding == "cp1252"
    )
    assert transcript.text == "it’s a fine plan for a café in winter"
    virgule.save(replace_text(transcript, "winter", "spring"), path)
    assert path.read_bytes() == text.replace("winter", "spring").encode(encoding)


@pytest.mark.parametrize(
    ("original", "saved_as"), [(b"a plain day", "utf-8"), (b"a caf\xe9 day", "utf-8-sig")]
)
def test_text_that_the_old_encoding_lacks_is_saved_as_utf8(tmp_path, original, saved_as):
    (path := tmp_path / "a.txt").write_bytes(original)
    transcript = replace_text(read_file(path).transcript, "day", "茶")
    virgule.save(transcript, path)
    assert path.read_bytes() == transcript.text.encode(saved_as)
    assert texts(virgule.load(path)) == texts(transcript)


def test_saving_through_a_link_keeps_the_link(tmp_path):
    (tmp_path / "real.txt").write_text("old")
    (tmp_path / "link.txt").symlink_to("real.txt")
    virgule.save(read("new"), tmp_path / "link.txt")
    assert (tmp_path / "real.txt").read_text() == "new"


def test_a_whole_text_in_one_json_object_is_not_one_word():
    assert texts(read('{"text": "tea is up"}', ".json")) == ["tea", "is", "up"]


items = st.fixed_dictionaries(
    {"text": st.text('aé"\\,😀', max_size=4)},
    optional={
        "start": st.integers(0, 10**7).map(lambda milliseconds: milliseconds / 1000),
        "speaker": st.sampled_from(["A", "=1"]),
        "word_confidence": st.floats(0, 1),
        "note": st.integers(),
    },
)


@given(st.lists(items.filter(lambda item: item["text"]), max_size=8))
def test_jsonl_comes_back_line_for_line_also_through_a_project(lines):
    transcript = read("".join(json.dumps(line) + "\n" for line in lines), ".jsonl")
    reopened = read(write(transcript, "virgule"))
    assert reopened.words == transcript.words
    assert [json.loads(line) for line in write(reopened, "jsonl").splitlines()] == lines


def test_the_cues_of_overlapping_turns_are_in_order_and_labelled():
    turns = timed("one", "A") + timed("three", "A", start=4000) + timed("two", "B", start=2000)
    assert write(read(turns), "srt").split("\n")[2::4] == ["A: one", "B: two", "A: three"]


@pytest.mark.parametrize("encoding", ["iso-2022-jp", "utf-16-be"])
def test_an_encoding_that_is_also_valid_utf_8_is_still_told(encoding):
    text = "we say 大好 and 再会 to them, 大好 and 再会 again"
    assert read(text.encode(encoding)).text == text
