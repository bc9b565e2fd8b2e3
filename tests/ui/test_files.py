import json
import shutil

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

import virgule
from driver import entering, exporting
from sounds import write_scale
from support import SHARED, bare, needs_shared, replace_text, texts, timed
from virgule.project.document import Document
from virgule.ui.app import begin
from virgule.ui.dialogs import open_file

SRT = "1\n00:00:01,000 --> 00:00:02,000\nwe are <i>back</i>\n"
WHISPER = json.dumps({"segments": [{"start": 0, "end": 2, "text": " we are back"}]})


def test_with_nothing_open_it_offers_the_demo(app):
    assert not app.window.commands["save"].isEnabled()
    app.push("Try the Demo")
    app.settle()
    assert "synthetic" in app.workspace.notices.texts["demo"]
    assert app.workspace.document.transcript.speakers == ["Host", "Guest"]
    assert app.text == bare(app.text)
    assert app.session.worker.count() > 50
    app.wait(lambda: 110_000 < app.workspace.transport.player.recording.duration < 130_000)


def test_open_by_dialog_finds_the_audio(app):
    (path := app.folder / "talk.en.srt").write_text(SRT)
    write_scale(app.folder / "talk.wav")
    app.will_answer(path)
    app.press("Ctrl+O")
    assert app.window.windowTitle() == "talk.en.srt[*] — Virgule"
    assert app.workspace.transport.player.recording.duration == 10_000


def test_files_dropped_on_the_text_open(app):
    app.open("hello")
    (path := app.folder / "other.srt").write_text(SRT)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(each) for each in (write_scale(app.folder / "x.wav"), path)])
    how = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(app.window.windowHandle(), QDragEnterEvent(QPoint(300, 300), *how))
    QApplication.sendEvent(app.window.windowHandle(), QDropEvent(QPointF(300, 300), *how))
    app.wait(lambda: app.text == "we are back")
    assert app.workspace.transport.player


@pytest.mark.parametrize("content", [b'{"segments": [{"te', b"\x89PNG\r\n\x1a\n\0\0\0" * 40])
def test_a_bad_file_costs_nothing_that_is_open(app, content):
    app.open("we are back")
    app.press("Tab")
    (bad := app.folder / "<b>bad.json").write_bytes(content)
    app.will_answer("OK")
    open_file.open_paths(app.window.context, [bad])
    assert app.asked[0].startswith(str(bad))
    assert app.text == "We are back"


def test_what_was_not_understood_is_reported(app):
    app.open(SRT.replace("02,000", "0x,000"), "a.srt")
    assert app.workspace.notices.texts["opening"].startswith("Line 2: damaged time line")
    assert app.text == "we are back"


@pytest.mark.parametrize(
    ("answer", "saved"),
    [
        ("Save Without Accepting", "We are <i>back</i>"),
        ("Accept All and Save", "We are <i>back.</i>"),
    ],
)
def test_save_says_how_many_are_undecided(app, answer, saved):
    path = app.open(SRT, "a.srt")
    app.will_answer(answer)
    app.press("Tab", "Ctrl+S")
    assert app.asked[0].startswith("1 suggestion is still undecided")
    assert path.read_text() == SRT.replace("we are <i>back</i>", saved)
    assert not app.window.isWindowModified()


def test_a_recognisers_json_is_saved_as_a_project_that_resumes(app):
    path = app.open(WHISPER, "a.json")
    app.will_answer(app.folder / "a")
    app.press("Del", "F7", "Ctrl+S", "Ctrl+W")
    assert path.read_text() == WHISPER
    open_file.open_paths(app.window.context, [app.folder / "a.virgule"])
    app.settle()
    assert [chip.ghost for chip in app.editor.chips] == ["."]
    assert app.editor.caret_word() == 2


def test_closing_with_unsaved_work_asks_first(app):
    path = app.open("we are back")
    app.press("Tab", "Tab")
    app.settle()
    app.will_answer("Cancel")
    assert not app.window.close()
    app.will_answer("Save")
    assert app.window.close()
    assert path.read_text() == "We are back."


def test_a_file_changed_by_another_program_is_not_overwritten_unasked(app):
    path = app.open("We are back.")
    app.type("So. ")
    app.settle()
    app.session.saving.warns_of_undecided = False
    path.write_text("theirs")
    app.will_answer("Save As…", app.folder / "mine.txt")
    app.press("Ctrl+S")
    assert (path.read_text(), (app.folder / "mine.txt").read_text()) == (
        "theirs",
        "So. We are back.",
    )


def test_a_renamed_speaker_carries_over_into_an_export(app):
    app.open(timed("we are back", "S01"), "a.jsonl")
    app.will_answer(entering("Mara"))
    app.window.commands["rename"].trigger()
    app.will_answer(exporting(app.folder / "out.srt", accept_all=True))
    app.press("Ctrl+E")
    assert "Mara: We are back.\n" in (app.folder / "out.srt").read_text()


def test_the_next_start_offers_back_what_a_crash_left(app):
    (path := app.folder / "a.srt").write_text(SRT)
    document = Document.open(path)
    replace_text(document.transcript, "back", "home", document.history)
    document.autosave.close()
    app.will_answer("Recover")
    begin(app.window, [], demo=False, encoding=None)
    assert "unsaved work on a.srt" in app.asked[0]
    assert app.text == "we are home"
    assert app.window.isWindowModified()


def review_by_keys(app):
    """Accept, reject and replace some, take the rest by paragraph, and save."""
    app.press("Tab", "Tab", "F7", "Del", "F8", "Tab")
    app.settle()
    while app.session.worker.count():
        app.press("Ctrl+Return")
        app.settle()
    app.press("Ctrl+S")


@needs_shared
@pytest.mark.real_model
def test_a_meeting_goes_from_open_through_review_to_save(app, sound_server):
    source = SHARED / "corpus/audio/ami-ES2003a-0s"
    words = json.loads(source.with_suffix(".words.json").read_text())["words"]
    shutil.copy(source.with_suffix(".wav"), app.folder)
    lines = [{"text": bare(t), "start": s, "end": e, "speaker": who} for t, s, e, who in words]
    path = app.open("\n".join(map(json.dumps, lines)), f"{source.name}.jsonl")
    app.press("Esc")
    app.wait(lambda: app.editor.spoken is not None)
    review_by_keys(app)
    saved = [json.loads(line) for line in path.read_text().splitlines()]
    assert [(w["start"], w["end"], w["speaker"]) for w in saved] == [tuple(w[1:]) for w in words]
    assert "Adam" in " ".join(word["text"] for word in saved)
    assert any(word["text"].endswith("?") for word in saved)


@needs_shared
@pytest.mark.real_model
def test_youtube_captions_as_plain_text_go_from_open_through_review_to_save(app):
    raw = texts(virgule.load(SHARED / "samples/sbv/youtube-auto.sbv"))
    path = app.open(" ".join(raw))
    review_by_keys(app)
    saved = path.read_text()
    assert [word.strip(",.?!:;—…").lower() for word in saved.split()] == [
        w.strip(",.?!:;").lower() for w in raw
    ]
    assert saved.startswith("Good morning")
    assert saved.count(". ") > 100
    assert saved.count("\n\n") > 25


def test_a_guessed_encoding_is_said_and_can_be_corrected(app):
    (path := app.folder / "a.txt").write_bytes("a naïve café".encode("mac_roman"))
    open_file.open_paths(app.window.context, [path])
    assert "is a guess" in app.workspace.notices.texts["opening"]
    app.will_answer(entering("Older Mac"))
    app.window.commands["encoding"].trigger()
    assert app.text == "a naïve café"
    assert app.workspace.notices.texts == {}


def test_captions_that_are_cut_and_pasted_back_are_as_they_were(app):
    srt = SRT + "\n2\n00:00:03,000 --> 00:00:04,000\nat last\nand dry\n"
    app.open(srt, "a.srt")
    before = list(app.words)
    app.press("Ctrl+A", "Ctrl+X", "Ctrl+V")
    assert app.words == before
    QApplication.clipboard().clear()


def test_a_moved_turn_keeps_its_speaker_and_times(app):
    app.open(timed("Hello there.", "A") + timed("Good morning.", "B", start=5000), "a.jsonl")
    app.press("Home", "Shift+Down", "Ctrl+X", "End", "Return", "Ctrl+V")
    turns = app.workspace.document.transcript.paragraphs()
    assert [(turn.speaker, turn.start, turn.text) for turn in turns] == [
        ("B", 5000, "Good morning."),
        ("A", 0, "Hello there."),
    ]
    QApplication.clipboard().clear()


def test_a_paragraph_is_given_to_another_speaker(app):
    path = app.open("Ana: We are back.\n\nAna: So are we.\n")
    app.will_answer(entering("Bo"))
    app.press("Ctrl+End", "Ctrl+K")
    app.settle()
    app.press("Ctrl+S")
    assert path.read_text() == "Ana: We are back.\n\nBo: So are we.\n"


def test_captions_are_not_offered_for_a_transcript_without_times(app):
    def choose_srt(dialog):
        dialog.choice.setCurrentText("SubRip captions (.srt)")
        app.asked += [dialog.losses.text(), dialog.export.isEnabled()]
        dialog.reject()

    app.open("We are back.")
    app.will_answer(choose_srt)
    app.press("Ctrl+E")
    assert app.asked == ["This format needs times, and the transcript has none.", False]


def test_save_says_once_that_captions_hold_no_paragraphs(app):
    path = app.open(srt := "1\n00:00:01,000 --> 00:00:02,000\nWe are back. It is late.\n", "a.srt")
    app.caret_after("back.")
    app.press("Return")
    app.settle()
    app.will_answer("Save Anyway")
    app.press("Ctrl+S", "Ctrl+S")
    assert app.asked == ["A caption file cannot hold the paragraphs that you made. A project can."]
    assert path.read_text() == srt
