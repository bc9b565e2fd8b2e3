"""A name that the user has taken out leaves in no export, not even around the speech."""

import pytest

from support import read, replace_text, subrip, write
from virgule.transcript.first_wording import without_first_wording
from virgule.transcript.history import History
from virgule.transcript.speakers import rename_speaker

VTT = "WEBVTT\n\nNOTE with {}\n\n00:01.000 --> 00:02.000 line:0\n<v Quokka>we met Numbat there\n"
OTTER = "SUMMARY KEYWORDS\nmill, {}\n\nQuokka  0:01\nwe met Numbat there\n\nBo  0:05\nwhen\n"


def anonymised(content):
    transcript = replace_text(read(content), "Numbat", "him")
    History(transcript).apply(rename_speaker(transcript, "Quokka", "Source"))
    transcript.identity = "edited in the window"
    return transcript


@pytest.mark.parametrize("name", ["Quokka", "numbat"])
@pytest.mark.parametrize(("content", "own"), [(VTT, "vtt"), (OTTER, "txt")], ids=["vtt", "txt"])
def test_a_comment_or_a_header_does_not_keep_it(content, own, name):
    for target in (own, "virgule"):
        written = write(anonymised(content.format(name)), target)
        assert name.lower() not in str(written).lower()
        assert read(written).text.startswith("we met him there")


def test_comments_without_it_stay():
    assert "NOTE with care" in write(anonymised(VTT.format("care")), "vtt")


def test_a_project_with_no_word_taken_out_keeps_its_file():
    transcript = replace_text(read(captions := subrip("we left")), "left", "left.")
    transcript.identity = "edited in the window"
    assert read(write(transcript, "virgule")).source.text == captions


WITH_BRIBES = {
    ".srt": subrip("he took bribes and we left"),
    ".md": "he took *bribes* and we left",
    ".jsonl": "".join(
        f'{{"text": "{word}", "raw": "{word}"}}\n' for word in "he took bribes and we left".split()
    ),
}


@pytest.mark.parametrize("suffix", WITH_BRIBES)
@pytest.mark.parametrize("forgotten", [False, True])
def test_a_project_does_not_keep_deleted_words_in_its_copy_of_the_file(suffix, forgotten):
    transcript = replace_text(read(WITH_BRIBES[suffix], suffix), "he took bribes and ", "")
    transcript.identity = "edited in the window"
    if forgotten:
        transcript.words = without_first_wording(transcript.words)
    assert b"bribes" not in (written := write(transcript, "virgule"))
    assert read(written).text == "we left"


CHINESE = "WEBVTT\n\nNOTE 采访{}的记录\n\n00:01.000 --> 00:02.000\n<v 李雷>我们见到张三了\n"


@pytest.mark.parametrize("name", ["李雷", "张三"])
def test_a_chinese_name_is_found_though_no_space_parts_it_from_its_neighbours(name):
    transcript = replace_text(read(CHINESE.format(name)), "张三", "他")
    History(transcript).apply(rename_speaker(transcript, "李雷", "甲"))
    transcript.identity = "edited in the window"
    assert name not in write(transcript, "vtt")


def test_a_mark_in_chinese_takes_no_word_out():
    transcript = replace_text(read(captions := CHINESE.format("")), "我们", "我们，")
    transcript.identity = "edited in the window"
    assert read(write(transcript, "virgule")).source.text == captions
