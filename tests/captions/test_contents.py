from dataclasses import replace

import pytest

from captions.test_cue_editing import FILES, RULES, Work
from support import read, subrip, texts, write
from virgule.captions.contents import delete_captions, insert_caption, set_place, toggle_style
from virgule.captions.edits import CueEditor
from virgule.captions.label_removal import remove_names, remove_sounds
from virgule.errors import VirguleError
from virgule.formats.frame_rates import RATES
from virgule.transcript.word import Style


def shown_after(work, edit):
    work.history.apply(edit)
    return [lines for _, _, lines in work.entries]


@pytest.mark.parametrize("name", FILES)
def test_a_caption_is_inserted_in_a_silence_and_deleted_again(name):
    work = Work(read(FILES[name]))
    before = work.entries
    work.history.apply(insert_caption(work.track, RULES, 3200, "[a gull]"))
    assert Work(read(write(work.transcript, name))).entries[1] == (3200, 3920, ["[a gull]"])
    assert read(write(work.transcript, name)).words[4].place is None
    with pytest.raises(VirguleError, match="no room"):
        insert_caption(work.track, RULES, 2000, "x")
    work.history.apply(delete_captions(work.track, range(1, 2)))
    assert Work(read(write(work.transcript, name))).entries == before


@pytest.mark.parametrize("name", ["srt", "vtt", "ass", "ttml"])
def test_italics_and_position_are_saved(name):
    work = Work(transcript := read(write(read(subrip("{\\an8}one two", "three")), name)))
    work.history.apply(toggle_style(transcript, range(1, 2), Style.ITALIC))
    work.history.apply(set_place(work.track, range(1), 2))
    work.history.apply(set_place(work.track, range(1, 2), 9))
    assert [(word.style, word.place) for word in read(write(transcript, name)).words] == [
        (Style.PLAIN, None),
        (Style.ITALIC, None),
        (Style.PLAIN, 9),
    ]


def test_sound_labels_go_with_the_cues_and_dashes_that_they_leave_empty():
    cues = (
        "[wind]",
        "-[dog barks]\n-Hush.",
        "-(SIGHS) Fine.\n-No.",
        "Well, [coughs]\nyes.",
        "[bell]",
    )
    work = Work(read(subrip(*cues)))
    assert shown_after(work, remove_sounds(work.transcript)) == [
        ["Hush."],
        ["-Fine.", "-No."],
        ["Well,", "yes."],
    ]
    assert write(work.transcript, "srt").count("-->") == 3
    assert remove_sounds(work.transcript) is None


def test_names_go_and_two_speakers_get_dashes():
    work = Work(read(subrip("ANN: Ready?\nBOB: No.", "ANN: Why not?", "It is late.")))
    expected = [["- Ready?", "- No."], ["Why not?"], ["It is late."]]
    assert shown_after(work, remove_names(work.transcript, "- ")) == expected
    assert "ANN" not in write(work.transcript, "srt")
    work = Work(read(subrip("Well.", "No.", "Yes.", "So.\n>> ANN: Go.", "Fine.")))
    assert shown_after(work, remove_names(work.transcript, "-"))[3] == ["So.", ">> Go."]
    work = Work(read(subrip("Well.", "No.", "Yes.", "MAN (on radio): Go now.", "Fine.")))
    assert shown_after(work, remove_names(work.transcript, "-"))[3] == ["Go now."]


def test_two_point_sync_and_conversion_between_frame_rates():
    work = Work(read(FILES["srt"])).do("sync", (1000, 2000), (7000, 14_000))
    assert [entry[:2] for entry in work.entries] == [(2000, 6000), (8000, 12_000), (14_000, 18_000)]
    work.do("convert_rate", RATES["25"], RATES["23.976"])
    assert [RATES["23.976"].frame_at(entry[0]) for entry in work.entries] == [50, 200, 350]
    assert work.transcript.facts["frame rate"] == "23.976"
    with pytest.raises(VirguleError, match="two points"):
        work.do("sync", (1000, 5000), (7000, 2000))


def test_with_frames_every_time_that_is_set_lies_on_one():
    rate = RATES["29.97"]
    work = Work(read(FILES["srt"]))
    work.cues = CueEditor(work.track, replace(RULES, frames=rate), "en")
    work.do("split", 2).do("retime", 2, 4010, 6500).do("shift", range(3, 4), 15)
    times = [time for entry in work.entries for time in entry[:2]]
    assert times == [rate.time_of(rate.frame_at(time)) for time in times]
    assert texts(work.transcript) == texts(read(FILES["srt"]))


def test_a_ttml_file_gains_the_region_that_a_moved_caption_needs():
    content = write(read(subrip("one", "two")), "ttml").replace("<head>", "<head><!-- keep -->")
    work = Work(read(content))
    work.history.apply(set_place(work.track, range(1), 8))
    saved = write(work.transcript, "ttml")
    assert ("keep" in saved, [word.place for word in read(saved).words]) == (True, [8, None])
