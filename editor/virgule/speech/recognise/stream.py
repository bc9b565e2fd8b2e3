"""Recognises a recording from beginning to end, a window at a time."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import chain, groupby, islice, repeat
from operator import itemgetter
from typing import NamedTuple, TypeVar

import numpy as np

from virgule.speech.recognise.languages import LanguageTracker, Utterance, utterances
from virgule.speech.recognise.recogniser import WORKERS, Encoded, HeardWord, Recogniser
from virgule.speech.recognise.windows import Window, speech_windows
from virgule.speech.sound import FRAME_MS, PAST_ANY_END, Sound
from virgule.tasks import Progress, unwatched
from virgule.transcript.marks import mark_after

_CONTEXT_WORDS, _MOST_TERM_TOKENS = 40, 110
_FIRST_BATCHES, _BATCH = (1, 2), 4
"""Windows that are decoded together. The first words must not wait for a full batch."""
_SKIPPED_FRAMES, _MOST_RETRIES = 150, 3
"""Speech this long that has no words is heard again by itself."""
_LEAST_CONFIDENCE_OF_RETRY = 0.45

_Result = TypeVar("_Result")


class Heard(NamedTuple):
    """The words of one window, or of the part of it that is in one language."""

    words: list[HeardWord]
    language: str
    until: int
    """The recording is done up to this millisecond. Start there to go on."""
    encoded: Encoded


def recognise(
    sound: Sound,
    recogniser: Recogniser,
    *,
    language: str | None = None,
    terms: Sequence[str] = (),
    start: int = 0,
    stop: int = PAST_ANY_END * FRAME_MS,
    before: Sequence[str] = (),
    languages_before: Sequence[str] = (),
    weigh_marks: bool = False,
    progress: Progress = unwatched,
) -> Generator[Heard, None, None]:
    """Yield what is said from `start` to `stop`, in milliseconds.

    `terms` are spellings to prefer. To go on after a break, give the last words `before` it, each
    with its space, and the languages so far. `weigh_marks` is as for `Recogniser.hear`.
    """
    language = recogniser.code_of(language) if language else None

    def prepared(window: Window) -> tuple[Encoded, list[Utterance]]:
        encoded = recogniser.encode(window)
        return encoded, [] if language else utterances(recogniser, encoded)

    def waiting(_share: float) -> None:
        progress(share)

    def single_languages() -> Iterator[tuple[Encoded, str]]:
        tracker = LanguageTracker(languages_before)
        windows = speech_windows(sound, start // FRAME_MS, stop // FRAME_MS, waiting)
        for encoded, spoken in ahead(prepared, windows, waiting):
            window = encoded.window
            runs = [(range(window.length), language)] if language else tracker.parts(spoken)
            for frames, code in runs:
                if len(runs) > 1:
                    encoded = recogniser.encode(window.cut(frames.start, frames.stop))
                yield encoded, code

    share, glossary = 0.0, _glossary(recogniser, terms)
    context = list(before[-_CONTEXT_WORDS:])
    last = languages_before[-1] if languages_before else language
    sizes = chain(_FIRST_BATCHES, repeat(_BATCH))
    for code, run in groupby(single_languages(), itemgetter(1)):
        while batch := [encoded for encoded, _ in islice(run, next(sizes))]:
            # Whisper copies the style of its prompt, so text without marks would spread.
            if code != last or not any(mark_after(text.strip()).ends_sentence for text in context):
                context = []
            prompt = f"{glossary} {''.join(context)}".strip()
            results = recogniser.hear(batch, code, prompt, weigh_marks)
            for encoded, words in zip(batch, results, strict=True):
                words = _with_skipped(recogniser, encoded.window, words, code, waiting)
                until = (int(encoded.window.frames[-1]) + 1) * FRAME_MS
                yield Heard(words, code, until, encoded)
                share = min((until - start) / max(min(stop, sound.frames * FRAME_MS) - start, 1), 1)
                progress(share)
            context, last = _context(words), code


def _context(words: Sequence[HeardWord]) -> list[str]:
    """End at a sentence's end, as only the first window of a batch goes on from these words."""
    ends = [n for n, word in enumerate(words, 1) if mark_after(word.text).ends_sentence]
    return [word.text + word.space for word in words[: max(ends, default=0)][-_CONTEXT_WORDS:]]


def ahead(
    work: Callable[[Window], _Result], windows: Iterable[Window], progress: Progress
) -> Iterator[_Result]:
    """Work on the next few windows on other threads, while the caller uses this one's result."""
    windows, pool = iter(windows), ThreadPoolExecutor(WORKERS, "recogniser")
    try:
        queue: deque[Future[_Result]] = deque()
        queue.extend(pool.submit(work, window) for window in islice(windows, WORKERS))
        while queue:
            while wait([queue[0]], 0.1).not_done:
                progress(0)
            yield queue.popleft().result()
            queue.extend(
                pool.submit(work, window) for window in islice(windows, _BATCH - len(queue))
            )
    finally:
        pool.shutdown(cancel_futures=True)


def _glossary(recogniser: Recogniser, terms: Sequence[str]) -> str:
    """Take as many of the first terms as leave room for the text before."""
    sizes = np.cumsum([len(recogniser.tokens(f" {term},")) for term in terms[:_MOST_TERM_TOKENS]])
    kept = terms[: int(np.searchsorted(sizes, _MOST_TERM_TOKENS, "right"))]
    return ", ".join(kept) + "." if kept else ""


def _with_skipped(
    recogniser: Recogniser,
    window: Window,
    words: list[HeardWord],
    language: str,
    progress: Progress,
    retries: int = _MOST_RETRIES,
) -> list[HeardWord]:
    """Hear again, with no prompt, each stretch of speech that Whisper passed over."""
    times = np.array([(word.start, word.end) for word in words], int).ravel() // FRAME_MS
    gaps = np.r_[0, np.searchsorted(window.frames, times), window.length].reshape(-1, 2)
    result: list[HeardWord] = []
    for number, (start, stop) in enumerate(gaps):
        if retries and window.voiced[start:stop].sum() >= _SKIPPED_FRAMES:
            progress(0)
            gap = window.cut(start, stop)
            (found,) = recogniser.hear([recogniser.encode(gap)], language)
            if found and np.mean([w.confidence for w in found]) > _LEAST_CONFIDENCE_OF_RETRY:
                result += _with_skipped(recogniser, gap, found, language, progress, retries - 1)
        result += words[number : number + 1]
    return result
