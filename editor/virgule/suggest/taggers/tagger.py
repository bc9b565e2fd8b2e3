"""What every tagger does, and the one that a pack needs."""

from functools import lru_cache
from typing import Protocol

from virgule.errors import VirguleError
from virgule.suggest.packs.pack import Pack
from virgule.suggest.stretch import Floats, Stretch
from virgule.suggest.taggers.encoder import EncoderTagger
from virgule.suggest.taggers.ngram import NgramTagger

CONTEXT = 40
"""Words on each side of a target that a tagger needs to see."""


class Tagger(Protocol):
    """Gives each word scores for its mark, its case and the other columns of the head."""

    def score(self, stretch: Stretch) -> Floats:
        """Return a row of scores for each word of the target; zeros for what is not speech.

        Safe to call from several threads.
        """


@lru_cache(maxsize=8)
def load_tagger(pack: Pack) -> Tagger:
    """Load everything in the pack, so that any damage shows now."""
    try:
        _ = pack.head, pack.lexicon, pack.terms
        return NgramTagger(pack) if pack.kind == "ngram" else EncoderTagger(pack)
    except Exception as error:  # onnxruntime and tokenizers raise direct subclasses of Exception.
        raise VirguleError(f"{pack.folder}: the language pack is damaged: {error}") from error
