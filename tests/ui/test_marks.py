"""Choosing the text's author, the kind of suggestions and the kind of commas."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

import virgule
from machine_marks import stopped_at_pauses
from support import bare, interview
from virgule.suggest.focus import Focus
from virgule.transcript.marks import Mark
from virgule.transcript.suggestion import OPTIONAL, Aspect, Placed, Suggestion
from virgule.ui.features.marks.feature import Marks
from virgule.ui.text.chips import odds

FINISHED = " ".join(interview())


def pressed(app):
    marks = app.window.target(Marks)
    marks.status()
    rows = (marks.authors, marks.focuses, marks.commas)
    return [each.text() for row in rows for each in row.buttons.values() if each.isChecked()]


def commas(app):
    return sum(each.value is Mark.COMMA for _, each in app.session.review.suggestions())


def test_the_window_says_whose_text_it_is_and_one_click_changes_that(app):
    app.open(stopped_at_pauses(FINISHED))
    assert pressed(app) == ["A recogniser’s", "All", "Full"]
    assert app.window.target(Marks).status() == "a recogniser’s text"
    before = app.session.worker.count()
    app.push("A person’s")
    app.settle()
    assert pressed(app)[0] == "A person’s"
    assert app.session.worker.count() < 0.8 * before
    virgule.save(app.session.transcript, app.folder / "kept.virgule")
    assert virgule.load(app.folder / "kept.virgule").facts["marks_by"] == "person"


def test_tab_stops_only_at_sentence_ends_when_they_are_shown_alone(app):
    app.open(bare(FINISHED))
    app.push("Sentence ends")
    app.settle()
    app.press(*["Tab"] * 8)
    assert "." in app.text and "," not in app.text
    app.push("All")
    app.settle()
    assert commas(app)


def test_a_tie_is_called_one():
    tie = Suggestion(Aspect.MARK, Mark.COMMA, 0.478, Mark.NONE, 0.471)
    assert odds(Placed(0, tie)) == ("47% likely", "As likely: no mark")


def test_light_commas_are_fewer_and_the_next_document_has_them_too(app):
    app.open(bare(FINISHED))
    for placed in app.session.review.suggestions():
        is_close, remark = placed.suggestion.reason == OPTIONAL, odds(placed)[1]
        assert ("Otherwise" not in remark) == is_close
        assert ("Optional" in remark) == (is_close and placed.suggestion.value is Mark.COMMA)
    full = commas(app)
    app.push("Light")
    app.settle()
    assert 0 < commas(app) < full
    app.session.history.mark_saved()
    app.open("we are back", "next.txt")
    assert pressed(app)[2] == "Light"


def test_hidden_suggestions_are_mentioned_in_the_panel_and_on_export(app):
    app.open(bare(FINISHED))
    app.push("Sentence ends")
    app.workspace.bulk.above(0)
    app.settle()
    app.workspace.bulk.above(0)
    labels = app.workspace.panel.findChildren(QLabel)
    app.wait(lambda: any("No sentence ends are left" in each.text() for each in labels))
    said = []
    app.will_answer(lambda dialog: (said.append(dialog.losses.text()), dialog.reject()))
    app.press("Ctrl+E")
    assert "Only sentence ends are shown, and other suggestions are left out." in said[0]


def test_the_choices_stay_in_place_from_a_mark_to_a_word(app):
    app.window.commands["clean_read"].trigger()
    app.open("um " + bare(FINISHED))
    button, places = app.window.target(Marks).focuses.buttons[Focus.WORDS], {}
    for _ in range(6):
        app.qtbot.wait(1)
        places[app.editor.current.suggestion.aspect] = button.mapTo(app.window, QPoint()).y()
        app.press("F7")
    assert {Aspect.MARK, Aspect.WORDING} <= set(places) and len(set(places.values())) == 1
