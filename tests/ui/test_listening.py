import json

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider, QApplication

import virgule
from sounds import PedalPort, add_headphones, listening, write_scale
from support import bare, interview, timed
from virgule.ui.features.playback.feature import Playback, PlaybackPreferences
from virgule.ui.features.playback.lanes import Drawing

WORDS = "zero one two three four five six seven eight nine".split()
COUNTING = "\n".join(
    json.dumps({"text": word, "start": second + 0.1, "end": second + 0.8})
    for second, word in enumerate(WORDS)
)


@pytest.fixture
def player(app):
    write_scale(app.folder / "count.wav")
    app.open(COUNTING, "count.jsonl")
    return app.workspace.transport.player


def test_a_clicked_word_is_heard_and_highlighted(sound_server, app, player):
    with listening() as heard:
        app.click(app.editor.word_box(6))
        app.wait(lambda: not player.playing and app.editor.spoken == 6)
        assert set(heard()) == {6}
    corner = app.editor.word_box(6).adjusted(4, 0, 0, 0).topLeft().toPoint()
    assert app.editor.viewport().grab().toImage().pixelColor(corner) == app.editor.theme["spoken"]


def test_the_keys_play_skip_pause_and_rewind_on_resuming(sound_server, app, player):
    with listening() as heard:
        app.press("F2", "Esc")
        app.wait(lambda: 4 in heard() and app.editor.spoken >= 4)
        app.press("Esc")
        assert heard()[0] == 3
    assert not player.playing
    app.wait(lambda: app.workspace.document.transcript.playhead == player.position)
    paused_at = player.position
    app.press("Esc", "Esc")
    assert player.position == pytest.approx(paused_at - 1500, abs=300)
    app.press("F4", "F1", "F1", "F1", "F1")
    assert (player.speed, player.position) == (1.15, 0)


def test_without_a_device_it_says_so_and_the_rest_works(app, player):
    app.press("Esc")
    app.wait(lambda: "no playback" in app.workspace.transport.message.text())
    app.press("Tab")
    assert app.text.startswith("Zero")


def test_without_a_recording_it_says_so(app):
    app.open(COUNTING, "count.jsonl")
    app.press("Esc")
    assert app.workspace.transport.message.text() == "No recording is open."
    assert "no recording" in app.window.status.currentMessage()


def test_a_damaged_recording_is_reported_and_the_transcript_opens(app):
    (app.folder / "count.mp3").write_text("not sound")
    app.open(COUNTING, "count.jsonl")
    assert "not a recording" in app.workspace.notices.texts["audio"]
    assert app.editor.chips


def playback(app):
    return app.window.target(Playback)


@pytest.fixture
def wave(app, player):
    return shown_waveform(app)


def shown_waveform(app):
    wave = playback(app).waveform
    app.wait(lambda: wave.view.duration and not wave.peaks.busy)
    wave.zoom(0.01)
    wave.repaint()
    return wave


def spot(wave, lane, moment):
    return QPoint(round(wave.view.x_of(moment)), int(getattr(wave.lanes, lane).center().y()))


def drag(wave, lane, start, end):
    QTest.mousePress(wave, Qt.MouseButton.LeftButton, pos=spot(wave, lane, start))
    for moment in ((start + end) / 2, end):
        QTest.mouseMove(wave, spot(wave, lane, moment))
    QTest.mouseRelease(wave, Qt.MouseButton.LeftButton, pos=spot(wave, lane, end))


def test_the_waveform_takes_room_only_with_a_recording(app, wave):
    assert wave.grab().toImage().pixelColor(spot(wave, "sound", 500)) == app.editor.theme["wave"]
    app.window.commands["waveform"].trigger()
    assert not wave.isVisible()
    app.window.commands["waveform"].trigger()
    app.open(COUNTING, "other.jsonl")
    assert not playback(app).waveform.isVisible()


def test_a_click_seeks_and_on_a_word_moves_the_caret(app, player, wave):
    QTest.mouseClick(wave, Qt.MouseButton.LeftButton, pos=spot(wave, "words", 6400))
    assert player.position == pytest.approx(6400, abs=wave.view.scale)
    assert app.editor.caret_word() == 6


def test_a_dragged_boundary_is_one_step_to_undo(app, wave):
    before = list(app.words)
    drag(wave, "words", 3100, 2500)
    assert app.words[2].end == app.words[3].start == pytest.approx(2500, abs=2 * wave.view.scale)
    app.press("Ctrl+Z")
    assert app.words == before
    assert not app.editor.history.can_undo


def test_a_word_spoken_over_another_has_a_row_of_its_own(app):
    write_scale(app.folder / "both.wav")
    app.open(timed("we went home", "A", 1000) + timed("yes", "B", 1350), "both.jsonl")
    before = list(app.words)
    drag(shown_waveform(app), "crosstalk", 1650, 3000)
    assert app.words[:3] == before[:3]
    assert app.words[3].end == pytest.approx(3000, abs=30)


def test_a_dragged_caption_edge_pushes_its_neighbour_and_is_saved(app):
    write_scale(app.folder / "count.wav")
    cues = "1\n00:00:01,000 --> 00:00:02,000\nOne.\n\n2\n00:00:03,000 --> 00:00:04,000\nTwo.\n"
    path = app.open(cues, "count.srt")
    drag(shown_waveform(app), "cues", 2000, 6000)
    app.session.saving.warns_of_undecided = False
    app.press("Ctrl+S")
    first, second = virgule.load(path).cues
    assert 3500 < first.end < second.start < second.end == 4000
    app.press("Ctrl+Z", "Ctrl+S")
    assert path.read_text() == cues


def test_keys_retime_the_word_at_the_caret(app, player):
    app.caret_after("thr")
    app.press("Alt+Left", "Alt+Left", "Alt+Right", "Alt+Shift+Right")
    assert app.words[3][3:5] == (3080, 3820)
    app.press("F2", "Shift+F11")
    assert app.words[3].start == 3000
    assert "starts at 00:00:03.000" in app.window.status.currentMessage()


def test_zooming_keeps_the_playhead_in_place_and_a_seek_is_followed(app, wave):
    app.workspace.transport.seek(2000)
    app.wait(lambda: app.editor.transcript.playhead == 2000)
    place, scale = wave.view.x_of(2000), wave.view.scale
    app.press("Ctrl+Shift+Up", "Ctrl+Shift+Up")
    assert (wave.view.x_of(2000), wave.view.scale) == pytest.approx((place, scale / 4))
    app.workspace.transport.seek(9000)
    app.wait(lambda: wave.view.holds(9000))
    app.press("Ctrl+0")
    assert (wave.view.start, wave.view.end) == pytest.approx((0, 10_000))


def test_the_playhead_moves_without_drawing_the_picture_again(app, wave, monkeypatch):
    app.wait(lambda: not wave._soon.isActive() and wave._picture)
    monkeypatch.setattr(Drawing, "sound", lambda *_: pytest.fail("drawn again"))
    app.workspace.transport.seek(5000)
    colour = app.editor.theme["problem"]
    place = QPoint(int(wave.view.x_of(5000)), 10)
    app.wait(lambda: wave.grab().toImage().pixelColor(place) == colour)


def test_a_selection_loops_through_a_pause_until_ended(sound_server, app, player, wave):
    drag(wave, "sound", 4200, 4700)
    with listening() as heard:
        app.press("F5", "Esc", "Esc")
        app.wait(lambda: len(heard()) > 11)
        assert set(heard()) == {4}
    app.press("F5")
    assert not player.playing
    app.editor.find("two three")
    app.press("F5")
    assert app.workspace.transport.loop == (2000, 3900)


def test_typing_pauses_and_playing_resumes_after_it(sound_server, app, player):
    app.press("Esc")
    app.type("a")
    assert player.playing
    app.window.commands["pauses_for_typing"].trigger()
    app.type("b")
    assert not player.playing
    app.wait(lambda: player.playing_on)


def test_a_key_plays_for_as_long_as_it_is_held(sound_server, app, player):
    QTest.keyPress(app.editor, Qt.Key.Key_F11)
    QTest.keyRelease(app.editor, Qt.Key.Key_F11)  # As X11 repeats it.
    assert player.playing
    QTest.keyPress(app.editor, Qt.Key.Key_F11)
    app.type("so ")
    assert player.playing
    assert app.text.startswith("so zero")
    QTest.keyRelease(app.editor, Qt.Key.Key_F11)
    app.wait(lambda: not player.playing)
    assert not player.finished
    QTest.keyPress(app.editor, Qt.Key.Key_F12)
    app.wait(lambda: player.position >= 6000)
    QApplication.sendEvent(app.window, QEvent(QEvent.Type.WindowDeactivate))
    assert not app.window.target(Playback).pedals.down


def test_a_usb_pedal_plays_while_down_and_rewinds(sound_server, app, monkeypatch):
    port = PedalPort(monkeypatch)
    write_scale(app.folder / "count.wav")
    app.open(COUNTING, "count.jsonl")
    player = app.workspace.transport.player
    app.workspace.transport.seek(5000)
    port.reports.put([2, 0])
    app.wait(lambda: player.position > 5000)
    port.reports.put([0, 0])
    app.wait(lambda: not player.playing)
    port.reports.put([1, 0])
    app.wait(lambda: player.position == 0)
    app.wait(lambda: "Infinity pedal" in app.window.status.summary.text())


def test_the_output_is_chosen_and_remembered(sound_server, app, player):
    add_headphones()
    app.will_answer(lambda dialog: (dialog.setTextValue("Headphones"), dialog.accept()))
    app.window.commands["output"].trigger()
    with listening("phones") as heard:
        app.press("Esc")
        app.wait(heard)
    assert PlaybackPreferences.load().device == "Headphones"


def test_following_yields_to_scrolling_until_asked_back(app):
    write_scale(app.folder / "long.wav", seconds=60, rate=1000)
    lines = (timed("on we go", f"S{n % 2}", 1050 * n) for n in range(55))
    app.open("".join(lines), "long.jsonl")
    transport, bar = app.workspace.transport, app.editor.verticalScrollBar()

    def reach(moment):
        transport.player.seek(moment)  # As playing does.
        app.wait(lambda: app.editor.transcript.playhead == moment)

    transport.seek(50_000)
    app.wait(bar.value)
    bar.triggerAction(QAbstractSlider.SliderAction.SliderToMinimum)
    reach(51_000)
    assert (bar.value(), transport.auto_scroll.left_behind) == (0, True)
    app.window.commands["voice"].trigger()
    app.wait(bar.value)


@pytest.fixture
def doubts(sound_server, app):
    write_scale(app.folder / "talk.wav", seconds=200, rate=1000)
    app.open(timed(bare(" ".join(interview()))), "talk.jsonl")
    found = app.session.review.doubts()
    assert len(set(found)) > 2
    return found


def test_the_review_mode_plays_each_doubt_and_passes_over_the_rest(app, doubts):
    player, visited = app.workspace.transport.player, []
    app.press("Ctrl+F8")
    while playback(app).doubts.is_on():
        position, suggestion = app.editor.current
        assert suggestion.certainty == "doubtful"
        assert player.playing and not player.playing_on
        assert abs(player.position - app.words[position].start) <= 2000
        visited.append(position)
        app.press("Tab")
        app.wait(lambda: not playback(app).doubts._next.isActive())
    assert visited[0] == doubts[0]
    assert not len(app.session.review.doubts())
    assert app.session.worker.count()


def test_all_doubts_play_in_turn_until_paused(app, doubts):
    app.workspace.transport.player.set_speed(2.5)
    app.window.commands["play_doubts"].trigger()
    app.wait(lambda: app.editor.current.position == sorted(set(doubts))[1])
    app.press("Esc")
    app.wait(lambda: not playback(app).doubts.is_on(hands_free=True))
