"""A long document's first page, which is shown while the rest is read."""

import json
import threading
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import virgule
from scripted_tagger import SENTENCES
from support import bare
from virgule.errors import VirguleError
from virgule.formats.builder import Builder
from virgule.formats.first_words import first_words
from virgule.project.document import Document
from virgule.project.first_page import first_page
from virgule.transcript.edit import Edit, Origin
from virgule.ui.dialogs import open_file
from virgule.ui.workspace.preview import Preview

WORDS = bare(" ".join(SENTENCES)).split() * 350


@pytest.fixture(scope="module")
def talk():
    builder = Builder()
    for at, text in enumerate(WORDS):
        builder.add_word(text, 400 * at, 400 * at + 300, ("Ann", "Bob")[at // 90 % 2])
    return builder.build()


def written(talk, path):
    if path.suffix == ".json":
        words = [{"word": w.text, "start": w.start / 1000, "end": w.end / 1000} for w in talk.words]
        segments = [{"words": words[at : at + 30]} for at in range(0, len(words), 30)]
        path.write_text(json.dumps({"text": '"]} ' + " ".join(WORDS), "segments": segments}))
    else:
        virgule.save(talk, path)
    return path


def changed(document, at, **fields):
    old = document.transcript.words[at]
    document.history.apply(Edit(at, [old], [old._replace(**fields)], Origin.COMMAND))


@pytest.fixture
def seen(app, monkeypatch):
    """What the preview shows at a moment when the whole file has not been read."""
    seen, looked, read = SimpleNamespace(text=None), threading.Event(), Document.open

    def look():
        preview = app.window.findChild(Preview)
        if preview and preview.isVisible():
            if not preview.page.is_tagged():
                return
            seen.text, seen.chips = preview.page.toPlainText(), preview.page.chips
            seen.top = preview.page.transcript.words[preview.page.first_visible_word()].id
        looked.set()

    def held_open(*arguments):
        looked.clear()
        assert looked.wait(60)
        return read(*arguments)

    timer = QTimer(interval=5, timeout=look)
    timer.start()
    seen.open = lambda path: (
        monkeypatch.setattr(Document, "open", held_open),
        open_file.open_paths(app.window.context, [path]),
    )
    yield seen
    timer.stop()


def is_covered(app):
    return any(each.isVisible() for each in app.window.findChildren(Preview))


@pytest.mark.parametrize("suffix", ["txt", "srt", "vtt", "jsonl", "json", "virgule"])
def test_the_first_page_has_its_suggestions_before_the_rest_is_read(app, seen, talk, suffix):
    seen.open(written(talk, app.folder / f"talk.{suffix}"))
    assert len(seen.text) < len(app.text) / 8
    app.wait(lambda: not is_covered(app))
    assert [word.text for word in app.words] == WORDS
    app.wait(app.editor.is_tagged)
    assert seen.chips[:20] == app.editor.chips[:20] != []


def test_a_project_shows_the_page_at_its_caret(app, seen, talk):
    (copy := talk.copy()).caret = 9000
    seen.open(written(copy, app.folder / "talk.virgule"))
    app.wait(lambda: app.editor.caret_word() == 9000)
    assert seen.top == app.editor.first_visible_word() > 8000


@pytest.mark.parametrize(("suffix", "caret"), [("txt", 0), ("srt", 0), ("virgule", 9000)])
@pytest.mark.parametrize("double", [False, True])
def test_a_held_click_goes_to_the_word_that_the_preview_showed(app, talk, suffix, caret, double):
    (copy := talk.copy()).caret = caret
    open_file.open_paths(app.window.context, [written(copy, app.folder / f"talk.{suffix}")])
    app.workspace.notices.post("test", "This moves the editor's lines.")
    page = app.window.findChild(Preview).page
    point = page.word_box(page.transcript.caret + 40).toRect().topLeft() + QPoint(1, 5)
    click = QTest.mouseDClick if double else QTest.mouseClick
    click(page.viewport(), Qt.MouseButton.LeftButton, pos=point)
    app.type("xy")
    expected = list(WORDS)
    expected[caret + 40] = "xy" if double else "xy" + WORDS[caret + 40]
    assert [word.text for word in app.words] == expected


@pytest.mark.parametrize("timer_first", [True, False])
def test_the_document_may_close_just_as_the_preview_goes(app, talk, timer_first):
    open_file.open_paths(app.window.context, [written(talk, app.folder / "talk.txt")])
    preview, workspace = app.window.findChild(Preview), app.workspace
    app.window.context.drop_workspace()
    workspace.document.close()
    steps = [
        preview.remove,
        lambda: QApplication.sendPostedEvents(workspace, QEvent.Type.DeferredDelete),
    ]
    for step in steps if timer_first else reversed(steps):
        step()
    assert not is_covered(app)


def test_damage_past_the_first_page_leaves_the_open_document(app, seen, talk):
    app.open("where did you go")
    path = written(talk, app.folder / "long.jsonl")
    path.write_text(path.read_text() + '{"text": 5}\n')
    covered = []
    app.will_answer(lambda dialog: (covered.append(is_covered(app)), dialog.reject()))
    seen.open(path)
    assert seen.text and covered == [False] and "line" in app.asked[0]
    assert app.text == "where did you go" and not is_covered(app)


def test_unsaved_work_is_asked_about_over_its_own_text(app, seen, talk):
    app.open("where did you go")
    app.type("so ")
    app.will_answer("Cancel")
    seen.open(written(talk, app.folder / "long.txt"))
    assert seen.text is None and app.text == "so where did you go"


def test_a_page_with_words_off_the_record_is_not_shown_early(talk, tmp_path):
    document = Document.open(written(talk, path := tmp_path / "talk.virgule"))
    changed(document, 3, off_record=True)
    document.save()
    document.close()
    assert first_page(path) is None


def test_a_saved_text_has_its_decisions_and_one_to_recover_has_no_preview(talk, tmp_path):
    document = Document.open(written(talk, path := tmp_path / "talk.txt"))
    changed(document, 3, text="the", mark_settled=True)
    document.save()
    assert first_page(path) is None  # It is open.
    document.close()
    assert first_page(path).words[3].mark_settled
    changed(document := Document.open(path), 3, text="unsaved")
    document.autosave.close()
    assert first_page(path) is None


def test_a_short_file_is_read_whole_and_chinese_is_cut_between_characters():
    assert first_words(" ".join(WORDS[:5000]).encode(), "a.txt") is None
    assert len(first_words(("我们在这里见面" * 9000).encode(), "a.txt").words) < 3000
    with pytest.raises(VirguleError):
        first_words(" ".join(WORDS).encode("utf-16"), "a.txt")
