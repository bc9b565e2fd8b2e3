"""Follows docs/languages.md, with a tiny encoder of the XLM-R kind in place of the real one."""

import random
import re
import shlex
from pathlib import Path

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

import virgule
from support import run_virgule
from virgule.suggest.packs.pack import Pack, installed_pack
from virgule.suggest.taggers.pieces import PieceCutter

SENTENCES = {
    "it": [
        "Ieri, però, siamo andati a Roma.",
        "Hai visto il treno?",
        "Era freddo, ma siamo rimasti.",
    ],
    "zh": ["因为下雨，我们没去。", "你有时间吗？", "我买了苹果、香蕉。"],
}
BARE = "hai visto il treno ieri però siamo andati a roma"
RESTORED = "Hai visto il treno? Ieri, però, siamo andati a Roma."
TINY = """
layers = 2
frozen_layers = 0
vector_size = 32
window = 60
margin = 8
steps = 200
batch = 4
learning_rate = 3e-3
head_learning_rate = 1e-2
"""


def page():
    text = (Path(__file__).parents[2] / "docs/languages.md").read_text("utf-8")
    encoder, ngram = re.findall(r"```toml\n(.*?)```", text, re.S)
    return encoder, ngram, shlex.split(re.search(r"^virgule (train .*)", text, re.M)[1])


def write_texts(folder, language):
    folder.mkdir(parents=True)
    rng, space = random.Random(0), " " * (language != "zh")
    for number in range(60):
        text = space.join(rng.choices(SENTENCES[language], k=20))
        (folder / f"{number}.txt").write_text(text, "utf-8")


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    transformers = pytest.importorskip("transformers", reason="needs the train extra")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    text = " ".join(text for texts in SENTENCES.values() for text in texts)
    words = {f"▁{word}" for word in re.findall(r"[A-Za-zò]+", text)}
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted({*words, *text, *'▁"', "我们"})]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.add_special_tokens(pieces[:5])
    (folder := tmp_path / "encoder").mkdir()
    tokenizer.save(str(folder / "tokenizer.json"))
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.XLMRobertaConfig(
        vocab_size=120, num_hidden_layers=2, type_vocab_size=1, **sizes
    )
    transformers.XLMRobertaModel(config).save_pretrained(folder)
    return folder.as_posix()


def train(folder, recipe):
    (folder / "italian.toml").write_text(recipe, "utf-8")
    result = run_virgule(*page()[2], cwd=folder)
    assert result.returncode == 0, result.stderr


def test_an_ngram_pack_is_installed_and_its_language_is_then_found(tmp_path):
    write_texts(tmp_path / "texts", "it")
    train(tmp_path, page()[1])
    assert virgule.restore(BARE) == RESTORED


def test_a_pack_carries_its_own_conventions(tmp_path):
    write_texts(tmp_path / "texts", "it")
    (tmp_path / "own.toml").write_text('[marks]\nquestion = "？"')
    train(tmp_path, page()[1] + 'conventions = "own.toml"')
    assert virgule.restore(BARE) == RESTORED.replace("?", "？")


def test_an_encoder_learns_a_folder_of_text(tmp_path, encoder):
    write_texts(tmp_path / "texts", "it")
    train(tmp_path, page()[0].replace("FacebookAI/xlm-roberta-base", encoder) + TINY)
    assert virgule.restore(BARE) == RESTORED


def test_one_pack_serves_two_languages(tmp_path, encoder):
    for language in SENTENCES:
        write_texts(tmp_path / "train" / language / "talk", language)
    recipe = page()[0].replace("FacebookAI/xlm-roberta-base", encoder).replace('"it"', '"both"')
    train(tmp_path, recipe.replace("texts = 1", '"it/talk" = 1, "zh/talk" = 1') + TINY)
    folder = installed_pack("it").folder
    assert Pack.open(folder, "zh").file("head.npz").parent.name == "zh"
    assert virgule.restore(BARE, model=folder) == RESTORED
    assert (
        virgule.restore("你有时间吗我买了苹果香蕉", model=folder)
        == "你有时间吗？我买了苹果、香蕉。"
    )


def test_chinese_characters_that_share_a_piece_can_take_no_mark_between_them():
    pieces = [(piece, -1.0) for piece in ("<s>", "</s>", "<unk>", '"', "我们", "我", "们", "去")]
    cut = PieceCutter(Tokenizer(models.Unigram(pieces, 2))).cut(list("我们去"), [False] * 3, False)
    assert (cut.ids.tolist(), cut.inside.tolist()) == ([4, 7], [True, False, False])
