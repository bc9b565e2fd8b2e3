import random
import shutil
from dataclasses import replace

import numpy as np
import pytest

import virgule
from habits import house_style, passages, queue_text, stored
from support import bare, interview, read
from virgule.errors import VirguleError
from virgule.evaluation.comparison import Conditions, compare, restored
from virgule.learning import gate
from virgule.learning.database import opened
from virgule.learning.erasure import forget
from virgule.learning.examples import Example, WordVectors
from virgule.learning.finished_texts import queue_finished, queue_passages
from virgule.learning.heads import fitted_head, tempered
from virgule.learning.passages import Passage, Seen
from virgule.learning.personal_pack import personalised
from virgule.learning.profiles import DEFAULT, activate
from virgule.learning.quick import learn_quickly
from virgule.learning.terms import Use, collect_terms
from virgule.learning.versions import Shelf
from virgule.suggest.decode.pauses import FEATURES
from virgule.suggest.packs.head import CASES, MARKS, WIDTH, Head
from virgule.suggest.packs.pack import Pack, installed_pack
from virgule.suggest.stretch import Stretch
from virgule.suggest.taggers.encoder import EncoderTagger
from virgule.training.labels import UNKNOWN
from virgule.transcript.marks import Mark
from virgule.transcript.transcript import NO_LEARNING_FACT

RAW = "i think the zorblat ladder is broken"


def test_looking_for_a_version_creates_nothing(pack, home):
    assert personalised(pack) is pack
    assert not home.exists()


def test_a_name_is_learned_for_one_profile_and_can_be_rolled_back(pack):
    queue_text(house_style(30))
    version = learn_quickly(pack, DEFAULT).version
    assert version.wrong_after < version.wrong_before
    assert "ZorBlat" in virgule.restore(RAW)
    assert "no new corrections" in learn_quickly(pack, DEFAULT).message
    activate("Another client")
    assert "ZorBlat" not in virgule.restore(RAW)
    activate("default")
    Shelf.of(DEFAULT, "en").use(None)
    assert "ZorBlat" not in virgule.restore(RAW)
    Shelf.of(DEFAULT, "en").use(version)
    assert "ZorBlat" in virgule.restore(RAW)


def test_a_name_from_one_document_of_many_is_learned(pack):
    for number, name in enumerate(("old", "ZorBlat", "new")):
        queue_text(house_style(24, number, name), name)
    assert learn_quickly(pack, DEFAULT).version and "ZorBlat" in personalised(pack).terms


def test_an_earlier_term_goes_once_the_user_writes_it_otherwise():
    uses = [Use("apex", "apex", 0.9), None, Use("ohio", "Ohio", 0.99)]
    assert collect_terms(uses, ["Apex", "Ohio", "ZorBlat"]) == ["Ohio", "ZorBlat"]


def test_learning_scores_a_passage_as_tagging_scores_its_bare_text():
    for language, text, raw in [
        ("fr", "Il a dit « oui », puis “non”.", "il a dit « oui » puis “non”"),
        ("zh", "我们今天说“谢谢”，然后回家。", "我们今天说“谢谢”然后回家"),
    ]:
        pack, words = installed_pack(language), read(text).words
        seen = Seen.READ * len(words)
        example = Example.of(Passage.of(words, seen, seen), pack.conventions)
        tagger, met = EncoderTagger(pack), read(raw).words
        stretch = Stretch(met, 0, range(len(met)))
        learned = WordVectors.of(example, tagger).scores(pack.head)
        assert np.allclose(learned, tagger.score(stretch)[stretch.positions], atol=0.05)


def test_the_head_learns_a_rule_and_stays_where_there_is_no_evidence():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(2000, 8)).astype(np.float32)
    head = Head.untimed(np.zeros((8, WIDTH), np.float32), np.zeros(WIDTH, np.float32))
    marks, unknown = (vectors[:, 3] > 0).astype(int), np.full(1000, UNKNOWN)
    fitted = fitted_head(head, vectors[:1000], np.zeros((1000, FEATURES)), marks[:1000], unknown)
    scores = fitted.scores(vectors[1000:])
    assert np.mean(scores[:, MARKS].argmax(axis=1) == marks[1000:]) > 0.95
    assert not scores[:, MARKS.stop :].any()


def test_a_learned_head_suggests_no_mark_that_is_less_likely_than_none(pack, tmp_path):
    (example,) = gate.general_text(pack, "check")[:1]
    scores = np.zeros((len(example.forms), WIDTH), np.float32)
    scores[:, MARKS] = np.where(np.arange(len(Mark)) == example.marks[:, None], 0, -20)
    scores[0, MARKS] = np.log([0.55, 0.45, *[1e-9] * (len(Mark) - 2)])
    example = replace(example, cases=np.full_like(example.cases, UNKNOWN))
    pack.head.save(tmp_path / "head.npz")

    def adds_comma(used, fitted=False):
        return gate.mistakes(example, scores, used, gate.favouring([]), fitted).wrong[0]

    assert adds_comma(pack)
    assert not adds_comma(replace(pack, learned=tmp_path)) and not adds_comma(pack, fitted=True)


def scrambled(text, seed):
    rng = random.Random(seed)
    words = (word + rng.choice(["", "", "", "", ",", ".", "?"]) for word in bare(text).split())
    return " ".join(word.title() if rng.random() < 0.15 else word for word in words)


SCRIPT = " ".join(interview())


@pytest.mark.parametrize(
    "texts",
    [
        [scrambled(SCRIPT, 1), scrambled(house_style(40), 2)],
        [SCRIPT, SCRIPT.translate(str.maketrans(",.", ".,"))],
    ],
    ids=["random", "contradictory marks"],
)
def test_bad_corrections_are_refused(pack, texts):
    for number, text in enumerate(texts):
        queue_text(text, f"document {number}")
    learn_quickly(pack, DEFAULT)  # The names in the texts may make a version.
    assert np.array_equal(personalised(pack).head.weights, pack.head.weights)


def test_a_name_that_documents_contradict_each_other_on_is_not_learned(pack):
    for name in ("ZorBlat", "zorblat"):
        queue_text(house_style(30, name=name), name)
    queue_text(house_style(30, 1, "QuiVex"), "other")
    learn_quickly(pack, DEFAULT)
    # Without a learned head, `report` is rightly learned in lower case.
    assert [term for term in personalised(pack).terms if term != "report"] == ["QuiVex"]


def test_a_model_that_loses_its_sentences_fails_the_general_check(pack, tmp_path):
    bias = pack.head.bias + 8 * np.eye(WIDTH, dtype=np.float32)[0]
    replace(pack.head, bias=bias).save(tmp_path / "head.npz")
    assert "general check" in gate.general_objection(pack, replace(pack, learned=tmp_path))


def test_forgetting_takes_the_versions_that_learned_from_a_document_and_no_others(pack, home):
    queue_text(house_style(30), "first")
    learn_quickly(pack, DEFAULT)
    queue_text(house_style(30, 1, "QuiVex"), "second")
    learn_quickly(pack, DEFAULT)
    assert {"ZorBlat", "QuiVex"} <= set(personalised(pack).terms)
    with opened() as database:
        assert forget(database, ["second"]).versions == 1
    assert b"quivex" not in stored(home)
    assert "ZorBlat" in personalised(pack).terms


def test_what_is_forgotten_during_learning_never_becomes_a_version(pack, home):
    def forget_all(*_):
        with opened() as database:
            forget(database, None)

    queue_text(house_style(30))
    assert learn_quickly(pack, DEFAULT, forget_all).version is None
    assert b"zorblat" not in stored(home)


def test_an_ngram_pack_learns_terms(tmp_path, home):
    from virgule.training.ngram import build_ngram_pack
    from virgule.training.recipe import NgramRecipe

    (tmp_path / "talk").mkdir()
    (tmp_path / "talk/a.txt").write_text(house_style(300, name="old"))
    recipe = NgramRecipe(kind="ngram", language="en", name="Small", sources={"talk": 1})
    build_ngram_pack(recipe, tmp_path, tmp_path / "pack")
    queue_text(house_style(30))
    small = Pack.open(tmp_path / "pack")
    assert learn_quickly(small, DEFAULT).version
    assert "ZorBlat" in personalised(small).terms
    shutil.rmtree(personalised(small).learned)
    assert personalised(small) is small


def test_only_what_a_person_finished_is_queued(tmp_path):
    (path := tmp_path / "talk.txt").write_text(bare(SCRIPT))
    with pytest.raises(VirguleError, match="too few marks"):
        queue_finished(path, DEFAULT)
    path.write_text(virgule.restore(bare(SCRIPT + " " + house_style(20))))
    with pytest.raises(VirguleError, match="model's own"):
        queue_finished(path, DEFAULT)
    marked = read(SCRIPT)
    marked.facts[NO_LEARNING_FACT] = "yes"
    with pytest.raises(VirguleError, match="not to be learned"):
        queue_passages([marked], "a", DEFAULT, None)
    assert passages() == []


def test_a_finished_file_replaces_itself_and_keeps_its_secrets(home):
    transcript = read(house_style(10) + " The Lighthouse is empty. " + house_style(10, 1))
    transcript.words = [w._replace(off_record="Light" in w.text) for w in transcript.words]
    for _ in range(2):
        assert queue_passages([transcript], "a", DEFAULT, "en") == len(transcript.words) - 1
    assert len(passages()) == 2 and b"lighthouse" not in stored(home)
    queue_text(house_style(10).lower())
    assert [set(each.cases) for each in passages()] == [{"u"}]


def test_text_without_spaces_or_capitals_is_labelled_by_character(pack):
    (example, *_) = gate.general_text(replace(pack, language="zh"), "check")
    assert example.keys[:3] == ["我", "们", "四"] and set(example.cases) == {UNKNOWN}
    assert example.keys[example.marks.tolist().index(Mark.STOP)] == "水"


def test_a_head_that_is_too_sure_is_softened_to_how_often_it_is_right(pack):
    scores = np.full((1000, WIDTH), -30.0)
    scores[:, :2] = 0, 3
    marks, cases = (np.arange(1000) % 10 > 0).astype(int), np.full(1000, UNKNOWN)
    scale = tempered(replace(pack.head, bias=np.ones(WIDTH)), scores, marks, cases).bias
    assert 1 / (1 + np.exp(-3 * scale[1])) == pytest.approx(0.9, abs=0.01)
    assert scale[CASES.start] == 1


def test_the_gate_counts_about_the_mistakes_that_a_user_would_meet(pack):
    transcript = read(SCRIPT)
    read_all = Seen.READ * len(transcript.words)
    parts = Passage.of(transcript.words, read_all, read_all).cut(range(len(read_all)), 120)
    counted = sum(sum(gate.errors_of(Example.of(part, pack.conventions), pack)) for part in parts)
    pairs = compare(transcript, restored(transcript, pack, Conditions()))
    met = sum((each.mark, each.core) != (each.true_mark, each.true_core) for each in pairs)
    assert counted == pytest.approx(met, abs=6)
