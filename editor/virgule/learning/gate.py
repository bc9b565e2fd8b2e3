"""The gate: a new version must do better on held-back corrections, and keep its general skill."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from virgule.learning.examples import Example
from virgule.learning.passages import Passage, Seen
from virgule.storage import bundled
from virgule.suggest.decode.decoder import decode
from virgule.suggest.decode.names import Names
from virgule.suggest.packs.head import ENDS_SENTENCE, WIDTH
from virgule.suggest.packs.pack import Pack
from virgule.suggest.stretch import Flags, Floats, Integers
from virgule.suggest.taggers.tagger import load_tagger
from virgule.suggest.trust.weights import fitted_weights
from virgule.training.labels import UNKNOWN
from virgule.transcript.authorship import Author
from virgule.transcript.casing import lower
from virgule.transcript.marks import Mark
from virgule.transcript.suggestion import Aspect
from virgule.transcript.tokens import tokenize
from virgule.transcript.word import Word

# Shares of the general text's words. A house style may move commas, but not lose sentences.
_MOST_NEW_BLUNDERS, _MOST_NEW_ERRORS = 0.01, 0.07
_CHANCE = 4
_MOST_HARMED = 0.45
"""Of the held-back words, the share that may lie in documents that get worse."""


class Mistakes(NamedTuple):
    """The words of an example that a model gets wrong."""

    wrong: Flags
    blunders: Flags
    """A wrong case, a sentence's end that got no mark, or an end where no mark belongs."""


def favouring(terms: Iterable[str]) -> Names:
    names = Names([])
    names.set_terms("learned", terms)
    return names


def tagged(example: Example, pack: Pack) -> Floats:
    """Return the scores of the example's words, from the model as it really runs."""
    stretch = example.stretch
    asked = stretch.positions[stretch.asked.start : stretch.asked.stop]
    return load_tagger(pack).score(stretch)[asked - stretch.target.start].astype(np.float32)


def mistakes(
    example: Example, scores: Floats, pack: Pack, names: Names, fitted: bool = False
) -> Mistakes:
    """Compare the suggestions that the scores lead to with the person's answers.

    With `fitted`, the scores come from a learned head that the pack does not have yet.
    """
    stretch = example.stretch
    asked = stretch.positions[stretch.asked.start : stretch.asked.stop]
    rows = np.full((len(stretch.words), WIDTH), np.nan)
    rows[asked] = scores
    marks, forms = np.zeros(len(stretch.words), int), {}
    trust = fitted_weights().trust({}, pack, Author.RECOGNISER)
    trust = replace(trust, knows_style=trust.knows_style or fitted)
    for position, suggestion in decode(stretch, rows, pack, names, True, trust):
        if isinstance(suggestion.value, Mark):
            marks[position] = suggestion.value
        elif suggestion.aspect is Aspect.CASE:
            forms[position] = suggestion.value
    pairs = zip(asked.tolist(), example.forms, strict=True)
    miscased = np.array([forms.get(at, lower(form)) != form for at, form in pairs], dtype=bool)
    miscased &= example.cases != UNKNOWN
    given, wanted = marks[asked], np.where(example.marks == UNKNOWN, marks[asked], example.marks)
    broken = (ENDS_SENTENCE[given] | ENDS_SENTENCE[wanted]) & (given * wanted == 0)
    return Mistakes(miscased | (given != wanted), miscased | broken)


def by_block(example: Example, wrong: Flags) -> list[int]:
    return list(map(int, np.bincount(example.blocks, wrong)))


def errors_of(example: Example, pack: Pack) -> list[int]:
    found = mistakes(example, tagged(example, pack), pack, favouring(pack.terms))
    return by_block(example, found.wrong)


def general_text(pack: Pack, use: str) -> list[Example]:
    """Return the language's text for the `check`, or for `rehearsal`. It may have none."""
    path = bundled("resources") / "general" / f"{pack.language}-{use}.txt"
    texts = path.read_text("utf-8").split("\n\n") if path.is_file() else []
    examples = []
    for text in texts:
        words = [Word(at, *token) for at, token in enumerate(tokenize(" ".join(text.split())))]
        read = Seen.READ * len(words)
        examples.append(Example.of(Passage.of(words, read, read), pack.conventions))
    return examples


def held_back_objection(before: Sequence[int], after: Sequence[int]) -> str | None:
    """Take the wrong words of each block. The gain must exceed its standard error, and chance."""
    gains: Integers = np.subtract(before, after)
    if gains.sum() <= max(math.sqrt(np.square(gains).sum()), _CHANCE):
        return (
            "it does not clearly beat the current model on held-back corrections "
            f"({sum(after):,} wrong words against {sum(before):,})"
        )
    return None


def one_sided_objection(gains: Mapping[str, int], words: Mapping[str, int]) -> str | None:
    """Take each document's gain and size. Where they contradict each other, some pay for others."""
    harmed = sum(words[document] for document, gain in gains.items() if gain < 0)
    if harmed > _MOST_HARMED * sum(words.values()):
        return "it suits some documents at the cost of others; a profile for each style may help"
    return None


def general_objection(base: Pack, candidate: Pack) -> str | None:
    """The measure is always the base model, so that small losses cannot add up."""
    examples = general_text(base, "check")
    words = sum(len(example.forms) for example in examples)
    before, after = (general_mistakes(examples, pack) for pack in (base, candidate))
    for was, now, share in zip(before, after, (_MOST_NEW_ERRORS, _MOST_NEW_BLUNDERS), strict=True):
        if now - was > max(share * words, _CHANCE):
            return f"it fails the general check ({now:,} mistakes against {was:,})"
    return None


def general_mistakes(examples: Sequence[Example], pack: Pack) -> tuple[int, int]:
    names = favouring(pack.terms)
    found = [mistakes(example, tagged(example, pack), pack, names) for example in examples]
    return sum(int(each.wrong.sum()) for each in found), sum(int(e.blunders.sum()) for e in found)
