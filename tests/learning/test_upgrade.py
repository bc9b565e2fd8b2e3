"""What an earlier release learned, before and after its pack is replaced."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import virgule
from habits import FORMER_PACK, dump, house_style, learned_earlier, passages, queue_text, stored
from virgule.cli.main import app
from virgule.learning import quick
from virgule.learning.database import opened
from virgule.learning.erasure import forget
from virgule.learning.lessons import mishearings
from virgule.learning.personal_pack import personalised
from virgule.learning.profiles import DEFAULT
from virgule.learning.quick import learn_quickly
from virgule.learning.versions import Shelf, fingerprint
from virgule.suggest.packs.pack import ENCODER, HEAD

RAW = "i think the zorblat ladder is broken"


def run(*arguments):
    result = CliRunner().invoke(app, arguments, input=RAW, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_a_learned_version_of_format_1_opens_whole(pack, home):
    folder, former = learned_earlier(home), replace(pack, id=FORMER_PACK)
    shelf = Shelf.of(DEFAULT, "en")
    (version,) = shelf.versions()
    assert (version.kind, version.number, version.words, version.wrong_after) == (
        "quick",
        1,
        119,
        0,
    )
    assert version.documents == [fingerprint("finished")]
    assert shelf.last_tried(former) and not shelf.to_learn_again(former)
    assert personalised(former).terms == ["ZorBlat"]
    stored = np.load(folder / HEAD)["weights"]
    assert np.array_equal(personalised(former).head.weights[:, : stored.shape[1]], stored)


@pytest.mark.parametrize("kind", ["quick", "deep"])
def test_a_new_pack_gets_the_terms_and_none_of_the_weights(pack, home, kind):
    folder = learned_earlier(home, kind)
    files = {path: path.read_bytes() for path in folder.iterdir()}
    restored = run("restore", "-")
    (told,) = restored.stderr.splitlines()
    assert "ZorBlat" in restored.stdout
    assert told.endswith("run virgule learn" + " --deep" * (kind == "deep"))
    assert [personalised(pack).file(name) for name in (HEAD, ENCODER)] == [
        pack.file(name) for name in (HEAD, ENCODER)
    ]
    said = run("learn").stderr
    assert ("virgule learn --deep" in said) == (kind == "deep")
    assert "ZorBlat" in virgule.restore(RAW) and personalised(pack).file(ENCODER).parent != folder
    assert files == {path: path.read_bytes() for path in folder.iterdir()} and passages()
    assert run("restore", "-").stderr == ""


def test_inherited_terms_outlast_new_versions_but_not_their_document(pack, home):
    learned_earlier(home, "deep")
    with opened() as database:
        database.execute("DELETE FROM passages")
    for number, name in enumerate(("QuiVex", "PloDex"), 2):
        queue_text(house_style(30, number, name), name)
        assert learn_quickly(pack, DEFAULT).version.number == number
        assert {"ZorBlat", name} <= set(personalised(pack).terms)
        assert personalised(pack).file(ENCODER) == pack.file(ENCODER)
    with opened() as database:
        forget(database, ["finished"])
    assert b"zorblat" not in stored(home)


def test_no_word_vector_of_the_former_pack_is_used_or_kept(pack, home, monkeypatch):
    monkeypatch.setattr(quick, "_MOST_WORDS", 10)
    learned_earlier(home)
    queue_text(house_style(4, 1), "newer")
    learn_quickly(pack, DEFAULT)
    ((encoder,),) = dump(home / "corrections.sqlite", "SELECT encoder FROM vectors")
    assert encoder.startswith(pack.id)


def test_the_earlier_version_can_be_turned_off_and_on(home):
    learned_earlier(home)
    (listed,) = (e for e in json.loads(run("models", "list", "--json").stdout) if "-" in e["name"])
    assert listed["in_use"] and "only its terms" in listed["about"]
    run("models", "reset")
    assert "ZorBlat" not in virgule.restore(RAW)
    assert "terms alone" in run("models", "use", "en-1").stderr
    assert "ZorBlat" in virgule.restore(RAW)


def test_the_third_queue_and_a_version_of_format_2_open_whole(pack, home):
    shutil.copytree(Path(__file__).with_name("learned-2"), home / "learned")
    shutil.copy(Path(__file__).with_name("queue-3.sqlite"), home / "corrections.sqlite")
    learned = personalised(replace(pack, id=FORMER_PACK))
    assert learned.lessons == (["QuiVex"], {"after so": False}, None)
    assert not learned.has_learned_head and Shelf.of(DEFAULT, "en").trial().rival_wrong == 14
    with opened() as database:
        assert mishearings(database, DEFAULT) == [("lis bon", "Lisbon")]
