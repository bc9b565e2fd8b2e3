import pytest
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QTextCursor

import virgule
from driver import entering, exporting
from sounds import write_scale
from support import timed
from virgule.transcript.transcript import Cueing
from virgule.transcript.word import Cue
from virgule.ui import wait
from virgule.ui.features.interview.feature import Interview

TALK = timed("Who signed it?", "Host")
TALK += timed("I did not. The mayor signed it. Ask her yourself.", "Mara", 2000)


def select(app, text):
    app.caret_after(text)
    cursor = app.editor.textCursor()
    cursor.setPosition(cursor.position() - len(text), QTextCursor.MoveMode.KeepAnchor)
    app.editor.setTextCursor(cursor)


def marked(app, mark):
    return " ".join(word.text for word in app.words if getattr(word, mark) and word.text)


def listed(app):
    tab = app.window.target(Interview).panel
    app.wait(lambda: not tab.outdated)
    return [row.spoken for row in tab.list.rows]


@pytest.fixture
def secret(app):
    app.open(TALK, "talk.jsonl")
    select(app, "The mayor signed it.")
    app.press("Ctrl+Shift+X")
    return app


def test_a_journalist_goes_from_highlights_to_an_export_and_a_project_by_keys(app):
    write_scale(app.folder / "talk.wav")
    source = app.open(TALK, "talk.jsonl")
    app.caret_after("I di")
    app.will_answer(entering("the denial"))
    app.press("Ctrl+H", "Ctrl+Shift+N", "Ctrl+Shift+C")
    assert QGuiApplication.clipboard().text() == "“I did not.” — Mara, 00:02"
    select(app, "he may")
    app.press("Ctrl+Shift+X", "Ctrl+A", "Ctrl+Return", "Ctrl+I")
    assert listed(app) == [
        "Mara, 00:02. I did not.. the denial",
        "Mara, 00:03. Off the record. The mayor",
    ]
    row = app.window.target(Interview).panel.speakers.topLevelItem(0)
    assert [row.text(column) for column in range(5)] == ["Host", "00:01", "22%", "1", "1"]
    app.press("Down", "Down")
    assert app.editor.textCursor().selectedText() == "The mayor"

    app.will_answer(app.folder / "quotes.md")
    app.press("Ctrl+Shift+H")
    assert "> I did not." in (app.folder / "quotes.md").read_text(encoding="utf-8")
    assert (app.folder / "quotes.md clips/highlight-01.wav").is_file()
    app.will_answer(exporting(app.folder / "out.jsonl"))
    app.press("Ctrl+E")
    assert "mayor" not in (app.folder / "out.jsonl").read_text()

    app.will_answer("Save as a Project…", app.folder / "talk.virgule")
    app.press("Ctrl+S")
    assert "may still hold what is off the record" in app.asked[-1]
    assert virgule.load(app.folder / "talk.virgule").words == app.words
    assert source.read_text() == TALK


def test_an_unreviewed_quote_can_be_copied_with_its_capital_and_marks(app):
    app.open("the storm did a lot of damage the town has since been rebuilt")
    app.caret_after("tow")
    app.press("Ctrl+Shift+C")
    assert QGuiApplication.clipboard().text() == "“the town has since been rebuilt”"
    app.push("Accept Them and Copy Again")
    assert QGuiApplication.clipboard().text() == "“The town has since been rebuilt.”"


def test_while_playing_the_sentence_just_heard_is_highlighted(app, sound_server):
    write_scale(app.folder / "talk.wav")
    app.open(TALK, "talk.jsonl")
    app.workspace.transport.play_from(6000)
    app.wait(lambda: app.workspace.transport.player.position > 6000)
    app.press("Ctrl+H")
    assert marked(app, "highlighted") == "Ask her yourself."
    select(app, "Who signed it?")
    app.press("Ctrl+H", "Ctrl+Shift+Space")
    assert marked(app, "checked") == "Who signed it?"


def test_a_highlight_is_drawn_under_the_suggestions(app):
    def colours(box):
        picture = app.editor.viewport().grab(box.toRect()).toImage()
        return {
            picture.pixel(x, y) for x in range(picture.width()) for y in range(picture.height())
        }

    app.open("the storm did a lot of damage the town has since been rebuilt")
    app.press("Ctrl+A", "Ctrl+H")
    app.editor.refresh()
    chip = next(chip for chip in app.editor.chips if chip.ghost)
    shade = app.editor.theme.shades[chip.placed.suggestion.certainty]
    assert shade.fill.rgb() in colours(app.editor.chip_boxes(chip)[0])
    assert app.editor.theme["highlight"].rgb() in colours(app.editor.word_box(1))


def test_the_same_key_takes_a_mark_off_and_undo_brings_it_back(secret):
    secret.caret_after("may")
    secret.press("Ctrl+H", "Ctrl+Shift+X")
    assert (marked(secret, "highlighted"), marked(secret, "off_record")) == (
        "The mayor signed it.",
        "",
    )
    secret.press("Ctrl+H")
    assert marked(secret, "highlighted") == ""
    secret.press("Ctrl+Z", "Ctrl+Z")
    assert marked(secret, "highlighted") == marked(secret, "off_record") == "The mayor signed it."


def test_marks_are_not_saved_into_a_format_that_would_lose_them(secret):
    secret.will_answer(secret.folder / "copy.txt", "OK")
    secret.press("Ctrl+Shift+S")
    assert not (secret.folder / "copy.txt").exists() and secret.window.isWindowModified()


def test_other_programs_get_only_what_is_on_the_record(secret):
    secret.press("Ctrl+A", "Ctrl+C")
    expected = "[00:00] Host: Who signed it?\n\n[00:02] Mara: I did not. […] Ask her yourself."
    assert QGuiApplication.clipboard().text() == expected
    select(secret, "mayor")
    secret.press("Ctrl+Shift+C")
    assert QGuiApplication.clipboard().text() == expected


@pytest.mark.parametrize("key", ["Ctrl+X", "Ctrl+C"])
@pytest.mark.parametrize("text", ["not. The mayor signed it. Ask", "ayo", "ot. The mayo", "mayor "])
@pytest.mark.parametrize("place", ["Who ", "Wh", "yourself."])
def test_what_is_pasted_stays_off_the_record(secret, key, text, place):
    select(secret, text)
    secret.press(key)
    select(secret, "her")
    secret.editor.createMimeDataFromSelection()  # As X11 does with every selection.
    secret.caret_after(place)
    secret.press("Ctrl+V")
    assert place + text in secret.text
    public = secret.workspace.document.transcript.text
    assert "ayo" not in public and "The" not in public and "it?" in public


def test_a_cut_survives_a_clipboard_manager_that_keeps_the_text_alone(secret):
    select(secret, "The mayor signed it.")
    secret.press("Ctrl+X")
    (data := QMimeData()).setText(QGuiApplication.clipboard().text())
    secret.editor.insertFromMimeData(data)
    assert marked(secret, "off_record") == "The mayor signed it."


def test_words_pasted_back_keep_their_times_in_captions_that_were_split(app):
    cues = ("00:00:01,000 --> 00:00:04,000\nwe left at dawn", "00:00:05,000 --> 00:00:06,000\nyes")
    app.open(f"1\n{cues[0]}\n\n2\n{cues[1]}\n", "talk.srt")
    split = [word._replace(cue=2) for word in app.words[2:4]]
    app.editor.transcript.splice(2, 2, split, Cueing({2: Cue(split[0].start, 4000)}))
    before = [(word.id, word.start, word.cue) for word in app.words]
    select(app, "left at ")
    app.press("Ctrl+X", "Ctrl+V")
    assert [(word.id, word.start, word.cue) for word in app.words] == before


def test_selected_words_become_another_speakers_turn_and_speakers_merge(app):
    def turns():
        return [(p.speaker, p.text) for p in app.workspace.document.transcript.paragraphs()]

    app.open(TALK, "talk.jsonl")
    times = [word.start for word in app.words]
    select(app, "The mayor signed it.")
    app.will_answer(entering("Aide"))
    app.press("Ctrl+K")
    assert app.text.count("\n") == 3 and turns()[2] == ("Aide", "The mayor signed it.")
    app.will_answer(entering("Mara"), "Merge")
    app.press("Ctrl+Shift+K", "Ctrl+J", "Up", "Ctrl+J")
    assert turns()[1:] == [("Mara", "I did not. The mayor signed it. Ask her yourself.")]
    app.caret_after("not. Th")
    app.will_answer(entering("Host"))
    app.press("Ctrl+Shift+J")
    app.window.commands["merge_speakers"].trigger()
    assert turns()[1] == ("Host", "I did not.")
    assert [word.start for word in app.words] == times


def test_text_without_spaces_is_split_joined_found_and_replaced(app, monkeypatch):
    monkeypatch.setattr(wait, "_UNNOTICED_S", 0)
    app.open("我们用iPad看天气，天气很好。")
    app.caret_after("天气，")
    app.press("Ctrl+Shift+J")
    assert app.text == "我们用iPad看天气，\n天气很好。"
    app.press("Up", "Ctrl+J", "Ctrl+F")
    bar = app.workspace.find_bar
    bar.whole_words.setChecked(True)
    for text, outcome in (("Pad", "Not found"), ("ipad", "1 of 1"), ("天气", "1 of 2")):
        bar.field.setText(text)
        app.press("Return")
        assert bar.outcome.text() == outcome
    app.press("Shift+Return")
    assert bar.outcome.text() == "2 of 2"
    bar.replacement.setText("新闻")
    app.push("Replace All")
    assert app.text == "我们用iPad看新闻，新闻很好。"
