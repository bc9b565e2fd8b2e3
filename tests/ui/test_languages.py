from driver import entering
from virgule.ui.dialogs import open_file

GERMAN = "ich glaube dass die straße nach berlin gesperrt ist wir nehmen deshalb den zug"
CHINESE = "因为今天下雨所以我们没有去公园你明天有时间吗"


def language(app, position=0):
    return app.session.review.pack_at(position).language


def test_chinese_is_reviewed_and_edited_without_gaining_spaces(app):
    app.open(CHINESE)
    app.press("F7", "Tab", "Tab", "Tab")
    assert app.text == "因为今天下雨，所以我们没有去公园。你明天有时间吗？"
    app.caret_after("今天")
    app.editor.insertPlainText("一直")
    assert app.workspace.document.transcript.text.startswith("因为今天一直下雨，所以")


def test_chinese_spaces_and_narrow_marks_give_way_to_accepted_marks(app):
    app.open(heard := "因为今天下雨,所以我们没有去公园 你明天有时间吗")
    assert (1, "，") in [(chip.end - chip.start, chip.ghost) for chip in app.editor.chips]
    app.press("F7", "Tab", "Tab", "Tab")
    assert app.text == "因为今天下雨，所以我们没有去公园。你明天有时间吗？"
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.text == heard


def test_a_chinese_mark_is_drawn_between_its_characters(app):
    app.open(CHINESE)
    chip = next(chip for chip in app.editor.chips if chip.ghost == "，")
    box, following = app.editor.chip_boxes(chip)[0], app.editor.word_box(chip.placed.position + 1)
    width = app.editor.fontMetrics().horizontalAdvance("雨")
    assert app.editor.word_box(chip.placed.position).left() + width <= box.left() + 1
    assert box.right() <= following.left()


def test_a_mark_that_replaces_another_does_not_cover_the_next_character(app):
    app.open("因为今天下雨,所以我们没有去公园。")
    (chip,) = app.editor.chips
    box = app.editor.chip_boxes(chip)[0]
    assert box.width() > app.editor.fontMetrics().horizontalAdvance(",") + 4
    assert box.right() <= app.editor.word_box(chip.placed.position + 1).left()


def test_tab_puts_both_ends_of_a_spanish_question(app):
    app.open("Muchas gracias, señor presidente. Por qué no ha venido usted hoy")
    assert {chip.ghost for chip in app.editor.chips} == {"¿", "?"}
    app.press("F7", "Tab")
    assert app.text.endswith("¿Por qué no ha venido usted hoy?")
    app.press("Ctrl+Z")
    assert app.text.endswith(". Por qué no ha venido usted hoy")


def test_pasting_into_an_empty_document_finds_its_language(app):
    app.open("")
    app.editor.insertPlainText(GERMAN)
    app.settle()
    assert language(app) == "de"


def test_the_users_choice_of_language_is_kept_by_a_project(app):
    app.open(GERMAN)
    app.will_answer(entering("Polish"), project := app.folder / "talk.virgule")
    app.window.commands["language"].trigger()
    app.window.commands["save_as"].trigger()
    open_file.open_paths(app.window.context, [project])
    app.settle()
    assert language(app) == "pl"


def test_a_paragraphs_language_can_be_set_and_undone(app):
    app.open(f"{GERMAN}\n\nno tak")
    app.caret_after("no t")
    app.will_answer(entering("Polish"))
    app.window.commands["paragraph_language"].trigger()
    app.settle()
    assert (language(app), language(app, -1)) == ("de", "pl")
    app.press("Ctrl+Z")
    app.settle()
    assert language(app, -1) == "de"
