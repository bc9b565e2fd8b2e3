import json

import pytest
from PySide6.QtWidgets import QInputDialog, QPushButton

import virgule
from habits import house_style, learned_earlier, passages, queue_text, stored
from support import bare
from virgule.learning.personal_pack import personalised
from virgule.learning.profiles import DEFAULT
from virgule.learning.quick import learn_quickly
from virgule.learning.versions import Shelf
from virgule.session import scheduler
from virgule.transcript.edit import Origin, difference
from virgule.transcript.marks import Mark
from virgule.ui.features.learning import operations
from virgule.ui.features.learning.feature import Learning

STORM = "the storm did a lot of damage the town has since been rebuilt"


@pytest.fixture
def learning(app, monkeypatch):
    monkeypatch.setattr(scheduler, "_PAUSE_S", 0)
    return app.window.context.profile


def panel(app):
    return app.window.target(Learning).panel


def reviews(learning):
    """What was seen of each word's mark."""
    learning.flush()
    return [each.marks for each in passages()]


def mark_off_record(app, text):
    old = list(app.words)
    new = [word._replace(off_record=word.off_record or word.text == text) for word in old]
    app.editor.history.apply(difference(0, old, new, Origin.COMMAND))


def test_text_between_decisions_is_read_and_the_rest_unseen(app, learning, home):
    app.open(STORM)
    app.press("Tab", "Tab")
    assert reviews(learning) == ["rrrrrrduuuuuu"]
    app.press("Tab")
    assert reviews(learning) == ["rrrrrrdrrrrrd"]
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert reviews(learning) == []
    assert b"storm" not in (home / "corrections.sqlite").read_bytes()


def test_text_with_a_skipped_suggestion_is_not_read(app, learning):
    app.open(STORM)
    app.press("Tab", "F7", "Tab")
    assert reviews(learning) == ["u" * 12 + "d"]


def test_bulk_accepts_are_learned_from_only_once_proofread(app, learning):
    app.open(STORM)
    app.press("Ctrl+Return")
    assert reviews(learning) == []
    app.caret_after("storm")
    app.type(",")
    app.caret_after("town")
    app.type(",")
    app.settle()
    assert reviews(learning) == ["udrrrrrrduuuu"]


def test_a_corrected_name_is_followed_at_once_and_in_the_next_document(app, learning):
    def suggested():
        app.settle()
        return [each.suggestion.value for each in app.session.review.suggestions()]

    app.open("we run it on kubeflare now and the kubeflare cluster is cheap")
    app.caret_after("on kube")
    app.press("Del")
    app.type("F")
    assert "kubeFlare" in suggested()
    app.workspace.document.history.mark_saved()
    app.open("i would move it all to kubeflare today", "next.txt")
    app.wait(lambda: "kubeFlare" in suggested())


def test_marking_words_off_the_record_erases_them_and_keeps_them_out(app, learning, home):
    app.open(STORM)
    app.press("Tab", "Tab")
    assert reviews(learning)
    mark_off_record(app, "town")
    assert reviews(learning) == [] and app.corrections(0) == []
    app.settle()
    app.press("Tab")
    assert reviews(learning) and app.corrections(1, "left_context") == [("has since been",)]
    assert b"town" not in (home / "corrections.sqlite").read_bytes()


def test_a_document_can_be_excluded_after_the_fact_and_after_being_moved(app, learning, home):
    path = app.open(STORM)
    app.press("Tab", "Tab")
    app.workspace.document.history.mark_saved()
    app.press("Ctrl+W")
    path.unlink()
    app.open(STORM, "moved.txt")
    app.will_answer("Erase")
    app.window.commands["do_not_learn"].trigger()
    app.press("Tab", "Tab")
    assert reviews(learning) == [] and app.corrections(0) == []
    assert b"storm" not in (home / "corrections.sqlite").read_bytes()
    app.workspace.document.autosave.forget()
    app.workspace.document.history.mark_saved()
    app.press("Ctrl+W")
    app.open(STORM, "moved.txt")
    app.press("Tab")
    assert app.corrections(0) == [] and app.session.recorder.excluded


def test_forgetting_follows_a_document_to_its_new_name(app, learning, home):
    app.open(STORM)
    app.press("Tab", "Tab")
    app.workspace.document.save_as(app.folder / "kept.virgule")
    learning.flush()
    assert set(app.corrections(2, "document")) == {(str(app.folder / "kept.virgule"),)}
    app.will_answer("Erase, with Autosaves")
    app.window.commands["forget"].trigger()
    learning.queue.flush()
    assert b"storm" not in stored(home)


@pytest.mark.real_model
def test_it_learns_by_itself_and_the_panel_rolls_back(app, learning, pack, monkeypatch):
    monkeypatch.setattr(scheduler, "ENOUGH_WORDS", 100)
    queue_text(house_style(30))
    app.open(bare(house_style(2, 5)))
    app.press("Ctrl+L")
    app.wait(lambda: (review := app.session.review) and "ZorBlat" in review.pack.terms)
    versions = panel(app).versions
    app.wait(lambda: "version 1 is in use" in panel(app).message.text())
    app.wait(lambda: versions.currentText().startswith("Version 1, quick"))
    assert (
        versions.itemText(1) == "Base model" and "the model before it" in panel(app).record.text()
    )
    versions.setFocus()
    app.press("Down")
    app.wait(lambda: app.session.review.pack.id == pack.id)


@pytest.mark.real_model
def test_a_version_that_loses_on_later_corrections_is_withdrawn_unasked(app, learning, pack):
    queue_text(house_style(30))
    learn_quickly(pack, DEFAULT)
    queue_text(virgule.restore(bare(house_style(50, 2)), model=pack.folder), "as the pack has it")
    app.open(STORM)
    app.press("Ctrl+L")
    app.wait(lambda: app.session.review.pack == pack and "Withdrawn" in panel(app).record.text())


@pytest.mark.real_model
def test_after_an_upgrade_it_says_so_and_learns_again(app, learning, pack, home, monkeypatch):
    learning.queue.flush()
    learned_earlier(home, "deep")
    app.open(bare(house_style(2, 5)))
    assert "ZorBlat" in app.session.review.pack.terms
    app.press("Ctrl+L")
    stop = app.window.commands["stop_learning"]
    app.wait(stop.isEnabled)
    app.wait(lambda: learning.learner.message and not stop.isEnabled())
    (notice,) = app.workspace.notices.texts.values()
    assert "English has a new model" in notice
    assert Shelf.of(DEFAULT, "en").last_tried(pack) and "ZorBlat" in personalised(pack).terms
    assert any("only its terms" in model.record for model in learning.survey.models)

    started = []
    monkeypatch.setattr(operations, "require_extra", lambda: None)
    monkeypatch.setattr(learning.learner, "start", lambda *arguments: started.append(arguments))
    app.will_answer("Start")
    app.workspace.notices.findChild(QPushButton).click()
    assert started == [(DEFAULT, True, ())]


@pytest.mark.real_model
def test_a_profile_has_its_own_queue_and_model(app, learning, pack):
    def name_it(dialog):
        assert isinstance(dialog, QInputDialog)
        dialog.setTextValue("Museum")
        dialog.accept()

    queue_text(house_style(30))
    learn_quickly(pack, DEFAULT)
    app.open(STORM)
    app.wait(lambda: learning.survey)
    assert app.session.review.pack == personalised(pack) != pack
    app.will_answer(name_it)
    app.window.commands["profile"].trigger()
    app.wait(lambda: app.session.review.pack == pack)
    app.settle()
    app.press("Tab")
    assert app.corrections(1, "profile") == [("Museum",)]


def test_the_tab_lists_a_habit_counts_as_the_status_bar_does_and_switches_it_off(app, learning):
    def habits():
        return learning.survey.applied["en"].habits if learning.survey else {}

    app.open("\n\n".join(f"So we sold {number} boats." for number in range(5)))
    for number in range(5):
        app.caret_after(f"So we sold {number}")
        app.press(*["Ctrl+Left"] * 3, "Left")
        app.type(",")
    app.press("Ctrl+L")
    lessons = panel(app).lessons
    app.wait(lambda: lessons.topLevelItemCount() and habits() == {"after so": True})
    habit = lessons.topLevelItem(0).child(0)
    assert habit.text(0) == "A comma after an opening “So”"
    assert panel(app).queued.text().startswith("5 corrections")
    status = app.window.target(Learning).status()
    assert status == "5 corrections kept on this computer · profile Default"
    lessons.setFocus()
    lessons.setCurrentItem(habit)
    app.press("Space")
    app.wait(lambda: not habits())
    app.window.context.themes.choose("dark")
    lessons.setCurrentItem(None)
    row = lessons.viewport().grab(lessons.visualItemRect(habit)).toImage()
    edge = app.editor.theme["muted"]
    assert edge in (row.pixelColor(x, row.height() // 2) for x in range(8)), "The box is unseen"


@pytest.mark.parametrize(
    ("word", "place", "habit"),
    [
        ("sheep", "serial", "No comma before the last item of a list"),
        ("so", "after so", "No comma after an opening “So”"),
    ],
)
def test_a_habit_is_settled_while_the_marks_before_it_are_pending(
    app, learning, word, place, habit
):
    def commas():
        found = app.session.review.suggestions()
        return [at for at, each in found if (app.words[at].text, each.value) == (word, Mark.COMMA)]

    app.open("farms keep cows sheep and goats so trade grew " * 7)
    assert len(commas()) == 7
    for at in commas()[:5]:
        app.editor.move_caret(app.editor.end_of(at))
        app.press("Delete")
    assert app.corrections(5, "place") == [(place,)] * 5
    app.press("Ctrl+L")
    app.wait(lambda: panel(app).lessons.topLevelItemCount() and not commas())
    assert panel(app).lessons.topLevelItem(0).child(0).text(0) == habit


def test_the_browser_filters_deletes_and_exports(app, learning):
    def browse(browser):
        browser.outcome.setCurrentText("rejected")
        assert browser.count.text() == "1 of 3 rows"
        assert browser.view.model().index(0, 3).data().startswith("full stop  9")
        browser.view.selectAll()
        app.will_answer("Delete")
        browser.delete()
        browser.outcome.setCurrentIndex(0)
        browser.search.setText("STORM")
        assert browser.count.text() == "1 of 1 row"
        app.will_answer(preview, app.folder / "shared", "OK")
        browser.export()
        browser.accept()

    def preview(dialog):
        assert "storm did a lot of damage" in dialog.text.toPlainText()
        dialog.contributor.setText("desk")
        dialog.accept()

    app.open(STORM)
    app.press("Tab", "Del")
    app.will_answer(browse)
    app.window.commands["corrections"].trigger()
    row = json.loads((app.folder / "shared/corrections.jsonl").read_text())
    assert (row["contributor"], row["outcome"]) == ("desk", "accepted")
