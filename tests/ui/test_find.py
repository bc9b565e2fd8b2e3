def shaded(app):
    return [each.cursor.selectedText() for each in app.editor.extraSelections()]


def test_find_ignores_marks_and_shades_every_match(app):
    app.open("🙂 Good morning, everybody. I said morning everybody!")
    bar = app.workspace.find_bar
    app.press("Ctrl+F")
    app.type("morning everybody")
    assert bar.outcome.text() == "1 of 2"
    assert shaded(app) == ["morning, everybody", "morning everybody"]
    bar.match_marks.click()
    assert shaded(app) == ["morning everybody"]
    app.editor.type_over(0, 0, "morning everybody ")
    app.wait(lambda: len(shaded(app)) == 2)
    app.press("Esc")
    assert shaded(app) == []


def test_matches_are_shaded_as_they_scroll_into_view(app):
    app.open("A heron.\n\n" + "It rained.\n\n" * 60 + "Two Herons.")
    app.press("Ctrl+F")
    app.type("heron")
    assert shaded(app) == ["heron"]
    bar = app.editor.verticalScrollBar()
    bar.setValue(bar.maximum())
    assert shaded(app) == ["Heron"]


def test_replace_all_leaves_matches_with_other_marks(app):
    app.open("It was new. York is far from new york, well, well.")
    bar = app.workspace.find_bar
    app.press("Ctrl+F")
    app.type("new york")
    bar.replacement.setText("New York")
    app.push("Replace All")
    assert app.text == "It was new. York is far from New York, well, well."
    assert bar.outcome.text() == "Replaced 1, and left 1 with other marks or accents"
    bar.field.selectAll()
    app.type("well,")
    bar.replacement.setText("oh")
    app.push("Replace")
    assert app.text.endswith("New York, oh well.")
