from fractions import Fraction

import av
import numpy as np
import pytest
from PySide6.QtCore import Qt

from driver import OpenFeature, entering
from support import read, timed, wait_for
from virgule.audio.video import Video
from virgule.transcript.transcript import LANGUAGE_FACT, RATE_FACT
from virgule.ui.dialogs import open_file
from virgule.ui.features.captions.feature import Captions

SRT = (
    "1\n00:00:00,500 --> 00:00:04,000\nWe sail at dawn, and nobody is to know of it.\n\n"
    "2\n00:00:05,000 --> 00:00:07,000\nThe tide turns.\n\n"
    "3\n00:00:08,000 --> 00:00:08,400\nGood.\n"
)
NTSC = Fraction(30000, 1001)


def make_video(path, seconds=9):
    """Each second is a lighter grey than the last."""
    with av.open(str(path), "w") as container:
        picture = container.add_stream("mpeg4", rate=NTSC, width=64, height=36)
        sound = container.add_stream("aac", rate=8000, layout="mono")
        for number in range(30 * seconds):
            grey = np.full((36, 64, 3), 20 * (number // 30), np.uint8)
            container.mux(picture.encode(av.VideoFrame.from_ndarray(grey, "rgb24")))
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * seconds), "f"), "fltp", "mono")
        silence.rate = 8000
        container.mux([*sound.encode(silence), *sound.encode(None), *picture.encode(None)])
    return path


def second_of(still):
    return still and round(still.rgb[0] / 20)


@pytest.fixture
def captions(app):
    app.window.resize(1180, 760)  # A narrow window hides its side.
    return OpenFeature(app.window, Captions)


def entries(captions):
    track = captions.model.track
    return [tuple(track.entry(row)) for row in range(len(track))]


def filled(**answers):
    """Answer a form by the rows' titles, and press its button."""

    def answer(form):
        for title, widget in form.rows.items():
            value = answers.get(title.replace("&", "").split()[0])
            if value is not None:
                setters = ("setCurrentText", "setValue", "setText")
                name = "setChecked" if isinstance(value, bool) else None
                getattr(widget, name or next(n for n in setters if hasattr(widget, n)))(value)
        form.accept()
        assert not form.isVisible(), form.note.text()

    return answer


def test_a_caption_file_is_put_right_from_the_keyboard(app, captions):
    path = app.open(SRT, "film.srt")
    app.press("F9")
    app.wait(lambda: captions.panel.summary.text() == "3 captions · 2 to fix")
    assert app.window.status.currentMessage() == "Caption 3: Too brief: 0.40 s (minimum 0.83 s)."
    app.will_answer(filled(End="+600ms"))
    app.press("Ctrl+R", "F9")
    app.caret_after("dawn,")
    app.press("Ctrl+Shift+T")
    app.wait(lambda: captions.panel.summary.text() == "3 captions · all pass")
    app.session.saving.warns_of_undecided = False
    app.press("Ctrl+S")
    assert path.read_text() == SRT.replace("dawn, ", "dawn,\n").replace("08,400", "09,000")


def test_each_change_is_one_step_to_undo(app, captions):
    app.open(SRT, "film.srt")
    app.caret_after("dawn,")
    states = [entries(captions)]
    app.will_answer(filled(By="12f", Move="All captions"), filled(Preset="dcmp"))
    for key in ("Ctrl+T", "Ctrl+M", "Ctrl+Shift+M", "Ctrl+Shift+R"):
        app.press(key)
        states.append(entries(captions))
    assert [lines for *_, lines in states[1][:2]] == [
        ["We sail at dawn,"],
        ["and nobody is to know of it."],
    ]
    assert [start for start, *_ in states[3]] == [1000, 5500, 8500]
    assert captions.model.rules.line_length == 32
    for state in reversed(states[:-1]):
        app.press("Ctrl+Z")
        assert entries(captions) == state
    assert not app.workspace.document.history.modified


def test_the_checks_follow_typing_and_the_list_follows_the_caret(app, captions):
    app.open(SRT, "film.srt")
    app.press("Alt+Down")
    cue_list = captions.panel.list
    app.wait(lambda: cue_list.currentIndex().row() == 1)
    app.caret_after("The tide")
    app.type(" that we have waited for all week")
    said = cue_list.currentIndex().data(Qt.ItemDataRole.AccessibleTextRole)
    assert said.endswith(
        "turns.. Line too long: 48 characters (limit 42). "
        "Too fast to read: 24 characters a second (limit 20)"
    )
    cue_list.setFocus()
    app.press("Shift+Down")
    assert app.editor.textCursor().selectedText().endswith("turns. Good.")
    app.press("Ctrl+M")
    assert len(entries(captions)) == 2


def test_a_hidden_tab_does_no_work_and_a_shown_one_marks_the_cuts(app, captions):
    app.open(SRT, "film.srt")
    app.type("So ")
    assert captions.model._track is None
    app.editor.clearFocus()
    plain = app.editor.viewport().grab().toImage()
    app.workspace.show_tab(captions.panel)
    begins = [app.text[each.position :][:4] for each in captions.panel.boundaries.in_view()]
    assert begins == ["So W", "The ", "Good"]
    assert app.editor.viewport().grab().toImage() != plain


def test_a_recognisers_words_are_cut_and_exported_without_names(app, captions):
    app.open(timed("We sail at dawn.", "Ana") + timed("Why so early?", "Bo", 3000), "talk.jsonl")
    app.press("Ctrl+T")
    assert "no captions yet" in app.window.status.currentMessage()
    app.will_answer(filled())
    app.press("Ctrl+Shift+R")
    assert entries(captions) == [(0, 1350, ["We sail at dawn."]), (3000, 4000, ["Why so early?"])]
    app.window.commands["caption_labels"].trigger()
    assert entries(captions)[1][2] == ["Bo: Why so early?"]


def test_chinese_is_cut_and_split_between_characters(app, captions):
    app.open("1\n00:00:00,000 --> 00:00:05,000\n我们明天一早出发，\n谁也不要告诉。\n", "film.srt")
    app.will_answer(filled())
    app.press("Ctrl+Shift+R")
    assert entries(captions) == [(0, 5000, ["我们明天一早出发，谁也不要告诉。"])]
    assert app.text == "我们明天一早出发，谁也不要告诉。"
    app.caret_after("出发，")
    app.press("Ctrl+T")
    assert [lines for *_, lines in entries(captions)] == [
        ["我们明天一早出发，"],
        ["谁也不要告诉。"],
    ]
    assert captions.model.rules.line_length == 32


def test_the_limits_follow_a_change_of_language(app, captions):
    app.open(SRT, "film.srt")
    assert captions.model.rules.line_length == 42
    app.workspace.document.set_fact(LANGUAGE_FACT, "zh")
    app.session.worker.choose_again()
    app.wait(lambda: captions.model.rules.line_length == 32)


def test_a_cut_that_the_user_must_wait_for_is_applied(app, captions, monkeypatch):
    monkeypatch.setattr("virgule.ui.wait._UNNOTICED_S", 0)
    app.open(timed("We sail at dawn. " * 100), "talk.jsonl")
    app.will_answer(filled())
    app.press("Ctrl+Shift+R")
    assert " ".join(line for *_, lines in entries(captions) for line in lines).count("dawn") == 100


def test_a_preset_of_ones_own_is_kept_and_a_bad_time_is_explained(app, captions):
    app.open(SRT, "film.srt")
    app.will_answer(filled(Name="Cinema", Characters=50.0))
    app.window.commands["caption_limits"].trigger()
    app.open(SRT, "other.srt")
    assert (captions.model.preset_name, captions.model.rules.line_length) == ("cinema", 50)

    def mistype(form):
        form.rows["&Start"].setText("soon")
        form.accept()
        assert form.isVisible()
        assert "is not a time" in form.note.text()
        form.reject()

    app.will_answer(mistype)
    app.press("Ctrl+R")
    assert not app.workspace.document.history.modified


def test_a_video_shows_its_picture_with_the_caption_and_gives_the_frame_rate(app, captions):
    path = app.open(SRT, "film.srt")
    open_file.open_paths(app.window.context, [make_video(app.folder / "clip.mp4")])
    picture = captions.video_sync.picture
    app.wait(picture.isVisible)
    app.press("Alt+Down")
    app.wait(lambda: second_of(picture.still) == 4 and picture.lines == ["The tide turns."])
    app.window.commands["caption_timecode"].trigger()
    assert captions.model.time_text(5000) == "00:00:05;00"
    app.workspace.transport.seek(6500)
    app.press("Ctrl+]")
    app.session.saving.warns_of_undecided = False
    app.press("Ctrl+S")
    assert read(path.read_text()).cues[1][:2] == (5005, 6473)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi"])
def test_any_moment_of_a_video_is_found_in_any_order(tmp_path, suffix):
    video = Video(make_video(tmp_path / f"clip{suffix}"))
    for moment, second in [(7500, 7), (1500, 1), (2100, 2), (0, 0), (60_000, 8), (3900, 3)]:
        wait_for(lambda: not video.busy)
        video.want(moment, 32)
        wait_for(lambda: not video.busy)
        assert (second_of(video.still), video.still[1:3], video.problem) == (second, (32, 18), None)
    video.close()


def test_a_changed_frame_rate_is_saved(app):
    path = app.open("1\n00:00:01,000 --> 00:00:02,000\nWe left at dawn.\n", "rate.srt")
    app.will_answer(entering("30"))
    app.window.commands["caption_rate"].trigger()
    assert app.workspace.document.history.modified
    app.press("Ctrl+S", "Ctrl+W")
    app.open(path.read_text(), path.name)
    assert app.session.transcript.facts[RATE_FACT] == "30"
