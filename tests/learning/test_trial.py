"""A version that harms the next text, or is damaged, does not stay in use."""

import pytest
from typer.testing import CliRunner

import virgule
from habits import house_style, queue_text
from support import bare
from virgule.cli.main import app
from virgule.learning.database import opened
from virgule.learning.personal_pack import personalised
from virgule.learning.profiles import DEFAULT
from virgule.learning.quick import learn_quickly
from virgule.learning.summary import survey
from virgule.learning.trial import check_trial
from virgule.learning.versions import Shelf


@pytest.fixture
def shelf(pack):
    queue_text(house_style(30))
    assert learn_quickly(pack, DEFAULT).version
    return Shelf.of(DEFAULT, "en")


def surveyed():
    with opened() as database:
        return survey(database, DEFAULT, in_full=False)


def test_a_version_that_wins_stays_and_one_that_loses_is_withdrawn(pack, shelf):
    queue_text(house_style(10, 1), "like it")
    assert surveyed().untried > 0
    assert check_trial(pack, DEFAULT) is None and shelf.current()
    assert surveyed().untried == 0 and shelf.trial().wrong < shelf.trial().rival_wrong
    queue_text(virgule.restore(bare(house_style(50, 2)), model=pack.folder), "as the pack has it")
    assert "went back to the base model" in check_trial(pack, DEFAULT)
    assert personalised(pack) is pack and "Withdrawn" in surveyed().models[0].record
    shelf.use(shelf.versions()[0])
    assert check_trial(pack, DEFAULT) is None and shelf.current()


@pytest.mark.parametrize("name", ["head.npz", "version.json", None])
def test_a_damaged_version_is_named_and_skipped_and_can_be_replaced(shelf, name):
    folder = shelf.current_folder()
    (folder / name).write_bytes(b"\xff damaged") if name else (folder / "terms.txt").unlink()
    result = CliRunner().invoke(app, ["restore", "-"], input="where did you go")
    assert (result.exit_code, result.stdout) == (0, "Where did you go?")
    assert str(folder) in result.stderr and "is damaged" in result.stderr
    assert surveyed().profile == DEFAULT
    assert "is in use" in CliRunner().invoke(app, ["learn"]).stderr
