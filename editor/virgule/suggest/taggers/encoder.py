"""Runs a pack's encoder over a stretch of words, in overlapping windows."""

import math
import threading
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from virgule.suggest.decode.evidence import lacks_only_case
from virgule.suggest.packs.head import CASES, MARKS, RULED_OUT, WIDTH, Head
from virgule.suggest.packs.pack import ENCODER, TOKENIZER, Pack
from virgule.suggest.spoken_words import quotes_among
from virgule.suggest.stretch import Flags, Floats, Stretch
from virgule.suggest.taggers.pieces import PieceCutter, Pieces

_LOADING = threading.Lock()


@lru_cache(maxsize=2)
def load_encoder(encoder: Path, tokenizer: Path) -> tuple[Any, PieceCutter]:
    """Languages and learned heads that share an encoder share its memory."""
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()  # Its reports on Windows have their own switch.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # The graph is written fused, so optimising it would only slow the start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(encoder, options, providers=["CPUExecutionProvider"])
    return session, PieceCutter(Tokenizer.from_file(str(tokenizer)))


def pieces_of(stretch: Stretch, pack: Pack, cutter: PieceCutter, marked: bool = False) -> Pieces:
    """With `marked`, all of the text's punctuation is among the pieces."""
    signs = stretch.signs if marked else quotes_among(stretch.signs) if pack.sees_quotes else None
    keys, ends = stretch.speech.keys, stretch.turn_ends.tolist()
    return cutter.cut(keys, ends, stretch.opens_document, signs)


def spoken_scores(head: Head, vectors: Floats, inside: Flags) -> Floats:
    """Rule out a mark after each word that ends `inside` a piece."""
    scores = head.scores(vectors)
    scores[inside, MARKS.start + 1 : MARKS.stop] = scores[inside, :1] + RULED_OUT
    return scores


class EncoderTagger:
    """Each calling thread keeps one core busy."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        with _LOADING:
            self._session, self._cutter = load_encoder(pack.file(ENCODER), pack.file(TOKENIZER))

    def score(self, stretch: Stretch) -> Floats:
        scores = np.zeros((len(stretch.target), WIDTH), dtype=np.float16)
        spoken = spoken_scores(self._pack.head, *self.encode(stretch))
        if self._pack.sees_marks and lacks_only_case(stretch, spoken, self._pack.conventions):
            # Marks are still judged blind, as the encoder would only repeat those that it is shown.
            vectors, _ = self.encode(stretch, marked=True)
            spoken[:, CASES] = self._pack.head.scores(vectors)[:, CASES]
        asked = slice(stretch.asked.start, stretch.asked.stop)
        scores[stretch.positions[asked] - stretch.target.start] = spoken
        return scores

    def encode(self, stretch: Stretch, marked: bool = False) -> tuple[Floats, Flags]:
        """Return the vector of each spoken word of the target, and whether no mark can follow."""
        pieces = pieces_of(stretch, self._pack, self._cutter, marked)
        vectors = [self._vectors(pieces, words) for words in self._windows(pieces, stretch.asked)]
        none = np.zeros((0, len(self._pack.head.weights)), np.float32)
        inside = pieces.inside[stretch.asked.start : stretch.asked.stop]
        return np.concatenate([none, *vectors]), inside

    def _windows(self, pieces: Pieces, asked: range) -> Iterator[slice]:
        """Share the words evenly among as few windows as hold them with their margins."""
        if not asked:
            return
        start, stop = pieces.first[asked.start], pieces.last[asked.stop - 1] + 1
        count = math.ceil((stop - start) / (self._pack.window - 2 - 2 * self._pack.margin))
        inner = np.searchsorted(pieces.first, np.linspace(start, stop, count + 1)[1:-1])
        edges = [asked.start, *inner.clip(asked.start, asked.stop), asked.stop]
        yield from (slice(first, after) for first, after in pairwise(np.unique(edges)))

    def _vectors(self, pieces: Pieces, words: slice) -> Floats:
        first, last = pieces.first[words], pieces.last[words]
        start = first[0] - self._pack.margin
        start = pieces.first[np.searchsorted(pieces.first, start)] if start > 0 else 0
        ids = self._cutter.framed(pieces.ids[start : last[-1] + 1 + self._pack.margin])
        inputs = {"ids": ids, "first": first - start + 1, "last": last - start + 1}
        vectors: Floats = self._session.run(None, inputs)[0]
        return vectors
