import json
import threading

import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent, QTextCharFormat
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from support import subrip
from virgule.transcript.suggestion import Aspect, Placed, Rewording, Suggestion
from virgule.ui.dialogs import open_file
from virgule.ui.features.wording.findings import Findings
from virgule.wording.misheard.findings import Revision, WordCheck

NAMES = (
    "Ana: When did you meet Councillor Novatsky?\n\n"
    "Ben: I met Novatsky in March. Novatsky's driver told me that Novatsky was away.\n"
)


@pytest.fixture
def app(app):
    app.window.commands["misheard"].trigger()
    return app


def found(app, kind):
    app.wait(lambda: not app.session.busy)
    wordings = app.session.review.wordings()
    return [(app.words[at].text, each.value) for at, each in wordings if each.kind is kind]


def doubted(app):
    return [
        word for kind in (Rewording.DOUBTED, Rewording.MISHEARD) for word, _ in found(app, kind)
    ]


def step_to(app, word):
    for _ in app.words:
        app.press("F8")
        if app.editor.current.suggestion.is_finding and app.current[0] == word:
            return
    pytest.fail(f"F8 never reaches {word}")


def respell(app):
    app.open(NAMES)
    app.caret_after("Councillor Novatsk")
    app.press("Shift+Right")
    app.type("i")


def test_a_respelled_name_is_followed_at_once_and_accepted_for_all(app):
    respell(app)
    assert [value for _, value in found(app, Rewording.RESPELLED)] == [
        "Novatski",
        "Novatski's",
        "Novatski",
    ]
    step_to(app, "Novatsky")
    assert app.window.target(Findings).all_alike.text() == "Accept for All 3 Like This"
    app.press("Ctrl+Shift+Return")
    assert (app.text.count("Novatski"), app.text.count("Novatsky")) == (4, 0)
    app.press("Ctrl+Z", "Ctrl+Z")
    assert (found(app, Rewording.RESPELLED), app.text.count("Novatsky")) == ([], 4)


def test_the_next_document_is_offered_the_same_correction(app):
    respell(app)
    app.session.history.mark_saved()
    app.open("We wrote to Novatsky about it.", "next.txt")
    assert found(app, Rewording.RESPELLED) == [("Novatsky", "Novatski")]
    step_to(app, "Novatsky")
    app.press("Tab")
    assert app.corrections(2)[1] == ("accepted", "Novatsky", "Novatski")


def test_accepting_for_all_is_learned_as_one_accept_is_and_undone_in_place(app):
    text = "So air flow ran. We like Airflow and air flow, a lot. Then Novatsky left air flow."
    app.open(text)
    offer = Suggestion(
        Aspect.WORDING, "Airflow", 0.6, "air flow", 0.4, length=2, kind=Rewording.MISHEARD
    )
    found_here = [Placed(at, offer) for at, word in enumerate(app.words) if word.text == "air"]
    app.wait(lambda: not app.session.busy)
    app.session.findings.take_heard((list(app.words), Revision((), found_here)))
    assert len(found(app, Rewording.MISHEARD)) == 3
    app.press("Ctrl+End", "Ctrl+Shift+Return")
    assert app.text == text
    app.caret_after("Airflow and ")
    app.press("Ctrl+Shift+Return")
    assert app.text == text.replace("air flow", "Airflow")
    assert [each[0] for each in app.corrections(3)] == ["accepted", "bulk", "bulk"]
    app.press("Ctrl+Z")
    assert (app.text, app.editor.caret_word()) == (text, found_here[1].position)
    app.press("Ctrl+Shift+Z")
    app.session.history.mark_saved()
    app.open("We moved to air flow last year.", "next.txt")
    assert found(app, Rewording.RESPELLED) == [("air", "Airflow")]


def test_the_commands_of_a_finding_are_enabled_by_the_step_itself(app):
    respell(app)
    found(app, Rewording.RESPELLED)
    app.press("Ctrl+Home")
    command = app.window.commands["accept_alike"]
    app.wait(lambda: not command.isEnabled())
    while not (app.editor.current and app.editor.current.suggestion.is_finding):
        app.editor.step()
    assert command.isEnabled()


def test_the_key_of_a_disabled_command_breaks_no_paragraph(app):
    app.open(NAMES)
    text = app.text
    app.caret_after("When did")
    app.press("Ctrl+Shift+Return")
    assert app.text == text


def pixels(app, box):
    picture = app.editor.viewport().grab(box.toRect()).toImage()
    return [
        picture.pixelColor(x, y) for x in range(picture.width()) for y in range(picture.height())
    ]


def test_selected_words_stay_legible_beside_their_replacement(app):
    respell(app)
    found(app, Rewording.RESPELLED)
    chip = next(chip for chip in app.editor.chips if chip.rewords)
    app.editor.select(chip.start, chip.end)
    selection = app.editor.palette().highlight().color()
    assert selection in pixels(app, app.editor.box(chip.start, chip.start + 4))
    box = app.editor.chip_boxes(chip)[0]
    ghost = box.adjusted(0.6 * box.width(), 2, -3, -2)
    assert selection not in pixels(app, ghost) and app.editor.theme.finding.ink in pixels(
        app, ghost
    )


def test_a_loop_is_shaded_and_can_be_clicked_on_each_of_its_lines(app):
    app.open("We rowed out. " + "It is cold today. " * 14 + "We left at last.")
    found(app, Rewording.INVENTED)
    chip = next(chip for chip in app.editor.chips if chip.rewords)
    assert len(boxes := app.editor.chip_boxes(chip)) > 2
    assert app.editor.chip_at(boxes[-1].center().toPoint()) == chip
    assert app.editor.palette().base().color() not in pixels(app, boxes[1].adjusted(4, 2, -4, -2))


def unsure(app):
    words = "we took the ferry to the island".split()
    lines = (json.dumps({"text": w, "confidence": 0.1 if w == "ferry" else 0.99}) for w in words)
    app.open("\n".join(lines), "talk.jsonl")
    app.wait(lambda: not app.session.busy)
    step_to(app, "ferry")


def test_a_doubted_word_is_no_spelling_error_and_is_typed_over(app):
    unsure(app)
    styles = {
        each.format.underlineStyle() for each in app.editor.document().begin().layout().formats()
    }
    assert QTextCharFormat.UnderlineStyle.WaveUnderline not in styles
    assert "Keep it, or type what was said" in app.workspace.panel.odds.text()
    app.type("ferries")
    assert app.text.strip() == "we took the ferries to the island"
    assert doubted(app) == []


def test_the_mouse_is_offered_only_what_it_can_do_with_a_doubted_word(app):
    unsure(app)
    chip = next(chip for chip in app.editor.chips if chip.rewords)
    place = app.editor.chip_boxes(chip)[0].center().toPoint()
    QApplication.sendEvent(app.editor.viewport(), QHelpEvent(QEvent.Type.ToolTip, place, place))
    assert "Keep it, or correct it" in QToolTip.text()
    QToolTip.hideText()
    app.editor.customContextMenuRequested.emit(QPoint(5, 5))
    menu = app.workspace.findChild(QMenu)
    names = [each.text() for each in menu.actions()]
    menu.close()
    assert "Keep" in names and "Accept" not in names


def test_a_doubted_word_is_corrected_where_it_is_clicked(app):
    unsure(app)
    start = app.text.index("ferry")
    app.click(app.editor.box(start + 2, start + 4))
    app.press("Backspace")
    app.type("x")
    assert "the fexry to" in app.text


def test_a_click_on_the_replacement_makes_it_current(app):
    respell(app)
    found(app, Rewording.RESPELLED)
    chip = next(chip for chip in app.editor.chips if chip.rewords)
    box = app.editor.chip_boxes(chip)[0]
    app.click(box.adjusted(box.width() - 8, 0, 0, 0))
    assert app.editor.current == chip.placed


def test_a_mark_between_doubted_words_is_seen_and_can_be_clicked(app):
    app.open("the storm did a lot of damage the town has since been rebuilt")
    app.wait(lambda: not app.session.busy)
    text = "damage the"
    doubt = Suggestion(Aspect.WORDING, text, 0.9, text, 0.1, length=2, kind=Rewording.DOUBTED)
    app.session.findings.take_heard((list(app.words), Revision((), [Placed(6, doubt)])))
    app.wait(lambda: any(chip.rewords for chip in app.editor.chips))
    stop = next(chip for chip in app.editor.chips if chip.ghost == ".")
    box = app.editor.chip_boxes(stop)[0]
    assert app.editor.theme.shades[stop.placed.suggestion.certainty].fill in pixels(app, box)
    app.click(box)
    assert app.editor.current == stop.placed


def test_the_window_says_that_it_is_still_looking(app, monkeypatch):
    def said():
        return app.window.status.summary.text() + app.workspace.panel.odds.text()

    def held(*_):
        gate.wait()
        yield from ()

    gate = threading.Event()
    monkeypatch.setattr(WordCheck, "from_text", held)
    try:
        app.open("Where did you go?")
        app.wait(lambda: said().count("ooking for misheard words") == 2)
        app.press("F8")
        assert app.window.status.currentMessage() == "There is no doubtful suggestion yet."
    finally:
        gate.set()
    app.wait(lambda: "Nothing to review" in said() and "ooking" not in said())


def test_delete_keeps_a_doubted_word_and_its_marks_do_not_wait_on_it(app):
    unsure(app)
    app.workspace.bulk.above(0)
    assert app.text.strip() == "We took the ferry to the island."
    step_to(app, "ferry")
    app.press("Delete")
    assert app.text.strip() == "We took the ferry to the island."
    assert doubted(app) == []


def test_with_words_alone_one_key_decides_a_finding_and_goes_on_to_the_next(app):
    words = "we took the ferry to the island and then a bus up the hill".split()
    low = ("ferry", "bus", "hill")
    lines = (json.dumps({"text": w, "confidence": 0.1 if w in low else 0.99}) for w in words)
    app.open("\n".join(lines), "talk.jsonl")
    assert doubted(app) == list(low)
    app.window.commands["show_words"].trigger()
    app.press("F8", "Delete")
    assert app.current[0] == "bus"
    app.type("cab")
    app.press("F8")
    assert app.current[0] == "hill" and "a cab up" in app.text


def test_a_name_that_is_kept_or_recased_once_is_doubted_nowhere_else(app):
    words = "so Novatsky left and then Novatsky came back".split()
    lines = (json.dumps({"text": w, "confidence": 0.99 if w.islower() else 0.1}) for w in words)
    app.open("\n".join(lines), "talk.jsonl")
    assert doubted(app).count("Novatsky") == 2
    step_to(app, "Novatsky")
    app.press("Delete")
    assert "Novatsky" not in doubted(app)
    app.press("Ctrl+Z")
    assert doubted(app).count("Novatsky") == 2
    app.caret_after("so Nova")
    app.press("Shift+Right")
    app.type("T")
    assert not {"Novatsky", "NovaTsky"} & set(doubted(app))


def test_a_loop_goes_with_one_key_and_leaves_no_empty_cue(app):
    path = app.open(subrip("We rowed out.", *["It is cold today."] * 7, "We left."), "talk.srt")
    assert found(app, Rewording.INVENTED) == [("It", "")]
    step_to(app, "It")
    app.press("Tab")
    assert app.text.split() == "We rowed out. It is cold today. We left.".split()
    app.press("Ctrl+Z")
    assert found(app, Rewording.INVENTED) == [("It", "")]
    app.press("Ctrl+Shift+Z")
    app.session.saving.save()
    assert path.read_text().count("-->") == 3

    def browse(browser):
        browser.outcome.setCurrentText("accepted")
        assert browser.view.model().index(0, 3).data().startswith("remove")
        browser.accept()

    app.will_answer(browse)
    app.window.commands["corrections"].trigger()


def test_an_edit_far_inside_a_long_loop_withdraws_its_removal(app):
    app.open("We rowed out. " + "It is cold today. " * 90 + "We left at last.")
    assert len(found(app, Rewording.INVENTED)) == 1
    app.editor.move_caret(app.editor.mirror.position_of(3 + 4 * 80))
    app.type("No ")
    assert found(app, Rewording.INVENTED) == []


@pytest.mark.real_model
def test_the_demo_opens_rightly_and_has_a_misheard_word_to_mend(app):
    open_file.open_demo(app.window.context)
    app.push("Show a Misheard Word")
    assert app.current == ("every", "everyone")
    assert "Accept, or type what was said" in app.workspace.panel.odds.text()
    app.press("Tab")
    app.workspace.bulk.above(0)
    assert "everyone has" in app.text
    assert app.text.startswith("Welcome back. I'm here with a man who repairs very old clocks. So")
