import random
from fractions import Fraction

import av
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from driver import OpenFeature, exporting
from support import read, shown, subrip, texts, timed, write
from ui.test_captions import entries, filled
from ui.test_listening import drag, shown_waveform
from virgule.captions.cue_rows import CueRows
from virgule.captions.shots import shot_changes
from virgule.ui.dialogs import open_file
from virgule.ui.features.captions.feature import Captions

SRT = subrip("We sail\nat dawn.", "The tide turns.", "Good.").replace("06,900", "05,500")
VIEW = "Ctrl+Shift+V"


@pytest.fixture
def captions(app):
    app.window.resize(1180, 760)  # A narrow window hides its side.
    return OpenFeature(app.window, Captions)


def lines(feature):
    return ["|".join(each[2]) for each in entries(feature)]


def saved(app, path):
    app.session.saving.warns_of_undecided = False
    app.press("Ctrl+S")
    return path.read_text()


def make_film(path, cuts=(50, 110), flash=80):
    """Noise that pans, at 25 frames a second, with other noise after each cut."""
    with av.open(str(path), "w") as container:
        picture = container.add_stream("mpeg4", rate=Fraction(25), width=64, height=36)
        sound = container.add_stream("aac", rate=8000, layout="mono")
        for number in range(250):
            dice = np.random.default_rng(sum(number >= cut for cut in cuts))
            scene = dice.integers(0, 255, (3, 8, 3), np.uint8).repeat(12, 0).repeat(40, 1)
            pixels = np.ascontiguousarray(scene[:, number : number + 64]) | 255 * (number == flash)
            container.mux(picture.encode(av.VideoFrame.from_ndarray(pixels.astype("B"), "rgb24")))
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 80_000), "f"), "fltp", "mono")
        silence.rate = 8000
        container.mux([*sound.encode(silence), *sound.encode(None), *picture.encode(None)])
    return path


def test_captions_are_edited_in_place(app, captions):
    path = app.open(SRT, "film.srt")
    app.press(VIEW)
    assert (app.text, app.editor.document().blockCount()) == (
        "We sail\nat dawn.\nThe tide turns.\nGood.",
        3,
    )
    app.caret_after("turns.")
    app.type(" At last.")
    app.press("Return")
    app.type("We go.")
    app.caret_after("We sail")
    app.press("Del")
    assert lines(captions) == ["We sail at dawn.", "The tide turns. At last.|We go.", "Good."]
    assert saved(app, path) == SRT.replace("sail\n", "sail ").replace(
        "turns.", "turns. At last.\nWe go."
    )
    app.press("Ctrl+End", "Home", "Backspace")
    assert len(lines(captions)) == 2
    app.press(VIEW)
    assert app.text == "We sail at dawn. The tide turns. At last. We go. Good."


def test_suggestions_are_shown_and_decided_as_in_the_text(app, captions):
    app.open(subrip("where did", "you go"), "film.srt")
    in_text = [chip.placed for chip in app.editor.chips]
    app.press(VIEW)
    assert [chip.placed for chip in app.editor.chips] == in_text != []
    app.press("Tab", "Tab", "Tab")
    assert lines(captions) == ["Where did", "you go?"]


def test_a_caption_is_inserted_styled_placed_and_deleted_by_key(app, captions):
    path = app.open(SRT, "film.srt")
    app.caret_after("The tide")
    app.press("Ctrl+Shift+B")
    app.type("[a gull cries]")
    app.press("Ctrl+/", "Alt+8")
    app.wait(lambda: captions.video_sync.picture.lines == ["[a gull cries]"])
    image = captions.video_sync.picture.grab().toImage()
    bright = [
        y
        for y in range(30, image.height())
        for x in range(0, image.width(), 2)
        if image.pixelColor(x, y).red() > 200
    ]
    assert 0 < max(bright) < image.height() / 2
    assert "3\n00:00:05,584 --> 00:00:06,916\n{\\an8}<i>[a gull cries]</i>\n" in saved(app, path)
    app.press("Ctrl+Shift+Del")
    assert saved(app, path) == SRT


@pytest.mark.parametrize("text", ["The tide turns.", "Good."])
def test_an_emptied_caption_can_be_typed_anew(app, captions, text):
    app.open(SRT, "film.srt")
    before = entries(captions)
    app.press(VIEW)
    app.caret_after(text)
    app.type(" ")  # Until then, Backspace would reject a suggestion.
    app.press(*["Backspace"] * (len(text) + 1))
    app.type(text)
    assert entries(captions) == before


def test_the_view_cuts_a_transcript_first_and_closes_if_that_is_undone(app, captions):
    app.open(timed("We sail at dawn.", "Ana") + timed("Why so early?", "Bo", 3000), "talk.jsonl")
    app.will_answer(filled())
    app.press(VIEW)
    assert captions.view.is_on
    app.press("Ctrl+Z")
    assert not captions.view.is_on


@pytest.mark.parametrize(
    "content",
    [
        subrip("Ana: we sail\nBo: at dawn", "so be it", "Ana: the tide\nturns"),
        subrip("我们明天\n一早出发，", "好吧。"),
    ],
    ids=len,
)
def test_random_keys_keep_the_view_the_transcript_and_the_file_the_same(app, captions, content):
    keys = (
        "Tab Del Backspace Backspace Return Space A B , Up Down Left End Home Shift+Down "
        "Shift+Right Ctrl+Del Ctrl+Z Ctrl+Y Ctrl+X Ctrl+V Ctrl+T Ctrl+M Ctrl+Shift+B Ctrl+/ "
        "Ctrl+End Ctrl+Shift+Del"
    ).split()
    app.open(content, "film.srt")
    app.press(VIEW)
    QApplication.clipboard().clear()
    dice, transcript = random.Random(4), app.session.transcript
    for _ in range(120):
        app.press(dice.choice(keys))
        rows = app.editor.mirror.shown
        assert app.text == shown(rows).replace("\u2028", "\n")
        assert [word.text for word in rows.words] == [word.text for word in transcript.words]
        assert rows.paragraph_starts == CueRows(transcript).shown.paragraph_starts
        app.editor.viewport().repaint()
    assert "".join(texts(read(write(transcript, "srt"), ".srt"))) == "".join(texts(transcript))
    QApplication.clipboard().clear()


def test_a_cut_is_a_shot_change_and_a_pan_or_a_flash_is_none(tmp_path):
    assert list(shot_changes(make_film(tmp_path / "film.mp4"))) == [2000, 4400]


def test_with_video_times_go_to_frames_and_shot_changes(app, captions):
    app.open(SRT.replace("03,900", "03,990"), "film.srt")
    open_file.open_paths(app.window.context, [make_film(app.folder / "film.mp4")])
    app.wait(lambda: "frames" in app.workspace.notices.texts)
    app.push("Put Them on Frames")
    assert {time % 40 for entry in entries(captions) for time in entry[:2]} == {0}
    app.press(VIEW)
    app.wait(lambda: len(captions.model.shots) == 2 and not captions.video_sync.search.active)
    app.press("Alt+PgDown", "Alt+.", "Alt+.", "Alt+,", "Ctrl+[")
    assert entries(captions)[0][0] == 2040
    app.press("Ctrl+A")
    app.window.commands["caption_shots"].trigger()
    assert [entry[:2] for entry in entries(captions)[:2]] == [(2000, 4320), (4400, 5520)]


def test_blocks_on_the_waveform_are_dragged_whole_and_have_a_menu(app, captions):
    app.open(SRT.replace("Good.", "x" * 50), "film.srt")
    open_file.open_paths(app.window.context, [make_film(app.folder / "film.mp4")])
    app.wait(lambda: captions.model.video_rate)
    waveform = shown_waveform(app)
    drag(waveform, "cues", 4700, 9000)
    assert entries(captions)[1][:2] == (5440, 6920)
    waveform.grab()
    assert [(b.row, b.text[:4], b.faulty) for b in waveform.cues][1:] == [
        (1, "The ", False),
        (2, "xxxx", True),
    ]
    point = QPoint(round(waveform.view.x_of(8000)), round(waveform.lanes.cues.center().y()))
    event = QContextMenuEvent(
        QContextMenuEvent.Reason.Mouse, point, point, Qt.KeyboardModifier.NoModifier
    )
    QApplication.sendEvent(waveform, event)
    menu = waveform.findChild(QMenu)
    next(action for action in menu.actions() if "Delete" in action.text()).trigger()
    menu.close()
    assert len(entries(captions)) == 2


def test_two_point_sync_and_a_change_of_frame_rate(app, captions):
    app.open(SRT, "film.srt")

    def two_points(form):
        form.rows["Should &start at"].setText("2s")
        form.rows["Should s&tart at"].setText("14s")
        form.accept()

    app.will_answer(two_points, filled(Captions="24", The="25"))
    app.window.commands["caption_sync"].trigger()
    assert [entry[0] for entry in entries(captions)] == [2000, 8000, 14_000]
    app.window.commands["caption_convert"].trigger()
    assert ([entry[0] for entry in entries(captions)], captions.model.rate.name) == (
        [1920, 7680, 13_440],
        "25",
    )


def test_an_export_says_how_many_captions_fail_and_the_report_names_them(app, captions):
    app.open(SRT.replace("Good.", "X" + "x" * 50 + "."), "film.srt")
    app.will_answer(exporting(app.folder / "out.srt"))
    app.press("Ctrl+E")
    assert app.workspace.notices.texts["caption report"].startswith("1 of 3 captions fails netflix")

    def save(dialog):
        dialog.save()
        dialog.reject()

    app.will_answer(save, app.folder / "report.txt")
    app.push("Show the Report")
    assert "! Line too long: 52 characters (limit 42)" in (app.folder / "report.txt").read_text()


def test_the_picture_gives_way_to_the_list_when_the_window_is_made_narrower(app):
    app.window.resize(1900, 800)
    app.open(subrip("We sail at dawn, and nobody is to know."), "film.srt")
    app.press(VIEW)
    wide = app.workspace.side.width()
    app.window.resize(1180, 800)
    app.wait(lambda: app.workspace.side.width() < 0.7 * wide)
    assert app.workspace.editor.document().firstBlock().layout().lineCount() == 1


def test_the_caret_keeps_its_word_through_a_recut_and_its_undoing(app, captions):
    app.open(
        subrip(*["The tide turns at dawn and we sail with it to the far islands."] * 6), "a.srt"
    )
    app.press(VIEW)
    app.editor.move_caret(app.editor.mirror.position_of(30) + 1)
    before = app.text
    app.will_answer(lambda dialog: dialog.accept())
    for key in ("Ctrl+Shift+R", "Ctrl+Z", "Ctrl+Y"):
        app.press(key)
        assert (app.text == before) == (key == "Ctrl+Z")
        assert app.editor.textCursor().position() == app.editor.mirror.position_of(30) + 1


def test_a_recut_ends_the_offer_of_frames_and_a_low_window_hides_the_picture(app, captions):
    app.open(SRT.replace("03,900", "03,990"), "film.srt")
    open_file.open_paths(app.window.context, [make_film(app.folder / "film.mp4")])
    app.wait(lambda: "frames" in app.workspace.notices.texts)
    app.will_answer(lambda dialog: dialog.accept())
    app.press("Ctrl+Shift+R")
    assert {time % 40 for entry in entries(captions) for time in entry[:2]} == {0}
    assert "frames" not in app.workspace.notices.texts
    app.wait(captions.video_sync.picture.isVisible)
    app.workspace.notices.post("test", "This takes room.")
    app.window.resize(1180, 420)
    app.wait(captions.video_sync.picture.isHidden)
