"""Words that are off the record leave by no route, and stay marked through every edit."""

import re
import zipfile
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

import virgule
from support import read, replace_text, run_virgule, shown, texts, timed, write
from virgule.audio.clips import off_record_times
from virgule.evaluation.references import read_references
from virgule.formats import project_file
from virgule.formats.registry import WRITABLE
from virgule.project.document import Document
from virgule.transcript.find_replace import replace_all, search_pattern
from virgule.transcript.history import History
from virgule.transcript.text_edits import retype
from virgule.transcript.transcript import LABELS_FACT

SPEECH = timed("we met the zebra quokka at noon", "Ana") + timed("wombat", "Numbat", 3000)
SPEECH += timed("and left", "Bo", 4000)
SECRETS = ("zebra", "quokka", "wombat", "numbat")
SOURCES = {name: write(read(SPEECH), name) for name in ("txt", "srt", "vtt", "ass", "ttml", "sbv")}
SOURCES["vtt"] += "\nNOTE check the spelling of quokka\n"
SOURCES["jsonl"] = SPEECH.replace('"noon",', '"noon", "context": "zebra quokka at",')


def marked(content=SPEECH, suffix=".jsonl"):
    transcript = read(content, suffix)
    transcript.words[:] = [
        word._replace(off_record=word.text in SECRETS, highlighted=True, note="about the zebra")
        for word in transcript.words
    ]
    transcript.facts["terms"] = "Quokka"
    return transcript


def project(folder):
    (path := folder / "talk.virgule").write_bytes(project_file.project_bytes(marked()))
    return path


def leaks(data):
    if zipfile.is_zipfile(BytesIO(data)):
        archive = zipfile.ZipFile(BytesIO(data))
        data = b"".join(map(archive.read, archive.namelist()))
    return [secret for secret in SECRETS if secret.encode() in data.lower()]


def off(transcript):
    return [word.text for word in transcript.words if word.off_record and word.text]


@pytest.mark.parametrize("target", WRITABLE, ids=lambda each: each.name)
def test_no_format_holds_them_whatever_was_opened(tmp_path, target):
    path = tmp_path / f"out{target.suffixes[0]}"
    for name, content in SOURCES.items():
        transcript = marked(content, f".{name}")
        assert off(transcript) == ["zebra", "quokka", "wombat"]
        if name == "txt":
            transcript.words[0] = transcript.words[0]._replace(start=0, end=100)
        virgule.save(transcript, path, format=target.name)
        assert leaks(path.read_bytes()) == [], name
        if target.read and target.name != "rttm":
            signed = "we met the […] at noon […] and left"
            wanted = signed.replace("[…]", "") if target.name in ("jsonl", "ctm") else signed
            wanted = wanted.replace("…", "...") if target.name in ("scc", "stl") else wanted
            assert texts(virgule.load(path)) == wanted.split(), name


@pytest.mark.parametrize(
    ("text", "exported"),
    [
        ("we met the zebra\n\nquokka\n\nand left\n", "we met the […]\n\nand left\n"),
        ("we met\n\nzebra\n\nquokka\n\nand left\n", "we met\n\n[…]\n\nand left\n"),
        ("A: we met zebra\n\nB: quokka and left\n", "A: we met […]\n\nB: […] and left\n"),
        ("A: we met\n\nB: zebra\n\nA: so\n\nB: no\n", "A: we met\n\nB: […]\n\nA: so\n\nB: no\n"),
        ("zebra quokka and left\n", "[…] and left\n"),
    ],
)
def test_a_sign_shows_each_omission(text, exported):
    assert write(marked(text, ".txt"), "txt") == exported


def test_without_signs_a_paragraph_still_ends_where_its_last_words_are_left_out():
    transcript = marked("we met the zebra\n\nquokka\n\nand left\n", ".txt")
    assert write(transcript, "txt", omission_signs=False) == "we met the\n\nand left\n"
    assert transcript.text == "we met the […]\n\n[…]\n\nand left"


def test_captions_keep_their_cues_lines_and_choices():
    times = "1\n00:00:01,000 --> 00:00:09,000\n"
    transcript = marked(f"{times}[Ana]: we met the zebra\nat noon\n", ".srt")
    transcript.facts[LABELS_FACT] = "off"
    assert write(transcript, "srt").strip() == f"{times}we met the […]\nat noon"


@pytest.mark.parametrize("command", ["convert", "restore"])
def test_the_commands_leave_them_out_and_say_so(tmp_path, command):
    done = run_virgule(command, project(tmp_path))
    assert "noon" in done.stdout and leaks(done.stdout.encode()) == []
    assert "3 words are off the record" in done.stderr


def test_their_signs_are_not_scored_as_a_references_marks(tmp_path):
    (reference,) = read_references(project(tmp_path))
    assert texts(reference.transcript) == "we met the at noon and left".split()


def test_a_project_written_over_itself_is_saved_and_elsewhere_exported(tmp_path):
    path = project(tmp_path)
    virgule.save(virgule.load(path), path)
    assert run_virgule("convert", path, "-o", path).returncode == 0
    assert off(virgule.load(path)) == ["zebra", "quokka", "wombat"]
    assert run_virgule("convert", path, "-o", tmp_path / "copy.virgule").returncode == 0
    assert leaks((tmp_path / "copy.virgule").read_bytes()) == []


def test_save_keeps_them_in_a_project_and_refuses_any_other_format(tmp_path):
    document = Document.untitled(marked(), "talk")
    with pytest.raises(virgule.VirguleError, match="off-the-record marks"):
        document.save_as(tmp_path / "talk.txt")
    document.save_as(tmp_path / "talk.virgule")
    document.close()
    assert virgule.load(tmp_path / "talk.virgule").words == marked().words
    assert not (tmp_path / "talk.txt").exists()


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("zebra", "Zebras", "Zebras quokka"),
        ("zebra", "ze bra", "ze bra quokka"),
        ("the zebra", "thezebra", "zebra quokka"),
        ("quokka at", "quokkaat", "zebra quokka"),
        ("the zebra", "zebra the", "zebra the quokka"),
        ("zebra", "old zebra", "old zebra quokka"),
        ("zebra ", "zebra\n", "zebra quokka"),
    ],
)
def test_typing_keeps_the_mark(old, new, result):
    found = off(replace_text(marked(), old, new))[:-1]
    assert set(found) >= set(result.split()) - {"the"} and "met" not in found


def test_replace_all_and_undo_keep_the_mark():
    history = History(transcript := marked())
    history.apply(replace_all(transcript, search_pattern("the zebra", False, False), "Stripes"))
    assert off(transcript) == ["Stripes", "quokka", "wombat"]
    history.undo()
    assert transcript.words == marked().words


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 9), st.text("ab \n,", max_size=4))))
def test_no_letter_of_theirs_comes_on_the_record_by_editing(edits):
    transcript = read("ab a XY Z Z b\n\nZ ab ab XY, a")
    transcript.words[:] = [w._replace(off_record=w.text.isupper()) for w in transcript.words]
    for start, length, typed in edits:
        text = shown(transcript)
        text = text[:start] + typed + text[start + length :]
        if edit := retype(transcript, 0, len(transcript.paragraph_starts), text, start):
            transcript.splice(edit.start, len(edit.old), edit.new)
        assert not re.search("[XYZ]", write(transcript, "txt"))


def keyed(history, caret, keys):
    """Press keys at a place in the text. `<` is Backspace, and a digit deletes so many at once."""
    for key in keys:
        text, transcript = shown(history.transcript), history.transcript
        count = 1 if key == "<" else int(key) if key.isdigit() else 0
        start, typed = caret - count, "" if count else key
        text, caret = text[:start] + typed + text[caret:], start + len(typed)
        history.apply(retype(transcript, 0, len(transcript.paragraph_starts), text, start))


@pytest.mark.parametrize(
    ("text", "caret", "keys"),
    [
        ("we met zebra at noon", 12, "<<<<<zebra"),
        ("we met zebra at noon", 12, "<<<<<< zebra"),
        ("we met zebra at noon", 13, "6zebra "),
        ("we met zebra at noon", 13, "< "),
        ("we met zebra at noon", 7, "< "),
        ("we met zebra at noon", 13, "<<<ra "),
        ("we met zebra at noon", 13, "<<<<<<zebra "),
        ("we met zebra at noon", 13, "<<<<<<< zebra "),
        ("zebra at noon", 5, "<<<<<zebra"),
        ("zebra at noon", 6, "6zebra "),
        ("we met zebra", 12, "<<<<<< zebra"),
        ("we met zebra\n\nat noon", 12, "<<<<<zebra"),
        ("we met\n\nzebra\n\nat noon", 12, "<<<<<<\nzebra"),
    ],
)
def test_a_name_that_is_deleted_and_typed_anew_is_still_marked(text, caret, keys):
    history = History(transcript := marked(text, ".txt"))
    words = list(transcript.words)
    keyed(history, caret, keys)
    assert off(transcript) == ["zebra"] and texts(transcript) == text.split()
    while history.undo():
        pass
    assert transcript.words == words


def test_the_sound_of_a_deleted_name_stays_silent_after_saving(tmp_path):
    history = History(transcript := marked(timed("we met zebra at noon")))
    silent = off_record_times(transcript.words)
    keyed(history, 12, "<<<<<<")
    (path := tmp_path / "a.virgule").write_bytes(project_file.project_bytes(transcript))
    history = History(transcript := virgule.load(path))
    assert off_record_times(transcript.words) == silent == [(570, 1130)]
    keyed(history, 6, " Zed")
    assert off(transcript) == ["Zed"]
    ((start, end),) = off_record_times(transcript.words)
    assert start <= 700 and end >= 1000


@given(st.integers(0, 3), st.integers(0, 3), st.text("XY ", min_size=1, max_size=8))
def test_nothing_typed_where_marked_words_stood_comes_on_the_record(left, right, typed):
    history = History(transcript := marked("ab cd, zebra quokka ef gh", ".txt"))
    keyed(history, 19 + right, "<" * (12 + left + right) + typed)
    assert not re.search("[XY]", write(transcript, "txt"))


def test_a_turn_that_is_deleted_down_to_an_empty_paragraph_stays_silent():
    history = History(transcript := marked())
    keyed(history, shown(transcript).index("wombat") + 6, "<" * 6)
    assert any(start <= 3000 and end >= 3300 for start, end in off_record_times(transcript.words))
