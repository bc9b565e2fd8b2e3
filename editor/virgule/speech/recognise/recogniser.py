"""Runs Whisper on one window: its language, its text, and how well given words fit it."""

import os
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from virgule.speech.errors import ModelError
from virgule.speech.recognise.loops import loop_start
from virgule.speech.recognise.windows import FRAME_SAMPLES, WINDOW_FRAMES, Window, at_usual_level
from virgule.speech.sound import FRAME_MS
from virgule.transcript.tokens import script_joins, split_word, tokenize

WORKERS = 2
"""Decoding waits on memory and encoding on arithmetic, so they are best run side by side."""
MOST_TOKENS = 440
"""That `score` takes at once; the decoder has 448 positions."""
_STEP = 2
"""Frames to each of the encoder's positions."""
_BEAMS = 3
_CLOSING_SILENCE = 50
_MOST_PROMPT_TOKENS = 200
_NO_SPEECH, _UNSURE_LOG_PROBABILITY = 0.6, -1.0
_LONGEST_PAUSE_IN_WORD = 12
_FRAMES_A_WORD, _FRAMES_A_BYTE = 40, 12


class HeardWord(NamedTuple):
    """A word with its marks, placed in the recording. Times are milliseconds."""

    text: str
    start: int
    end: int
    log_probability: float
    """Of its letters, given the sound and the words before it. Its closing marks do not count."""
    mark_log_probability: float
    """Of its closing marks; 0 if it has none."""
    confidence: float
    """The mean probability of its letters' tokens, as Whisper's own programs report it."""
    space: str = " "


class Recogniser:
    """A loaded Whisper model, on the GPU if there is one that works. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self.model = _on_gpu(folder) or _on_processor(folder)
        except Exception as error:  # The tokenizers library raises plain exceptions.
            raise ModelError(f"{folder}: the model is damaged; remove it ({error})") from error
        self.tokenizer.encode_special_tokens = True  # A user's `<|en|>` stays text.
        self._features = FeatureExtractor(self.model.n_mels)

    def knows(self, language: str) -> bool:
        if not self.model.is_multilingual:
            return language == "en"
        return len(language) <= 3 and self.tokenizer.token_to_id(f"<|{language}|>") is not None

    def encode(self, window: Window) -> "Encoded":
        """This is most of the work. Ask the result as many questions as you like."""
        features = self._spectrogram(window, WINDOW_FRAMES)
        return Encoded(self, window, self.model.encode(features, to_cpu=True))

    def languages(self, window: Window) -> dict[str, float]:
        """As `Encoded.languages`, but quicker for a short window, which is not padded to 30 s."""
        frames = min(window.length + _CLOSING_SILENCE, WINDOW_FRAMES)
        return _languages(self.model, self._spectrogram(window, frames))

    def _spectrogram(self, window: Window, frames: int) -> Any:
        samples = at_usual_level(window.samples.ravel())
        samples = np.pad(samples, (0, frames * FRAME_SAMPLES - len(samples)))
        return _view(self._features(samples, padding=0)[None])

    def tokens(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    def controls(self, *names: str) -> list[int]:
        return [self.tokenizer.token_to_id(f"<|{name}|>") or 0 for name in names]


class Encoded:
    """A window after the encoder."""

    def __init__(self, recogniser: Recogniser, window: Window, states: Any) -> None:
        self.window, self._recogniser, self._states = window, recogniser, states
        self._model = recogniser.model

    def languages(self, frames: range | None = None) -> dict[str, float]:
        """Return each language's probability, likeliest first, for these of the window's frames."""
        states = self._states
        if frames:
            own = np.array(states, np.float32)[:, frames.start // _STEP : frames.stop // _STEP]
            states = _view(own)
        return _languages(self._model, states)

    def hear(self, language: str, prompt: str = "") -> list[HeardWord]:
        """Return what is said, as far as any loop. `prompt` is text taken to come before it."""
        tokens = list(tokenize(self._decode(language, prompt) + " "))
        texts = [text for text, _ in tokens]
        heard = self.score(texts[: loop_start(texts)], language)
        return [
            word._replace(space=" " if space else "")
            for word, (_, space) in zip(heard, tokens, strict=False)
        ]

    def _decode(self, language: str, prompt: str) -> str:
        recogniser = self._recogniser
        tokens = recogniser.tokens(" " + prompt)[-_MOST_PROMPT_TOKENS:] if prompt else []
        before = recogniser.controls("startofprev") + tokens if tokens else []
        (result,) = self._model.generate(
            self._states,
            [before + self._opening(language) + recogniser.controls("notimestamps")],
            beam_size=_BEAMS,
            return_scores=True,
            return_no_speech_prob=True,
        )
        if result.no_speech_prob > _NO_SPEECH and result.scores[0] < _UNSURE_LOG_PROBABILITY:
            return ""
        (end,) = recogniser.controls("endoftext")
        text: str = recogniser.tokenizer.decode([n for n in result.sequences_ids[0] if n < end])
        return text.replace("\ufffd", "").strip()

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
            self._states, self._opening(language), [tokens], self.window.length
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
            heard.append(
                HeardWord(
                    word,
                    start_ms,
                    end_ms,
                    float(np.log(chances[first:marks]).sum()),
                    float(np.log(chances[marks:stop]).sum()),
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

    def _opening(self, language: str) -> list[int]:
        task = (language, "transcribe") if self._model.is_multilingual else ()
        return self._recogniser.controls("startoftranscript", *task)


def usable_cores() -> int:
    """`OMP_NUM_THREADS` limits them."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(limit) if limit.isdecimal() else cores or 1, 1)


def _on_processor(folder: Path) -> Any:
    workers = min(WORKERS, usable_cores())
    threads = min(usable_cores() // workers, 8)
    return ctranslate2.models.Whisper(
        str(folder), compute_type="int8", inter_threads=workers, intra_threads=threads
    )


def _on_gpu(folder: Path) -> Any:
    """A driver alone is not enough, and missing CUDA libraries show only when the model runs."""
    if not ctranslate2.get_cuda_device_count():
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
