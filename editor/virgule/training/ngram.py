"""Builds the n-gram restorer's pack, without torch."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from virgule.errors import VirguleError
from virgule.suggest.packs import pack as files
from virgule.suggest.packs.head import WIDTH, Head
from virgule.suggest.taggers import ngram_model as lm
from virgule.suggest.taggers.ngram_model import Keys, NgramModel
from virgule.training.corpus import Corpus
from virgule.training.labels import UNKNOWN, label_text
from virgule.training.lexicon import collect_lexicon
from virgule.training.pack_files import drafted_pack, write_lexicon
from virgule.training.recipe import NgramRecipe
from virgule.transcript.casing import Case, capitalised, upper
from virgule.transcript.conventions import Conventions
from virgule.transcript.marks import Mark

_DISCOUNT = 0.8
_LONGEST_WORD = 24
_CHARACTERS_A_WORD = 5.6


def build_ngram_pack(recipe: NgramRecipe, corpus_folder: Path, output: Path) -> None:
    if len(recipe.languages) > 1:
        raise VirguleError("an n-gram pack serves one language")
    conventions = recipe.conventions_of(recipe.language)
    texts = list(_sample(Corpus(corpus_folder, recipe).training_texts(), recipe))
    with drafted_pack(recipe, corpus_folder, output) as draft:
        write_lexicon(collect_lexicon(texts, conventions), draft)
        estimate(*_tokens(texts, conventions)).save(draft / files.NGRAMS)
        # The language model gives the scores itself, so the head has nothing to weigh.
        Head.untimed(np.zeros((0, WIDTH)), np.zeros(WIDTH)).save(draft / files.HEAD)


def _sample(texts: dict[str, list[str]], recipe: NgramRecipe) -> Iterator[str]:
    """Take each source's share of the words, or all that it has."""
    for source, documents in texts.items():
        wanted = recipe.words * recipe.sources[source] / sum(recipe.sources.values())
        for text in random.Random(0).sample(documents, len(documents)):
            yield text
            if (wanted := wanted - len(text) / _CHARACTERS_A_WORD) <= 0:
                break


def _tokens(texts: Sequence[str], conventions: Conventions) -> tuple[list[str], Keys]:
    """Return the vocabulary, and the texts as tokens of it with their marks between them."""
    labels = [word[:3] for text in texts for word in label_text(text, conventions)]
    counts = Counter((key, case) for key, _, case in labels if case != UNKNOWN)
    usual = {key: case for (key, case), _ in reversed(counts.most_common())}
    forms = [
        _form(key, usual.get(key, Case.LOWER) if case == UNKNOWN else case)
        for key, _, case in labels
    ]
    room = (1 << lm.TOKEN_BITS) - lm.FIRST_WORD
    common = Counter(form for form in forms if len(form) <= _LONGEST_WORD).most_common(room)
    words = [form for form, count in common if count > 1]
    numbers = {form: number for number, form in enumerate(words, lm.FIRST_WORD)}
    tokens: list[int] = [Mark.STOP]
    for form, (_, mark, _) in zip(forms, labels, strict=True):
        tokens.append(numbers.get(form, lm.UNKNOWN_NAME if form[0].isupper() else lm.UNKNOWN_WORD))
        if mark:
            tokens.append(Mark.STOP if mark == UNKNOWN else Mark(mark).family)
    return words, np.array(tokens, dtype=np.uint64)


def _form(key: str, case: int) -> str:
    """Spell a word in its case. The lexicon supplies a mixed form when the word is restored."""
    return key if case == Case.LOWER else upper(key) if case == Case.UPPER else capitalised(key)


def estimate(words: list[str], tokens: Keys) -> NgramModel:
    """Estimate by interpolated Kneser-Ney. N-grams of the highest order seen once are dropped."""
    ngrams = tokens
    for _ in range(lm.ORDER - 1):
        ngrams = lm.followed_by(ngrams[:-1], lm.last_tokens(ngrams[1:], 1))
    levels = [np.unique(ngrams, return_counts=True)]
    for length in range(lm.ORDER - 1, 0, -1):
        # A shorter n-gram counts once for each token that it was seen after.
        levels.insert(0, np.unique(lm.last_tokens(levels[0][0], length), return_counts=True))
    keys, counts = levels[0]
    model = NgramModel(np.array(words), keys, np.log(counts / counts.sum()), np.zeros(len(keys)))
    for length, (keys, counts) in enumerate(levels[1:], 2):
        kept = counts > (length == lm.ORDER)
        histories, which = np.unique(keys >> np.uint64(lm.TOKEN_BITS), return_inverse=True)
        own = (counts - _DISCOUNT) * kept / np.bincount(which, counts)[which]
        left_over = 1 - np.bincount(which, own)
        shorter = np.exp(model.log_probability(lm.last_tokens(keys, length - 1)))
        _, known, listed = np.intersect1d(model.keys, histories, True, return_indices=True)
        model.log_backoffs[known] = np.log(left_over[listed])
        probabilities = np.log(own + left_over[which] * shorter)[kept]
        model = NgramModel(
            model.words,
            np.concatenate([model.keys, keys[kept]]),
            np.concatenate([model.log_probabilities, probabilities], dtype=np.float32),
            np.concatenate([model.log_backoffs, np.zeros(kept.sum())], dtype=np.float32),
        )
    return model
