"""`virgule train` on a tiny encoder and a tiny corpus, both made here."""

import json
import lzma
import os
import random
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from tokenizers import ByteLevelBPETokenizer, Tokenizer

import virgule
from support import read, run_virgule, timed
from virgule.suggest.decode.pauses import timing_features
from virgule.suggest.packs.head import MARKS, MISHEARD
from virgule.suggest.packs.pack import Pack, packs_in
from virgule.suggest.restoration import reviewed
from virgule.suggest.stretch import Stretch
from virgule.suggest.taggers.pieces import PieceCutter
from virgule.training.recipe import read_recipe
from virgule.transcript.marks import Mark

torch = pytest.importorskip("torch", reason="needs the train extra")
onnx = pytest.importorskip("onnx", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")

SENTENCES = ["Well, we went to Paris.", "Did you see NASA?", "It was cold, but we stayed."]
RECIPE = """
kind = "encoder"
language = "en"
name = "Tiny"
encoder = "{encoder}"
encoder_credit = "random weights"
layers = 2
frozen_layers = 0
vector_size = 32
window = 60
margin = 8
steps = 160
batch = 4
learning_rate = 3e-3
head_learning_rate = 1e-2
seed = 1
development_sources = []
test_sources = []
timed_sources = ["talk"]
sources = {{ talk = 2 }}
marks_shown = {{ talk = 0.1 }}
"""


def timed_words(text, rng):
    """Half of the commas become full stops, which only their pause gives away."""
    start = 0
    for word in text.split():
        word = word.replace(",", rng.choice(",."))
        times = (start, start + 0.3) if rng.random() < 0.95 else (None, None)
        yield [word.title(), *times, "A"]
        start += 1.2 if word[-1] in ".?" else 0.3


def write_source(path, documents):
    path.parent.mkdir(parents=True)
    with lzma.open(path, "wt") as file:
        file.writelines(json.dumps(document) + "\n" for document in documents)


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """Threads only get in each other's way on a network this small."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("training"), random.Random(0)
    texts = {f"talk-{n}": " ".join(rng.choices(SENTENCES, k=30)) for n in range(200)}
    write_source(
        folder / "corpus/train/en/talk.jsonl.xz",
        [{"id": name, "turns": [{"speaker": "A", "text": text}]} for name, text in texts.items()],
    )
    write_source(
        folder / "corpus/timed/en/talk.jsonl.xz",
        [{"id": name, "words": list(timed_words(text, rng))} for name, text in texts.items()],
    )
    (folder / "corpus/SOURCES.tsv").write_text(
        "path\tlicence\tcredit\ntrain/en/talk.jsonl.xz\tCC0\tThis test\n"
    )
    tokenizer = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    lines = [f" {text} {text.lower()}" for text in SENTENCES] * 5
    tokenizer.train_from_iterator(lines, 400, special_tokens=special, show_progress=False)
    (encoder := folder / "encoder").mkdir()
    tokenizer.save(str(encoder / "tokenizer.json"))
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.RobertaConfig(
        vocab_size=400, num_hidden_layers=2, type_vocab_size=1, **sizes
    )
    transformers.RobertaModel(config).save_pretrained(encoder)
    (folder / "tiny.toml").write_text(RECIPE.format(encoder=encoder.as_posix()))
    return folder


def mark_scores(network, *inputs):
    return network.heads.linear(network.encoder(*inputs)).detach().numpy()[:, MARKS]


def arguments(name):
    return ["train", "tiny.toml", "--corpus", "corpus", "--checkpoints", f"{name}-run", "-o", name]


@pytest.fixture(scope="module")
def trained(folder):
    result = run_virgule(*arguments("whole"), cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder / "whole"


def test_the_pack_has_learned_its_corpus_and_credits_it(trained):
    restored = virgule.restore("well we went to paris did you see nasa", model=trained)
    assert restored == "Well, we went to Paris. Did you see NASA?"
    assert "| `train/en/talk` | This test | CC0 |" in (trained / "README.md").read_text()


def test_the_pack_has_learned_what_a_pause_means(trained):
    words = read(timed("it was cold") + timed("but we stayed", start=2000)).words
    added = timing_features(Stretch(words, 0, range(6))) @ Pack.open(trained).head.timing
    stop_over_comma = added[:, Mark.STOP] - added[:, Mark.COMMA]
    assert stop_over_comma[2] > stop_over_comma[1] + 1


@pytest.mark.parametrize("bits", [4, 8])
def test_the_int8_graph_computes_what_torch_does(folder, tmp_path, bits):
    from virgule.training.build import export_pack
    from virgule.training.network import pretrained_network
    from virgule.training.pack_weights import arrays_of, embeddings

    recipe = replace(read_recipe(folder / "tiny.toml"), embedding_bits=bits)
    network, tokenizer = pretrained_network(recipe, {})
    with torch.no_grad():
        for weights in network.encoder.body.encoder.parameters():
            weights.add_(torch.randn_like(weights) * 0.2)
        export_pack(network, tokenizer, {}, recipe, tmp_path)
        keys, cutter = "did you see zürich".split(), PieceCutter(tokenizer)
        ids, first, last = cutter.cut(keys, [False, False, False, True], opens_turn=True)
        inputs = (cutter.framed(ids)[None], first + 1, last + 1)
        expected = mark_scores(network, *map(torch.from_numpy, inputs))
    scores = reviewed(read(" ".join(keys)), Pack.open(tmp_path)).scores[:, MARKS]
    assert np.abs(scores - expected).max() < 0.1 * expected.std()
    arrays = arrays_of(onnx.load(tmp_path / "encoder.onnx"))
    table = network.encoder.body.get_input_embeddings().weight.numpy()
    assert arrays["word_embeddings.weight"].nbytes == table.size * bits // 8
    assert np.allclose(embeddings(arrays, slice(None)), table)


def test_a_channel_far_above_the_rest_does_not_drown_them(folder, tmp_path):
    from virgule.training.build import export_pack
    from virgule.training.network import pretrained_network
    from virgule.training.pack_weights import arrays_of, linear_weights

    recipe = read_recipe(folder / "tiny.toml")
    network, tokenizer = pretrained_network(recipe, {})
    keys, cutter = "did you see zürich".split(), PieceCutter(tokenizer)
    ids, first, last = cutter.cut(keys, [False, False, False, True], opens_turn=True)
    inputs = list(map(torch.from_numpy, (cutter.framed(ids)[None], first + 1, last + 1)))
    with torch.no_grad():
        for weights in network.encoder.body.encoder.parameters():
            weights.add_(torch.randn_like(weights) * 0.2)
        layer = network.encoder.body.encoder.layer[-1]
        layer.intermediate.dense.bias[0], layer.output.dense.weight[:, 0] = 500, 0
        expected = mark_scores(network, *inputs)
    errors = {}
    sample = dict(zip(("ids", "first", "last"), inputs, strict=True))
    for name, samples in (("plain", []), ("smoothed", [sample])):
        (tmp_path / name).mkdir()
        export_pack(network, tokenizer, {}, recipe, tmp_path / name, samples)
        scores = reviewed(read(" ".join(keys)), Pack.open(tmp_path / name)).scores[:, MARKS]
        errors[name] = np.abs(scores - expected).mean()
    assert errors["smoothed"] < errors["plain"] / 4
    arrays = arrays_of(onnx.load(tmp_path / "smoothed/encoder.onnx"))
    weights = network.encoder.projection.weight.detach().numpy()
    assert np.abs(linear_weights(arrays, "projection") - weights).max() < np.abs(weights).max() / 30


def test_a_killed_run_resumes_to_the_same_weights(folder, trained):
    command = [sys.executable, "-m", "virgule", *arguments("resumed")]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stderr if "Step 125" in line)
        run.kill()
    assert "Resuming after step" in run_virgule(*arguments("resumed"), cwd=folder).stderr
    assert (folder / "resumed/encoder.onnx").read_bytes() == (trained / "encoder.onnx").read_bytes()


def test_two_processes_train_one_pack(folder, trained):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launcher += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    environment = os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run(
        [*launcher, "-m", "virgule", *arguments("pair")],
        cwd=folder,
        env=environment,
        timeout=300,
        check=True,
    )
    assert virgule.restore("did you see nasa", model=folder / "pair") == "Did you see NASA?"
    assert (folder / "pair/encoder.onnx").read_bytes() != (trained / "encoder.onnx").read_bytes()


def test_a_student_learns_from_its_teacher_alone(folder, trained):
    """Its own corpus has exclamation marks alone, and its labels have no weight."""
    text = " ".join(SENTENCES * 10).replace(",", "!").replace(".", "!").replace("?", "!")
    documents = [{"id": "talk-1", "turns": [{"text": text}]}]
    write_source(folder / "shouted/train/en/talk.jsonl.xz", documents)
    recipe = (folder / "tiny.toml").read_text().replace("layers = 2", "layers = 1")
    recipe = recipe.replace('["talk"]', "[]") + 'teacher = "whole"\ndistillation = 1\n'
    (folder / "student.toml").write_text(recipe)
    options = ["--corpus", "shouted", "--checkpoints", "student-run", "-o", "student"]
    result = run_virgule("train", "student.toml", *options, "--steps", 100, cwd=folder)
    assert result.returncode == 0, result.stderr
    restored = virgule.restore("well we went to paris did you see nasa", model=folder / "student")
    assert restored == "Well, we went to Paris. Did you see NASA?"
    assert Pack.open(trained).id in (folder / "student/README.md").read_text()
    assert (folder / "student/encoder.onnx").stat().st_size < (
        trained / "encoder.onnx"
    ).stat().st_size


def test_a_teacher_is_trained_first_and_teaches_its_student_what_the_pairs_show(folder):
    """The student's own labels have no weight."""
    text = " ".join(SENTENCES * 10)
    machine = [[word] for word in text.replace("cold", "stayed", 5).split()]
    pair = {"kind": "independent", "machine": machine, "human": [{"text": text}]}
    pairs = [pair | {"id": f"talk-{n}#any"} for n in range(5)]
    write_source(folder / "corpus/pairs/en/heard.jsonl.xz", pairs)
    recipe = (folder / "tiny.toml").read_text().replace("{ talk = 2 }", "{ talk = 2, heard = 2 }")
    recipe += 'pair_sources = ["heard"]\ndistillation = 1\nteacher = { steps = 220, seed = 2 }\n'
    (folder / "two.toml").write_text(recipe)
    result = run_virgule("train", "two.toml", *arguments("two")[2:], cwd=folder)
    assert result.returncode == 0, result.stderr
    restored = virgule.restore("well we went to paris did you see nasa", model=folder / "two")
    assert restored == "Well, we went to Paris. Did you see NASA?"
    heard = read("did you see nasa it was stayed but we stayed")
    doubts = np.diff(reviewed(heard, Pack.open(folder / "two")).scores[:, MISHEARD])
    assert np.flatnonzero(doubts > 0).tolist() == [6]
    card = (folder / "two/README.md").read_text()
    assert "fine-tuned for 220 steps" in card
    assert "`pairs/en/heard`" in card


def test_a_student_starts_out_as_its_teacher(folder, trained, tmp_path):
    from virgule.training.batches import BatchDrawer
    from virgule.training.teacher import PackTeacher

    trained = shutil.copytree(trained, tmp_path / "linked", copy_function=os.link)
    recipe = replace(read_recipe(folder / "tiny.toml"), teacher=str(trained), seed=2)
    teacher = PackTeacher(recipe, trained)
    network, tokenizer = teacher.student()
    texts = {"talk": [" ".join(SENTENCES * 20)]}
    batch = BatchDrawer(recipe, texts, {}, PieceCutter(tokenizer)).draw("any")
    own = mark_scores(network, batch["ids"], batch["first"], batch["last"])
    assert (
        np.abs(own - Pack.open(trained).head.scores(teacher.vectors(batch).numpy())[:, MARKS]).max()
        < 0.1 * own.std()
    )


def test_a_name_known_only_with_its_capital_stays_one_piece(folder):
    from virgule.training.vocabulary import pruned_tokenizer

    full = ByteLevelBPETokenizer()
    full.train_from_iterator([" we saw London"] * 5, 300, show_progress=False)
    recipe = replace(read_recipe(folder / "tiny.toml"), pieces=258)
    pruned, origins = pruned_tokenizer(full, recipe, {"talk": ["London we"]})
    (piece,) = pruned.encode(" london").ids
    assert origins.former[piece] == full.token_to_id("ĠLondon")
    assert pruned.get_vocab_size() == 258
    assert pruned.decode(pruned.encode(" saw żółw").ids) == " saw żółw"


def test_windows_that_show_the_marks_teach_case_alone(folder, trained):
    from virgule.training.batches import BatchDrawer

    tokenizer = Tokenizer.from_file(str(trained / "tokenizer.json"))
    for share in (0, 1):
        recipe = replace(read_recipe(folder / "tiny.toml"), marks_shown={"talk": share})
        texts = {"talk": [" ".join(SENTENCES * 20)]}
        batch = BatchDrawer(recipe, texts, {}, PieceCutter(tokenizer)).draw("any")
        assert (tokenizer.token_to_id("?") in batch["ids"]) == share
        assert (batch["mark"] >= 0).any() != share
        assert (batch["case"] > 0).any()


def test_hidden_words_are_masked_whole_and_keep_their_labels(folder, trained):
    from virgule.training.batches import BatchDrawer

    cutter = PieceCutter(Tokenizer.from_file(str(trained / "tokenizer.json")))
    texts = {"talk": [" ".join([*SENTENCES, "Unheardof."] * 20)]}
    for share in (0, 0.2):
        hiding = {"batch": 100, "marks_shown": {}, "words_hidden": {"talk": share}}
        recipe = replace(read_recipe(folder / "tiny.toml"), **hiding)
        batch = BatchDrawer(recipe, texts, {}, cutter).draw("any")
        first, last = (batch["ids"].flatten()[batch[at]] == cutter.mask for at in ("first", "last"))
        assert first.equal(last)
        assert first.float().mean().item() == pytest.approx(share, abs=0.04)
        assert (batch["mark"][first] > 0).any() == bool(share)


def test_a_supporting_language_lends_its_mixed_forms_but_gets_no_pack(folder, tmp_path):
    from virgule.training.build import export_pack
    from virgule.training.network import pretrained_network

    sources = {"sources": {"de/reden": 1, "en/talk": 1}, "supporting_languages": ["en"]}
    recipe = replace(read_recipe(folder / "tiny.toml"), language="de", **sources)
    texts = {"de/reden": ["Die SPD kommt mit."] * 2, "en/talk": ["MIT has YouTube and KoMMt."] * 2}
    export_pack(*pretrained_network(recipe, texts), texts, recipe, tmp_path)
    (pack,) = packs_in(tmp_path).values()
    assert (pack.language, pack.lexicon) == ("de", {"spd": "SPD", "youtube": "YouTube"})
