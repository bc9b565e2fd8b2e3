"""Deep learning on a tiny pack with random weights, made here."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from tokenizers import Tokenizer

from habits import house_style, learned_earlier, queue_text, stored
from virgule.errors import VirguleError
from virgule.learning import deep, gate
from virgule.learning.database import opened
from virgule.learning.erasure import forget
from virgule.learning.personal_pack import personalised
from virgule.learning.profiles import DEFAULT
from virgule.learning.quick import learn_quickly
from virgule.suggest.packs.head import WIDTH, Head
from virgule.suggest.packs.pack import ENCODER, HEAD, LEXICON, MANIFEST, TOKENIZER, Pack
from virgule.suggest.taggers.pieces import PieceCutter

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")

from virgule.training.adapter import loop, windows  # noqa: E402
from virgule.training.export import export_encoder  # noqa: E402
from virgule.training.network import WordEncoder  # noqa: E402


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, pack):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    folder, encoder = tmp_path_factory.mktemp("tiny"), WordEncoder.__new__(WordEncoder)
    torch.nn.Module.__init__(encoder)  # Without the pretrained weights.
    config = transformers.RobertaConfig(
        vocab_size=Tokenizer.from_file(str(pack.file(TOKENIZER))).get_vocab_size(),
        hidden_size=32,
        intermediate_size=64,
        num_attention_heads=2,
        num_hidden_layers=2,
        initializer_range=0.1,
    )
    encoder.body, encoder.projection = transformers.RobertaModel(config), torch.nn.Linear(96, 64)
    places = torch.arange(1, 59)
    sample = {"ids": torch.randint(config.vocab_size, (4, 60)), "first": places, "last": places}
    export_encoder(encoder, 60, 4, folder / ENCODER, [sample])
    weights = np.random.default_rng(0).normal(0, 0.3, (64, WIDTH)).astype(np.float32)
    Head.untimed(weights, np.zeros(WIDTH, np.float32)).save(folder / HEAD)
    for name in (TOKENIZER, LEXICON):
        shutil.copy(pack.file(name), folder)
    manifest = json.loads(pack.file(MANIFEST).read_bytes())
    (folder / MANIFEST).write_text(
        json.dumps(manifest | {"id": "en-tiny", "window": 60, "margin": 8})
    )
    return Pack.open(folder)


def test_the_rebuilt_network_answers_as_the_pack_before_and_after_tuning(tiny, tmp_path):
    example = gate.general_text(tiny, "check")[0]
    tiny, words = replace(tiny, sees_quotes=True), list(example.stretch.words[:20])
    words[3] = words[3]._replace(text=f'"{words[3].text}"')
    example = replace(example, stretch=replace(example.stretch, words=words))
    lesson = windows.LabelledStretch(example.stretch, example.marks[:20], example.cases[:20])
    cutter = PieceCutter(Tokenizer.from_file(str(tiny.file(TOKENIZER))))
    cut = list(windows.windows_of(lesson, tiny, cutter))
    run = loop.Tuning(tiny, [lesson] * 30, [])
    run.run(tmp_path / "checkpoint", lambda *_: None)
    run.write(tmp_path)
    with torch.no_grad():
        states = run.network.frozen_states(cut)
        before, after = (run.network(states, cut, adapted).numpy() for adapted in (False, True))
    change = np.abs(after - before).mean()
    assert np.abs(gate.tagged(example, tiny)[:20] - before).mean() < change / 10
    tuned = replace(tiny, learned=tmp_path)
    assert np.abs(gate.tagged(example, tuned)[:20] - after).mean() < change / 10


def test_a_stopped_run_resumes_to_the_same_model_and_quick_learning_builds_on_it(
    tiny, home, monkeypatch
):
    def stop_halfway(share):
        if share >= 0.5:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_CHECKPOINT_EVERY_S", 0)
    for profile in (DEFAULT, "Unbroken"):
        queue_text(house_style(300), profile, profile)
    with pytest.raises(KeyboardInterrupt):
        deep.learn_deeply(tiny, DEFAULT, stop_halfway)
    assert personalised(tiny) is tiny
    steps = []
    resumed = deep.learn_deeply(tiny, DEFAULT, steps.append).version
    unbroken = deep.learn_deeply(tiny, "Unbroken").version
    assert steps[0] == pytest.approx(0.5, abs=0.1)
    assert resumed.wrong_after < resumed.wrong_before / 2
    encoders = [next(home.rglob(each.id)) / ENCODER for each in (resumed, unbroken)]
    assert encoders[0].read_bytes() == encoders[1].read_bytes() != tiny.file(ENCODER).read_bytes()

    queue_text(house_style(60, 1, "QuiVex"), "later")
    assert learn_quickly(tiny, DEFAULT).version.deep == resumed.id
    assert personalised(tiny).file(ENCODER).read_bytes() == encoders[0].read_bytes()
    assert {"ZorBlat", "QuiVex"} <= set(personalised(tiny).terms)
    with opened() as database:
        assert forget(database, [DEFAULT, "Unbroken"]).versions == 3
    assert not list(home.rglob(ENCODER)) and b"zorblat" not in stored(home)


def test_after_an_upgrade_the_new_encoder_is_tuned_and_the_terms_stay(tiny, home):
    former = learned_earlier(home, "deep")
    with opened() as database:
        database.execute("DELETE FROM passages")
    queue_text(house_style(200, 1, "QuiVex"))
    assert deep.learn_deeply(tiny, DEFAULT).version.deep == former.name
    assert {"ZorBlat", "QuiVex"} <= set(personalised(tiny).terms)
    assert personalised(tiny).file(ENCODER).parent not in (former, tiny.folder)


def test_it_says_what_it_lacks(tiny, monkeypatch):
    queue_text(house_style(10))
    assert "at least 1,000" in deep.learn_deeply(tiny, DEFAULT).message
    monkeypatch.setattr(deep, "find_spec", lambda _: None)
    with pytest.raises(VirguleError, match=r"pip install .*\[train\]"):
        deep.learn_deeply(tiny, DEFAULT)
