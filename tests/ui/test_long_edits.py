"""A long edit is made in pieces, and all that follows the text must end as after one splice."""

import gc
import random
import shutil
import weakref
from contextlib import closing

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer
from PySide6.QtGui import QDropEvent, QInputMethodEvent
from PySide6.QtWidgets import QApplication

import virgule
from support import bare, interview, shown, timed
from virgule.audio.timeline import Timeline
from virgule.captions.cue_rows import CueRows
from virgule.captions.recut import recut
from virgule.captions.track import Track
from virgule.interviews.passages import marking
from virgule.project.journal import Journal
from virgule.suggest.review import Review
from virgule.transcript import pieces
from virgule.transcript.find_replace import replace_all, search_pattern
from virgule.transcript.history import History
from virgule.transcript.speakers import rename_speaker
from virgule.transcript.text_edits import retype
from virgule.ui.features.captions.feature import Captions
from virgule.ui.text import editable_page
from virgule.ui.wait import is_waiting

TALK = "".join(
    timed(bare(line), "AB"[number % 2], start=30_000 * number)
    for number, line in enumerate(interview()[:6])
)


@pytest.fixture(autouse=True)
def short_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_WORDS", 9)


def autosaved(app):
    """Return what a crash at this moment would leave."""
    autosave = app.session.document.autosave
    autosave.flush()
    with closing(Journal(shutil.copy(autosave.file, app.folder / "crash.sqlite"))) as journal:
        return journal.latest()


def random_edit(transcript, captions, dice):
    words, count = transcript.words, len(transcript.paragraph_starts)
    span = range(*sorted(dice.sample(range(len(words)), 2)))
    pattern = search_pattern(dice.choice(["the", "and", "e"]), False, False)
    row, rules = dice.randrange(count), captions.model.rules
    edits = [
        lambda: replace_all(transcript, pattern, dice.choice(["", "x", "the one"])),
        lambda: rename_speaker(transcript, transcript.speakers[0], dice.choice("ABC")),
        lambda: marking(transcript, span, off_record=dice.random() < 0.7),
        lambda: marking(transcript, span, highlighted=True, checked=True),
        lambda: retype(transcript, row, 1, "we said " * dice.randrange(30) + "so\n", 0),
        lambda: recut(transcript, rules, dice.random() < 0.5),
        lambda: (
            len(captions.model.track)
            and captions.model.cues.shift(range(len(captions.model.track)), 700, True)
        ),
    ]
    return dice.choice(edits)()


@pytest.mark.parametrize("seed", range(3))
def test_random_long_edits_end_as_they_would_in_one_splice(app, seed):
    app.open(TALK, "talk.jsonl")
    dice, history, transcript = random.Random(seed), app.session.history, app.session.transcript
    captions, timeline = app.window.target(Captions), Timeline(transcript)
    plain, changes = History(transcript.copy()), []
    transcript.listeners.append(changes.append)
    for step in range(25):
        if step and dice.random() < 0.4:
            name = dice.choice(["undo", "undo", "redo"])
            getattr(history, name)()
            getattr(plain, name)()
        elif edit := random_edit(transcript, captions, dice):
            plain.transcript.reserve_ids_of(transcript)
            plain.apply(edit)
            history.apply(edit)
            for each in (plain, history):
                each.end_typing()
        if transcript.is_captioned and dice.random() < 0.5:
            captions.toggle_view()
        for stored in (plain.transcript, autosaved(app)) if changes else ():
            assert (stored.words, stored.cues) == (transcript.words, transcript.cues)
            assert stored.is_captioned == transcript.is_captioned
        in_view = app.editor.mirror.rows is not None
        view = CueRows(transcript).shown if in_view else transcript
        assert app.text == shown(view).replace("\u2028", "\n")
        track, fresh = captions.model.track, Track(transcript.copy())
        assert [*map(track.entry, range(len(track)))] == [*map(fresh.entry, range(len(fresh)))]
        assert timeline.between(9000, 99_000) == Timeline(transcript.copy()).between(9000, 99_000)
        assert len(app.session.review.scores) == len(transcript.words)
    assert sum(change.unfinished for change in changes) > 50


def test_the_window_paints_through_accept_all_and_a_crash_leaves_none_of_it(app):
    app.open(TALK, "talk.jsonl")
    app.type("x")
    before, seen = list(app.words), []

    def look():
        seen.append((is_waiting(), autosaved(app).words))

    app.session.transcript.listeners.append(lambda c: c.unfinished and QTimer.singleShot(0, look))
    app.workspace.bulk.above(0)
    QApplication.processEvents()
    assert len(seen) > 3
    assert all(each == (True, before) for each in seen)
    assert autosaved(app).words == app.words != before
    app.press("Ctrl+Z")
    assert app.words == before


@pytest.mark.parametrize("in_caption_view", [False, True])
@pytest.mark.parametrize(
    "keys", [["Del"], ["x"], ["Return"], ["Ctrl+X", "Ctrl+End", "Ctrl+V"], ["Ctrl+C", "Ctrl+V"]]
)
def test_a_long_selection_is_typed_over_as_a_short_one_is(app, monkeypatch, keys, in_caption_view):
    app.open(TALK.replace('"the"', '"the😀"'), "talk.jsonl")
    history, captions = app.session.history, app.window.target(Captions)
    history.apply(marking(history.transcript, range(20, 30), off_record=True))
    if in_caption_view:
        history.apply(recut(history.transcript, captions.model.rules))
        captions.toggle_view()
    before, results = list(app.words), []
    for length in (10_000, 50):
        monkeypatch.setattr(editable_page, "LONG_TEXT", length)
        app.editor.select(app.editor.mirror.position_of(9) + 1, app.editor.end_of(70))
        app.press(*keys)
        caret = in_caption_view or app.editor.textCursor().position()
        results.append((app.text, caret, [word._replace(id=0) for word in app.words]))
        for _ in range(keys.count("Ctrl+X") + (app.words != before)):
            history.undo()
        assert app.words == before
    assert results[0] == results[1]
    QApplication.clipboard().clear()


def interruptions(app):
    """What reaches the window while keys and clicks are held."""
    data, here = QMimeData(), QPointF(60, 40)
    data.setText("dropped ")
    moves = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
    dictated = QInputMethodEvent()
    dictated.setCommitString("dictated ")
    return [
        lambda: app.editor.dropEvent(QDropEvent(here, *moves)),
        lambda: QApplication.sendEvent(app.editor, dictated),
        *(app.window.commands[name].trigger for name in ("undo", "redo", "save", "accept")),
        app.workspace._timer.timeout.emit,
    ]


@pytest.mark.parametrize("seed", range(4))
def test_whatever_arrives_in_the_midst_of_a_long_edit_waits_for_its_end(app, seed):
    app.open(TALK, "talk.jsonl")
    app.session.saving.save(path := app.folder / "talk.virgule")
    dice, history, transcript = random.Random(seed), app.session.history, app.session.transcript
    captions, arrivals = app.window.target(Captions), interruptions(app)
    wholes, arrived = [list(app.words)], []
    history.listeners.append(lambda *_: wholes.append(list(app.words)))

    def interrupt():
        before = list(app.words)
        arrived.append(is_waiting())
        dice.choice(arrivals)()
        assert app.words == before

    def follow(change):
        if change.unfinished and len(arrived) < 3 * (step + 1) and dice.random() < 0.3:
            QTimer.singleShot(0, interrupt)

    transcript.listeners.append(follow)
    for step in range(12):  # noqa: B007
        app.session.worker.advance()  # So that a tagger's result is on its way.
        if edit := random_edit(transcript, captions, dice):
            history.apply(edit)
        app.qtbot.wait(60)
        assert app.text == shown(transcript)
        assert worded(virgule.load(path).words) in map(worded, wholes)
    assert len(arrived) > 5 and all(arrived)
    assert autosaved(app).words == app.words
    app.settle()
    transcript.listeners.remove(follow)
    afresh = Review(transcript.copy(), app.session.review.choice)
    while job := afresh.next_job():
        afresh.finish(job, job.run())
    assert (afresh.scores.argmax(1) == app.session.review.scores.argmax(1)).mean() > 0.95
    while history.undo():
        pass
    assert worded(app.words) == worded(wholes[0])


def worded(words):
    return [word._replace(flowed=False) for word in words]


def test_dictated_text_and_an_opened_file_follow_a_long_edit(app):
    app.open(TALK, "talk.jsonl")
    (other := app.folder / "other.txt").write_text("another talk")
    transcript, dictate = app.session.transcript, interruptions(app)[1]
    QTimer.singleShot(0, dictate)
    app.session.history.apply(rename_speaker(transcript, "A", "Ada"))
    app.wait(lambda: app.text.startswith("dictated "))
    app.will_answer("Don't Save")
    QTimer.singleShot(0, lambda: app.window.open_when_free([other]))
    app.session.history.apply(rename_speaker(transcript, "B", "Bo"))
    assert (app.asked, transcript.speakers) == ([], ["Ada", "Bo"])
    app.wait(lambda: app.workspace and app.text == "another talk")


@pytest.mark.parametrize("action", ["apply", "undo"])
def test_a_listener_that_fails_in_a_long_edit_leaves_it_whole_and_undoable(app, action):
    app.open(TALK, "talk.jsonl")
    history, transcript, original = app.session.history, app.session.transcript, list(app.words)
    app.type("so ")
    edit, failures = replace_all(transcript, search_pattern("e", False, False), "q q"), [KeyError]
    if action == "undo":
        history.apply(edit)

    def fail(_):
        if failures:
            raise failures.pop()

    transcript.listeners.insert(0, fail)
    with pytest.raises(KeyError):
        history.apply(edit) if action == "apply" else history.undo()
    assert ("e" in app.text, "q q" in app.text) == (action == "undo", action == "apply")
    assert app.text == shown(transcript)
    assert autosaved(app).words == app.words
    while history.undo():
        pass
    assert worded(app.words) == worded(original)


def test_garbage_is_collected_in_full_only_while_nobody_works(app):
    app.open(TALK, "talk.jsonl")
    app.session.settle()
    app.window.garbage.timer.stop()
    garbage = Cycle()
    garbage.itself, watched = garbage, weakref.ref(garbage)
    gc.collect()
    del garbage
    kept = [[] for _ in range(400_000)]
    for _ in range(2):
        app.press("Right")
        app.window.garbage.timer.timeout.emit()
    for _ in range(11):
        app.window.garbage.timer.timeout.emit()
    assert watched() and kept
    app.window.garbage.timer.timeout.emit()
    assert not watched()


class Cycle:
    pass
