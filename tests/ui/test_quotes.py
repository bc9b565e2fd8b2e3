from itertools import pairwise

import pytest

from quoting import SAID, bare_words, expect
from virgule.transcript.marks import Mark, Quotation


@pytest.fixture
def app(app):
    app.open(bare_words(SAID))
    expect(app.editor.review, SAID)
    app.editor.refresh()
    return app


def test_both_ends_are_drawn_clear_of_the_marks_and_words(app):
    ghosts = sorted(
        ((app.editor.chip_boxes(chip)[0], chip.ghost) for chip in app.editor.chips if chip.ghost),
        key=lambda each: each[0].left(),
    )
    assert [ghost for _, ghost in ghosts] == [",", '"', ".", '"', "."]
    assert all(one.right() <= other.left() for (one, _), (other, _) in pairwise(ghosts))
    assert ghosts[3][0].right() < app.editor.word_box(6).left()


def test_tab_takes_the_mark_and_then_the_pair(app):
    app.press("Tab", "Tab", "Tab")
    assert app.current == ("dawn.", Quotation.SPEECH)
    app.press("Tab", "Tab")
    assert app.text == 'She said, "We sail at dawn." Nobody argued.'
    assert app.corrections(5, "aspect")[3] == ("quote",)
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.text == "She said, we sail at dawn. Nobody argued"


def test_stepping_reaches_a_pair_behind_a_mark_and_rejects_it_alone(app):
    seen = []
    for key in ("F7", "F7", "F7", "F7", "Shift+F7", "Shift+F7", "F7"):
        app.press(key)
        seen.append(app.current[1])
    stop, pair = Mark.STOP, Quotation.SPEECH
    assert seen == [Mark.COMMA, stop, pair, stop, pair, stop, pair]
    app.press("Del")
    assert app.current == ("argued", stop)
    app.press("Ctrl+Home", "Ctrl+Return")
    assert app.text == "She said, we sail at dawn. Nobody argued."


def test_the_capital_of_a_quotation_is_shown_as_it_will_be(app):
    def width_of_we():
        app.editor.catch_up()
        return app.editor.word_box(2).width()

    suggested = width_of_we()
    app.press("Ctrl+Return")
    at = app.text.index("We")
    assert suggested == pytest.approx(app.editor.box(at, at + 2).width(), abs=2)
