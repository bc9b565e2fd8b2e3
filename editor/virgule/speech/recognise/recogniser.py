"""Runs Whisper on one window: its language, its text, and how well given words fit it."""

import os
import re
import weakref
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from virgule.speech.errors import ModelError
from virgule.speech.recognise.loops import loop_start
from virgule.speech.recognise.models import has_gpu
from virgule.speech.recognise.spectrogram import log_mel
from virgule.speech.recognise.windows import WINDOW_FRAMES, Window, at_usual_level
from virgule.speech.segmentation import FRAME_SAMPLES
from virgule.speech.sound import FRAME_MS
from virgule.suggest.packs.head import softmax
from virgule.suggest.restoration import usable_cores
from virgule.transcript.tokens import is_han, is_wide_mark, script_joins, split_word, tokenize

WORKERS = 2
"""Decoding waits on memory and encoding on arithmetic, so they are best run side by side."""
MOST_TOKENS = 440
"""That `score` takes at once; the decoder has 448 positions."""
_STEP = 2
"""Frames to each of the encoder's positions."""
_BEAMS = 3
_LONGEST_INVENTION, _SURE_VOICE = 12, 0.9
_OWN_CODES = {"nb": "no", "jv": "jw", "fil": "tl"}
_MARKS = (
    [",", '",', "，", "、", "،", ":"],
    [".", '."', "。", "!", " !", ";"],
    ["?", " ?", '?"', "？", "؟"],
)
_CLOSING_SILENCE = 50
_MOST_PROMPT_TOKENS = 200
_NO_SPEECH, _UNSURE_LOG_PROBABILITY = 0.6, -1.0
_LONGEST_PAUSE_IN_WORD, _SHORTEST_MS = 12, 120
_FRAMES_A_WORD, _FRAMES_A_BYTE = 40, 12


class HeardWord(NamedTuple):
    """A word with its marks, placed in the recording. Times are milliseconds."""

    text: str
    start: int
    end: int
    log_probability: float
    """Of its letters, given the sound and the words before it. Its closing marks do not count."""
    confidence: float
    """The mean probability of its letters' tokens, as Whisper's own programs report it."""
    space: str = " "
    marks: tuple[float, ...] | None = None
    """The probabilities of a comma, a full stop and a question mark after it, if asked for."""


class Recogniser:
    """A loaded Whisper model, on the GPU if there is one that works. Threads may share it."""

    def __init__(self, folder: Path, cores: int | None = None) -> None:
        weakref.finalize(self, ctranslate2.clear_cpu_allocator_cache).atexit = False
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self.model = _on_gpu(folder) or _on_processor(folder, cores or usable_cores())
        except Exception as error:  # The tokenizers library raises plain exceptions.
            raise ModelError(f"{folder}: the model is damaged; remove it ({error})") from error
        self.tokenizer.encode_special_tokens = True  # A user's `<|en|>` stays text.

    def code_of(self, language: str) -> str:
        """Return Whisper's own code for one such as `pt-BR`."""
        code = re.split("[-_]", language.lower())[0]
        code = _OWN_CODES.get(code, code)
        known = len(code) <= 3 and self.tokenizer.token_to_id(f"<|{code}|>") is not None
        if not known or not (self.model.is_multilingual or code == "en"):
            raise ModelError(f"the speech model does not know the language {language!r}")
        return code

    @cached_property
    def mark_tokens(self) -> list[list[int]]:
        """The tokens of commas, of full stops and of question marks."""
        return [
            sorted({ids[0] for mark in marks if len(ids := self.tokens(mark)) == 1})
            for marks in _MARKS
        ]

    def encode(self, window: Window) -> "Encoded":
        """This is most of the work. Ask the result as many questions as you like."""
        features = self._spectrogram(window, WINDOW_FRAMES)
        return Encoded(self, window, self.model.encode(features, to_cpu=True))

    def hear(
        self,
        batch: Sequence["Encoded"],
        language: str,
        prompt: str = "",
        weigh_marks: bool = False,
    ) -> list[list[HeardWord]]:
        """Return what is said in each window. `prompt` is text taken to come before each.

        Decoding several at once reads the weights once for all. `weigh_marks` fills in
        `HeardWord.marks`, which only a greedy search can do.
        """
        tokens = self.tokens(" " + prompt)[-_MOST_PROMPT_TOKENS:] if prompt else []
        before = self.controls("startofprev") + tokens if tokens else []
        results = self.model.generate(
            _view(np.concatenate([np.array(each.states) for each in batch])),
            [before + self.opening(language) + self.controls("notimestamps")] * len(batch),
            beam_size=1 if weigh_marks else _BEAMS,
            return_scores=True,
            return_no_speech_prob=True,
            return_logits_vocab=weigh_marks,
        )
        return [each.words(result, language) for each, result in zip(batch, results, strict=True)]

    def opening(self, language: str) -> list[int]:
        task = (language, "transcribe") if self.model.is_multilingual else ()
        return self.controls("startoftranscript", *task)

    def languages(self, window: Window) -> dict[str, float]:
        """As `Encoded.languages`, but quicker for a short window, which is not padded to 30 s."""
        frames = min(window.length + _CLOSING_SILENCE, WINDOW_FRAMES)
        return _languages(self.model, self._spectrogram(window, frames))

    def _spectrogram(self, window: Window, frames: int) -> Any:
        samples = at_usual_level(window.samples.ravel())
        samples = np.pad(samples, (0, frames * FRAME_SAMPLES - len(samples)))
        return _view(log_mel(samples, self.model.n_mels)[None])

    def tokens(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    def controls(self, *names: str) -> list[int]:
        return [self.tokenizer.token_to_id(f"<|{name}|>") or 0 for name in names]


class Encoded:
    """A window after the encoder."""

    def __init__(self, recogniser: Recogniser, window: Window, states: Any) -> None:
        self.window, self._recogniser, self.states = window, recogniser, states
        self._model = recogniser.model

    def languages(self, frames: range | None = None) -> dict[str, float]:
        """Return each language's probability, likeliest first, for these of the window's frames."""
        states = self.states
        if frames:
            own = np.array(states, np.float32)[:, frames.start // _STEP : frames.stop // _STEP]
            states = _view(own)
        return _languages(self._model, states)

    def words(self, result: Any, language: str) -> list[HeardWord]:
        """Return the words of a result of `generate` for this window, as far as any loop."""
        text, marks = self._written(result)
        tokens = list(tokenize(text + " "))
        texts = [word for word, _ in tokens]
        heard, end = self.score(texts[: loop_start(texts)], language), 0
        for number, (word, space) in enumerate(tokens[: len(heard)]):
            end = text.index(word, end) + len(word)
            chances = marks.get(end - len(split_word(word).after))
            spaced = space and not _in_chinese(word, "".join(texts[number + 1 : number + 2]))
            heard[number] = heard[number]._replace(space=" " if spaced else "", marks=chances)
        return [] if self._is_invented(heard) else heard

    def _is_invented(self, words: Sequence[HeardWord]) -> bool:
        """Given music, Whisper writes a stock phrase, which it finds unlikely itself."""
        if not 0 < len(words) <= _LONGEST_INVENTION:
            return False
        voice = self.window.voice[self.window.voiced]
        chance = np.mean([word.log_probability for word in words])
        return bool(
            chance < _UNSURE_LOG_PROBABILITY and (voice > _SURE_VOICE).sum() <= len(voice) / 2
        )

    def _written(self, result: Any) -> tuple[str, dict[int, tuple[float, ...]]]:
        """Return the text, and the marks' probabilities at each offset where a token starts."""
        recogniser = self._recogniser
        if result.no_speech_prob > _NO_SPEECH and result.scores[0] < _UNSURE_LOG_PROBABILITY:
            return "", {}
        (end,) = recogniser.controls("endoftext")
        ids = result.sequences_ids[0]

        def written(count: int) -> str:
            text: str = recogniser.tokenizer.decode([n for n in ids[:count] if n < end])
            return text.replace("\ufffd", "").lstrip()

        marks: dict[int, tuple[float, ...]] = {}
        for step, logits in enumerate(result.logits[0] if result.logits else ()):
            chances = softmax(
                np.array(logits.to_device(ctranslate2.Device.cpu), np.float32).ravel()
            )
            sums = tuple(float(chances[own].sum()) for own in recogniser.mark_tokens)
            marks.setdefault(len(written(step)), sums)
        return written(len(ids)), marks

    def score(self, words: Sequence[str], language: str) -> list[HeardWord]:
        """Force these words, with their marks, on the sound. Each gets its time and probability.

        Words past `MOST_TOKENS` are left off the result.
        """
        pieces = [
            ("" if number and script_joins(words[number - 1], word) else " ") + word
            for number, word in enumerate(words)
        ]
        encoding = self._recogniser.tokenizer.encode("".join(pieces), add_special_tokens=False)
        tokens = encoding.ids[:MOST_TOKENS]
        if not tokens or self.window.length < 2 * _STEP:
            return []
        (result,) = self._model.align(
            self.states, self._recogniser.opening(language), [tokens], self.window.length
        )
        rows, columns = np.array(result.alignments).T
        onsets = (
            _STEP
            * columns[np.searchsorted(rows, np.arange(len(tokens) + 1)).clip(0, len(rows) - 1)]
        )
        chances = np.clip(result.text_token_probs, 1e-12, 1)
        firsts, stops = np.array(encoding.offsets).T
        heard, ends = [], list(accumulate(map(len, pieces)))
        for word, begin, end in zip(words, [0, *ends], ends, strict=False):
            _, core, after = split_word(word)
            letters_end = end - len(after) * bool(core)
            first = int(np.searchsorted(stops, begin, "right"))
            marks, stop = np.searchsorted(firsts, [letters_end, end]).tolist()
            first = min(first, marks - 1)
            if stop > len(tokens):
                break
            # A token may hold several Chinese characters, which then share its time.
            shares = np.interp(
                [begin, letters_end], [firsts[first], stops[marks - 1]], onsets[[first, marks]]
            )
            start_ms, end_ms = self._spoken_part(int(shares[0]), int(shares[1]), core)
            if end_ms - start_ms < _SHORTEST_MS and stop > marks:  # Its mark has taken its sound.
                start_ms, end_ms = self._spoken_part(int(shares[0]), int(onsets[stop]), core)
            heard.append(
                HeardWord(
                    word,
                    start_ms,
                    end_ms,
                    float(np.log(chances[first:marks]).sum()),
                    float(chances[first:marks].mean()),
                )
            )
        return heard

    def _spoken_part(self, start: int, stop: int, letters: str) -> tuple[int, int]:
        """Attention gives a pause to the word after it. Keep the longest voiced part."""
        window = self.window
        start = min(start, window.length - 1)
        stop = min(max(stop, start + 1), window.length)
        frames = window.frames[start:stop]
        voiced = frames[window.voiced[start:stop]]
        frames = voiced if len(voiced) else frames
        parts = np.split(frames, np.flatnonzero(np.diff(frames) > _LONGEST_PAUSE_IN_WORD) + 1)
        kept = max(reversed(parts), key=len)
        kept = kept[-(_FRAMES_A_WORD + _FRAMES_A_BYTE * len(letters.encode())) :]
        return int(kept[0]) * FRAME_MS, (int(kept[-1]) + 1) * FRAME_MS


def _in_chinese(word: str, following: str) -> bool:
    """Whisper sometimes spaces Chinese, and ends every window with a space."""
    return is_wide_mark(word[-1]) or (is_han(word[-1]) and (not following or is_han(following)))


def _on_processor(folder: Path, cores: int) -> Any:
    limit = os.environ.get("OMP_NUM_THREADS", "")
    cores = max(int(limit), 1) if limit.isdecimal() else cores
    workers = min(WORKERS, cores)
    threads = cores // workers
    return ctranslate2.models.Whisper(
        str(folder), compute_type="int8", inter_threads=workers, intra_threads=threads
    )


def _on_gpu(folder: Path) -> Any:
    """A driver alone is not enough, and missing CUDA libraries show only when the model runs."""
    if not has_gpu():
        return None
    try:
        model = ctranslate2.models.Whisper(str(folder), "cuda", compute_type="int8_float32")
        model.encode(_view(np.zeros((1, model.n_mels, WINDOW_FRAMES))))
    except (RuntimeError, ValueError):
        return None
    return model


def _languages(model: Any, features: Any) -> dict[str, float]:
    if not model.is_multilingual:
        return {"en": 1.0}
    return {token[2:-2]: chance for token, chance in model.detect_language(features)[0]}


def _view(array: np.ndarray) -> Any:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array, np.float32))
