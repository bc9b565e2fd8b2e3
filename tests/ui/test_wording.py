import pytest
from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QApplication

from support import bare, subrip
from virgule.transcript.suggestion import Aspect
from virgule.ui.features.wording.feature import Wording


def settle(app):
    app.editor.refresh()
    app.wait(lambda: not app.session.busy)


def run(app, *commands):
    for name in commands:
        app.window.commands[name].trigger()
    settle(app)


def wordings(app):
    pending = app.session.review.suggestions()
    return [(s.runner_up, s.value) for _, s in pending if s.aspect is Aspect.WORDING]


def terms(app):
    return app.window.target(Wording).panel.terms.lines.stringList()


def underlined(app):
    settle(app)
    block, wave = app.editor.document().begin(), QTextCharFormat.UnderlineStyle.WaveUnderline
    waves = (each for each in block.layout().formats() if each.format.underlineStyle() == wave)
    return [block.text()[each.start : each.start + each.length] for each in waves]


def test_wordings_are_off_until_asked_for_and_are_reviewed_like_any_other(app):
    text = "We paid, um, twenty five dollars for the the boat."
    app.open(text)
    assert wordings(app) == []
    run(app, "clean_read", "figures")
    assert wordings(app) == [("um,", ""), ("twenty five dollars", "$25"), ("the", "")]
    assert app.text.strip() == text

    app.caret_after("dollars for ")
    app.press("Delete")
    app.caret_after("um, ")
    assert app.workspace.panel.title.text() == "Money: “$25”"
    app.press("Tab")
    settle(app)
    assert app.text.strip() == "We paid, um, $25 for the the boat."
    assert wordings(app) == [("um,", "")]
    app.press("Ctrl+Z")
    assert app.text.strip() == text
    run(app, "clean_read", "figures")
    assert wordings(app) == []


def test_tab_skips_no_wording_that_follows_a_dropped_word(app):
    app.open("We paid um twenty five dollars for uh it.")
    run(app, "clean_read", "figures")
    app.caret_after("We paid ")
    app.press("Tab")
    assert app.current == ("twenty", "$25")


@pytest.mark.parametrize(
    ("text", "left"),
    [("um so we we left um", "so we left"), ("um", ""), ("we left\n\nuh", "we left")],
)
def test_accepting_a_clean_read_survives_the_loss_of_words(app, text, left):
    app.open(text)
    app.will_answer("Accept All")
    run(app, "clean_read", "accept_clean_read")
    assert bare(app.text).strip() == left
    assert app.asked[0].startswith("Delete ")


def test_no_bulk_accept_changes_a_word_but_each_kind_has_its_own(app):
    app.open(text := "um the boat cost uh twenty five dollars")
    run(app, "clean_read", "figures")
    app.press("Ctrl+Return")
    app.workspace.bulk.above(0)
    assert bare(app.text).strip() == text
    app.will_answer("Accept All")
    run(app, "accept_figures")
    assert app.asked == ["Write 3 words as figures?"]
    assert bare(app.text).strip() == "um the boat cost uh $25"


def test_a_compound_gets_its_hyphens_only_on_its_own_accept(app):
    app.open(text := "a long term plan for a state of the art boat")
    settle(app)
    assert [new for _, new in wordings(app)] == ["long-term", "state-of-the-art"]
    app.press("Ctrl+Return")
    assert app.text.strip() == text.capitalize() + "."
    app.will_answer("Accept All")
    run(app, "accept_hyphens")
    assert app.text.strip() == "A long-term plan for a state-of-the-art boat."


@pytest.mark.real_model
def test_the_english_model_tells_a_compound_from_the_same_words_apart(app):
    app.open("the firm hired a well known lawyer because its troubles were well known")
    settle(app)
    assert wordings(app) == [("well known", "well-known")]


@pytest.mark.parametrize(
    "text", ["It is a long term plan.", subrip("it is a long", "term plan"), "a long [cough] term"]
)
def test_no_hyphen_is_suggested_in_a_persons_text_or_across_a_break(app, text):
    app.open(text)
    settle(app)
    assert wordings(app) == []


def test_hyphens_can_be_switched_off(app):
    app.open("a long term plan")
    run(app, "hyphens")
    assert wordings(app) == []


def test_a_term_is_added_by_key_and_serves_the_next_document(app):
    app.open("We like kubernetes a lot.")
    app.caret_after("kuber")
    app.press("Ctrl+G", "Home", "Delete")
    app.type("K")
    app.press("Return")
    assert terms(app) == ["Kubernetes"]
    app.press("Return")
    assert app.editor.hasFocus()
    app.open("We run cooper netties here.", "next.txt")
    settle(app)
    assert wordings(app) == [("cooper netties", "Kubernetes")]

    app.press("Ctrl+Shift+G", "Tab", "Down", "Space", "Delete")
    settle(app)
    assert (terms(app), wordings(app)) == ([], [])
    app.push("Put Back")
    assert terms(app) == ["Kubernetes"]


def test_a_second_term_does_not_overwrite_the_selected_first(app):
    app.open("Grafana is slow.")
    app.press("Ctrl+Shift+Right", "Ctrl+G")
    app.type("\rYale\r\r")
    assert (terms(app), app.text.strip()) == (["Grafana", "Yale"], "Grafana is slow.")
    assert app.editor.hasFocus() and not app.editor.textCursor().hasSelection()


def test_terms_are_imported_and_proposed_and_nothing_is_stored_unasked(app, home, tmp_path):
    app.open("We met Olga Tokarczuk and saw Grafana there.")
    run(app, "propose_terms")
    assert not (home / "glossaries").exists()
    app.press("Return")
    assert terms(app) == ["Grafana"]
    (path := tmp_path / "names.csv").write_text("name,heard as\nSiobhan,shove on\n")
    app.will_answer(path)
    run(app, "import_terms")
    assert terms(app) == ["Grafana", "Siobhan = shove on"]


def test_each_profile_has_its_own_glossary(app):
    app.open("We run cooper netties here.")
    app.press("Ctrl+Shift+G")
    app.type("Kubernetes\r")
    app.window.context.profile.switch("Another client")
    app.wait(lambda: not terms(app))
    settle(app)
    assert wordings(app) == []
    app.window.context.profile.switch("Default")
    app.wait(lambda: terms(app))
    settle(app)
    assert wordings(app) == [("cooper netties", "Kubernetes")]


def test_a_damaged_glossary_is_reported_and_not_overwritten(app, home):
    app.open("We like it.")
    app.press("Ctrl+Shift+G")
    app.type("Yale\r")
    (path,) = (home / "glossaries").iterdir()
    path.write_text("{damaged")
    app.type("Grafana\r")
    assert "cannot be read" in app.workspace.notices.texts["glossary"]
    assert path.read_text() == "{damaged"


def test_misspellings_are_underlined_and_corrected_by_key(app):
    app.open("We did not recieve the colour letter from Tokarczuk, so we were very flumoxed.")
    assert underlined(app) == ["recieve", "flumoxed."]
    app.press("Ctrl+;")
    app.wait(lambda: (menu := QApplication.activePopupWidget()) and menu.activeAction())
    app.qtbot.keyClick(QApplication.activePopupWidget(), "\r")
    assert "not receive the" in app.text
    app.press("Ctrl+Shift+F7")
    settle(app)
    assert app.words[app.editor.caret_word()].text == "flumoxed."
    app.press("Ctrl+;")
    app.qtbot.keyClick(QApplication.activePopupWidget(), "a")
    assert underlined(app) == []
    app.press("Ctrl+Z")
    assert underlined(app) == ["recieve"]
    run(app, "spelling")
    assert underlined(app) == []


def test_the_commands_bear_an_empty_document(app):
    app.open("x")
    app.press("Ctrl+A", "Delete")
    run(app, "correct_spelling")
    assert app.window.status.currentMessage() == "No word is misspelled."
    run(app, "add_term", "propose_terms")
    assert "no new names" in app.window.status.currentMessage()


def test_names_in_a_bare_transcript_are_not_underlined(app):
    app.open("my name is olga tokarczuk and i did not recieve a letter from mister kowalczyk")
    assert underlined(app) == ["recieve"]


def test_a_paragraph_is_checked_in_its_own_language(app, home):
    (folder := home / "dictionaries").mkdir(parents=True)
    (folder / "it_IT.aff").write_text("SET UTF-8\n")
    (folder / "it_IT.dic").write_text("3\nuna\nbella\ngiornata\n")
    app.open("una bella giornatta\n\nIt is a fine day, and we have to say that it is.")
    words = app.workspace.document.transcript
    words.splice(0, 3, [word._replace(language="it") for word in app.words[:3]])
    settle(app)
    assert underlined(app) == ["giornatta"]
