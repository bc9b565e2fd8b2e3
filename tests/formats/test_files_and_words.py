import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import virgule
from support import read, replace_text, texts, timed, write
from virgule.errors import without_excerpts
from virgule.formats.contract import FormatError
from virgule.formats.reader import read_file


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
    try:
        (tmp_path / "link.txt").symlink_to("real.txt")
    except OSError:
        pytest.skip("Windows lets only some users make links")
    virgule.save(read("new"), tmp_path / "link.txt")
    assert (tmp_path / "real.txt").read_text() == "new"


def test_a_whole_text_in_one_json_object_is_not_one_word():
    assert texts(read('{"text": "tea is up"}', ".json")) == ["tea", "is", "up"]


@pytest.mark.parametrize("more", [{}, {"start": 1.0, "end": 2.0}])
def test_jsonl_keeps_a_list_of_the_users_own(more):
    lines = [{"text": text, **more, "tags": ["noun"]} for text in ("tea", "time")]
    saved = write(read("\n".join(map(json.dumps, lines)), ".jsonl"), "jsonl")
    assert list(map(json.loads, saved.splitlines())) == lines


@pytest.mark.parametrize("name", ["words", "result"])
def test_a_recognisers_results_one_a_line_are_not_our_jsonl(name):
    line = {"text": "tea", "end": 3, name: [{"word": "tea", "start": 1, "end": 2}]}
    assert read(f"{json.dumps(line)}\n" * 2, ".jsonl").words[0].start == 1000


@pytest.mark.parametrize(
    "content",
    [
        "Okafor  0:01\n\nBen  0:02\nhello\n",
        "start,end,text,Okafor\n1,2,hello,x\n",
        '{"text": "hello", "word_confidence": "Okafor"}',
        "LEXEME r 1 0 1 hello lex <NA> <NA>\nLEXEME r 1 nan -1 Okafor lex <NA> <NA>",
        '"ooTextFile" "TextGrid" 0 1 <exists> 1 "IntervalTier" "Okafor - notes" 0 1 1 0 1 "x"',
    ],
    ids=range(5),
)
def test_a_message_quotes_the_file_only_in_a_way_that_a_log_can_blank(content):
    try:
        [message] = read(content).warnings
    except FormatError as error:
        message = str(error)
    assert "“" in message
    assert "Okafor" not in without_excerpts(message)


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


def test_a_pdf_is_refused_by_name_though_it_is_not_text():
    with pytest.raises(FormatError, match="PDF cannot be opened"):
        read(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n" + bytes(range(256)) * 8, ".pdf")
