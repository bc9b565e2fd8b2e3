"""What every tagger does, and the one that a pack needs."""

from functools import lru_cache
from typing import Protocol

from virgule.errors import VirguleError
from virgule.restore.encoder_tagger import EncoderTagger
from virgule.restore.ngram_tagger import NgramTagger
from virgule.restore.pack import Pack
from virgule.restore.stretch import Floats, Stretch

CONTEXT = 40
"""Words on each side of a target that a tagger needs to see."""


class Tagger(Protocol):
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
