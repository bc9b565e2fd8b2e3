import random

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

import virgule
from support import bare, interview, read, shown, timed
from virgule.transcript.marks import Mark
from virgule.transcript.suggestion import Certainty
from virgule.ui.dialogs import open_file

STORM = "the storm did a lot of damage the town has since been rebuilt"
TURNS = "\n\n".join(f"{'AB'[n % 2]}: {bare(turn)}" for n, turn in enumerate(interview()))


def ghost(app):
    return next(chip for chip in app.editor.chips if chip.ghost)


def test_suggestions_are_drawn_in_the_line_but_are_not_text(app):
    app.open(STORM)
    assert [chip.letters or chip.ghost for chip in app.editor.chips] == ["T", ".", "T", "."]
    assert app.text == STORM
    chip = ghost(app)
    fill = app.editor.theme.shades[chip.placed.suggestion.certainty].fill
    box = app.editor.chip_boxes(chip)[0]
    picture = app.editor.viewport().grab().toImage()
    assert picture.pixelColor(int(box.center().x()), int(box.top()) + 4) == fill
    assert box.right() < app.editor.word_box(7).left()


def test_tab_accepts_and_undo_takes_the_correction_out_again(app):
    app.open(STORM)
    app.press("Tab", "Tab")
    assert app.text == "The storm did a lot of damage. The town has since been rebuilt"
    assert app.current == ("rebuilt", Mark.STOP)
    assert app.corrections(2, "outcome, left_context, after, suggested, model IS NOT NULL")[1] == (
        "accepted",
        "The storm did a lot of",
        "damage.",
        ".",
        True,
    )
    app.press("Ctrl+Z")
    assert (app.text, app.current) == ("The" + STORM[3:], ("damage", Mark.STOP))
    assert app.corrections(1) == [("accepted", "the", "The")]
    app.press("Ctrl+Shift+Z")
    assert len(app.corrections(2)) == 2


@pytest.mark.parametrize("key", ["Del", "Backspace"])
def test_a_rejected_suggestion_goes_with_its_capital(app, key):
    app.open(STORM)
    app.press("F7", key)
    app.settle()
    assert app.text == STORM
    assert [chip.letters or chip.ghost for chip in app.editor.chips] == ["T", "."]
    assert app.corrections(1) == [("rejected", "damage", "damage")]


@pytest.mark.parametrize(("typed", "result"), [(",", "damage, the"), ("!", "damage! The")])
def test_a_typed_mark_replaces_the_suggested_one(app, typed, result):
    app.open(STORM)
    app.press("F7")
    app.type(typed)
    assert result in app.text
    assert app.corrections(1) == [("replaced", "damage", f"damage{typed}")]


def test_stepping_decides_nothing_and_goes_round(app):
    app.open(STORM)
    seen = []
    for key in ("F7", "F7", "F7", "Shift+F7"):
        app.press(key)
        seen.append(app.current[0])
    assert seen == ["damage", "rebuilt", "the", "rebuilt"]
    assert not app.window.isWindowModified()


def test_f8_visits_the_doubtful_ones_alone(app):
    app.open(TURNS)
    doubts = [
        p for p in app.editor.review.suggestions() if p.suggestion.certainty is Certainty.DOUBTFUL
    ]
    for doubt in doubts[:4]:
        app.press("F8")
        assert app.editor.current == doubt
    app.press("Shift+F8")
    assert app.editor.current == doubts[2]


def test_the_mouse_selects_accepts_and_rejects(app):
    app.open(STORM)
    app.click(app.editor.chip_boxes(ghost(app))[0])
    assert app.workspace.panel.title.text() == "Full stop"
    QTest.mouseClick(app.workspace.panel.reject, Qt.MouseButton.LeftButton)
    place = app.editor.chip_boxes(ghost(app))[0].center().toPoint()
    QTest.mouseDClick(app.editor.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert app.text == STORM + "."


def test_the_context_menu_replaces(app):
    app.open(STORM)
    app.press("F7")
    app.editor.customContextMenuRequested.emit(QPoint(5, 5))
    menu = app.workspace.findChild(QMenu)
    next(each for each in menu.actions() if each.text() == "Use Question Mark").trigger()
    menu.close()
    assert "damage? The" in app.text


def test_the_tooltip_gives_the_probability_and_the_runner_up(app):
    app.open(STORM)
    chip = ghost(app)
    place = app.editor.chip_boxes(chip)[0].center().toPoint()
    QApplication.sendEvent(app.editor.viewport(), QHelpEvent(QEvent.Type.ToolTip, place, place))
    assert (
        f"Full stop</b><br>{int(100 * chip.placed.suggestion.confidence)}% likely"
        in QToolTip.text()
    )
    assert "Otherwise: comma" in QToolTip.text()
    QToolTip.hideText()


@pytest.mark.real_model
def test_accepting_above_a_threshold_shows_the_count_first_and_is_one_step(app):
    app.open(TURNS)
    raw, sure = app.text, app.session.worker.count(0.9)
    assert app.window.tools.accept.text() == f"Accept {sure} Suggestions"
    app.will_answer("Accept")
    app.press("Ctrl+Shift+A")
    assert app.asked == [f"Accept {sure} suggestions at least 90% likely?"]
    assert app.text == shown(virgule.restore(read(TURNS), min_confidence=0.9)) != raw
    assert {row[0] for row in app.corrections(sure)} == {"bulk"}
    app.press("Ctrl+Z")
    assert app.text == raw
    assert app.corrections(0) == []


def test_ctrl_enter_accepts_the_rest_of_the_paragraph_or_the_selection(app):
    app.open(f"A: {STORM}\n\nB: where did you go")
    app.caret_after("storm")
    app.press("Ctrl+Return")
    assert (
        app.text
        == "the storm did a lot of damage. The town has since been rebuilt.\nWhere did you go"
    )
    app.press("Ctrl+Home", "Ctrl+Shift+Right", "Ctrl+Return")
    assert app.text.startswith("The storm") and app.text.endswith("go")


def test_typing_is_plain_editing_and_keeps_word_times(app):
    app.open(timed(STORM), "talk.jsonl")
    before = [(word.start, word.end) for word in app.words]
    app.caret_after("damag")
    app.press("Del")
    app.type("ex")
    app.settle()
    app.press("Backspace")
    app.type("d")
    assert "of damaged the" in app.text
    assert app.corrections(1) == [("typed", "damage", "damaged")]
    app.press("Ctrl+Home", "Tab")
    assert [(word.start, word.end) for word in app.words] == before
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.text == STORM
    assert not app.window.isWindowModified()


@pytest.mark.real_model
def test_typed_text_gets_suggestions(app):
    app.open("")
    app.type("we met in paris")
    app.settle()
    assert [chip.letters or chip.ghost for chip in app.editor.chips] == ["W", "P", "."]


def test_an_input_method_composes_and_commits(app):
    app.open("😀 we met at the caf")
    app.press("End")
    QApplication.sendEvent(app.editor, QInputMethodEvent("´", []))
    assert app.words[-1].text == "caf"
    commit = QInputMethodEvent()
    commit.setCommitString("é")
    QApplication.sendEvent(app.editor, commit)
    assert app.words[-1].text == "café"


def test_any_keys_keep_the_view_and_the_transcript_the_same(app):
    app.open("😀 " + bare(" ".join(interview())))
    original, rng = [word._replace(flowed=False) for word in app.words], random.Random(1)
    keys = (
        "Tab Tab Del Backspace Backspace Return Space A , F7 F8 Up Down Left End Home Shift+Down "
        "Ctrl+Shift+Right Ctrl+Backspace Ctrl+X Ctrl+C Ctrl+V Ctrl+Z Ctrl+Y Ctrl+Return Ctrl+End"
    ).split()
    for number in range(600):
        app.press(rng.choice(keys))
        if number % 50 == 0:
            app.settle()
        assert app.text == shown(app.workspace.document.transcript)
    while app.window.commands["undo"].isEnabled():
        app.press("Ctrl+Z")
    assert [word._replace(flowed=False) for word in app.words] == original


def test_a_pasted_endless_line_gets_paragraphs(app):
    app.open("so")
    QApplication.clipboard().setText(" " + bare(" ".join(interview() * 2)))
    app.press("End", "Ctrl+V")
    app.settle()
    assert app.editor.document().blockCount() >= 4
    assert app.text == shown(app.workspace.document.transcript)
    QApplication.clipboard().clear()


def test_the_visible_text_is_tagged_first_and_closing_cancels_the_rest(app):
    (path := app.folder / "long.txt").write_text("\n\n".join([TURNS] * 100))
    open_file.open_paths(app.window.context, [path])
    QApplication.processEvents()
    app.press("Ctrl+End")
    app.type(" yes")
    app.wait(lambda: app.editor.chips)
    assert app.session.review.untagged > len(app.words) / 2
    assert app.window.status.progress.isVisible()
    worker = app.session.worker
    app.will_answer("Don't Save")
    app.press("Ctrl+W")
    assert not worker.busy


def test_another_language_gets_no_suggestions_unless_the_user_insists(app):
    app.open("ieri siamo andati al mercato e abbiamo comprato pane e formaggio per la cena " * 2)
    assert "looks like Italian" in app.workspace.notices.texts["tagger"]
    assert app.editor.chips == []
    app.will_answer(lambda dialog: (dialog.setTextValue("English"), dialog.accept()))
    app.push("Choose Language…")
    app.settle()
    assert app.editor.chips


def test_find_selects_and_escape_closes_it(app):
    app.open(STORM)
    app.press("Ctrl+F")
    app.type("the")
    app.press("Return")
    assert app.editor.textCursor().selectionStart() == STORM.rindex("the")
    app.press("Esc")
    assert app.editor.hasFocus()


def test_the_theme_follows_the_system_unless_one_is_chosen(app):
    def lightness():
        return app.editor.viewport().grab().toImage().pixelColor(3, 3).lightness()

    app.open(STORM)
    assert lightness() > 200
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert lightness() < 60
    app.window.commands["light"].trigger()
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert lightness() > 200


def test_while_stepping_a_rejection_moves_on_but_not_while_editing(app):
    app.open(STORM)
    app.press("F7", "Del")
    assert app.current == ("rebuilt", Mark.STOP)
    app.press("Left", "Right", "Backspace", "Backspace")
    assert app.text == STORM[:-1]


def test_a_mark_typed_on_a_capital_goes_after_the_word_before(app):
    app.open("we went to paris")
    app.press("F7")
    app.type(":")
    assert app.text == "we went to: paris"


def test_joining_paragraphs_leaves_a_space_and_parting_them_takes_it(app):
    app.open("we are back\n\nwhere did you go")
    app.caret_after("back\n")
    app.press("Backspace")
    assert app.text == "we are back where did you go"
    app.press("Left", "Return")
    assert app.text == "we are back\nwhere did you go"


def test_replacing_one_and_then_all_keeps_times_and_is_undone_in_two_steps(app):
    raw = "😀 cooper netties runs and Cooper netties fails so we fix cooper netties"
    app.open(timed(raw), "talk.jsonl")
    app.press("Ctrl+F")
    app.type("cooper netties")
    assert app.workspace.find_bar.outcome.text() == "1 of 3"
    app.press("Tab")
    app.type("Kubernetes")
    app.press("Return")
    app.push("Replace All")
    assert app.text == "😀 Kubernetes runs and Kubernetes fails so we fix Kubernetes"
    assert [(w.start, w.end) for w in app.words if w.text == "Kubernetes"] == [
        (350, 1000),
        (1750, 2400),
        (3850, 4500),
    ]
    app.press("Esc", "Ctrl+Z", "Ctrl+Z")
    assert app.text == raw


def test_the_palette_runs_a_command_by_part_of_its_name(app):
    def choose_the_second(palette):
        QTest.keyClicks(palette.field, "sugg")
        QTest.keyClick(palette.field, Qt.Key.Key_Down)
        QTest.keyClick(palette.field, Qt.Key.Key_Return)

    app.open(STORM)
    app.will_answer(choose_the_second)
    app.press("Ctrl+Shift+P")
    assert app.current == ("rebuilt", Mark.STOP)


def test_the_map_shows_doubts_until_they_are_decided(app):
    app.open("\n\n".join(interview()[:1] * 40 + [bare(" ".join(interview()[1:8:2]))] * 2))
    bar = app.editor.verticalScrollBar()
    assert bar.ticks() and min(bar.ticks()) > bar.height() / 2
    app.press("Ctrl+A", "Ctrl+Return")
    app.settle()
    assert bar.ticks() == []
