from support import read
from virgule.ui.dialogs.version_report import report
from virgule.ui.theme import load_theme


def first_shown(app):
    shown = []
    app.will_answer(lambda dialog: (shown.append(dialog.changes.toPlainText()), dialog.reject()))
    app.window.commands["versions"].trigger()
    return shown[0]


def test_an_earlier_version_is_previewed_and_restored(app):
    def restore_the_first(dialog):
        dialog.list.setCurrentRow(dialog.list.count() - 1)
        app.asked.append(dialog.preview.toPlainText())
        dialog.accept()

    app.open("we are back")
    app.press("Tab", "Tab")
    app.settle()
    app.press("Ctrl+S")
    app.will_answer(restore_the_first)
    app.window.commands["versions"].trigger()
    assert app.asked == ["we are back"] == [app.text]
    assert app.window.isWindowModified()


def test_a_version_shows_what_restoring_it_would_change(app):
    def read_the_first(dialog):
        dialog.list.setCurrentRow(dialog.list.count() - 1)
        app.asked.extend(dialog.changes.toPlainText().splitlines())
        dialog.reject()

    app.open("we met " + "and talked " * 20 + "until <b>dawn")
    app.type("so ")
    app.caret_after("dawn")
    app.type("!")
    app.will_answer(read_the_first)
    app.window.commands["versions"].trigger()
    assert app.asked[0].startswith("Restoring changes 2 places")
    assert app.asked[1] == "so we met and talked and talked and …"
    assert app.asked[2].endswith("talked until <b>dawn!<b>dawn")


def test_the_dialog_opens_on_a_version_that_differs(app):
    app.open("we met")
    app.type("so ")
    app.workspace.document.save()
    assert "so we met" in first_shown(app)


def test_words_that_would_come_back_on_the_record_are_told_beside_other_changes(app):
    app.open("we met\n\nthe mayor signed")
    app.type("so ")
    app.press("Ctrl+End", "Ctrl+Shift+X")
    shown = first_shown(app)
    assert "what is off the record" in shown and "1 place" in shown


def test_captions_that_end_at_another_time_differ():
    theme, srt = load_theme("light"), "1\n00:00:01,000 --> 00:00:02,000\nwe met\n"
    present, version = read(srt), read(srt)
    assert report(present, version, theme) == ""
    version.cues[0] = version.cues[0]._replace(end=3000)
    assert "captions" in report(present, version, theme)
