"""Compares transcribing with faster-whisper's defaults, on the same 8-bit model and cores.

Both give word times, and neither finds speakers. Each recording has its reference beside it, as
`.txt`. `OMP_NUM_THREADS` sets the cores of both. Install faster-whisper first.

python tests/benchmarks/transcribing.py SIZE RECORDING...
"""

import os
import re
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from material import RATE
from rapidfuzz.distance import Levenshtein

import virgule
from virgule.speech.recognise.job import TranscriptionJob
from virgule.speech.recognise.models import MODELS
from virgule.speech.sound import listening_to
from virgule.tasks import unwatched
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.tokens import word_key

FILLERS = {"um", "uh", "mm", "hmm", "ah", "er", "uhm", "mhm"}


def keys_and_marks(text):
    words = [word for word in re.sub(r"(?<=\w)-(?=\w)", " ", text).split() if word_key(word)]
    words = [word for word in words if word_key(word) not in FILLERS]
    keys = [word_key(word) for word in words]
    return ["okay" if key == "ok" else key for key in keys], [mark_after(w).family for w in words]


def counts(text, reference):
    """Marks are scored where a word and the next both match."""
    (keys, marks), (true_keys, true_marks) = keys_and_marks(text), keys_and_marks(reference)
    edits = Levenshtein.editops(true_keys, keys)
    total = Counter(words=len(true_keys), errors=len(edits))
    for block in edits.as_matching_blocks():
        for n in range(block.size - 1):
            true, found = true_marks[block.a + n], marks[block.b + n]
            for name, kinds in (("marks", set(Mark) - {Mark.NONE}), ("questions", {Mark.QUESTION})):
                total[name] += (true in kinds) + (found in kinds)
                total[f"{name} right"] += 2 * (true is found and true in kinds)
    return total


def f1(total, name="marks"):
    return 100 * total[f"{name} right"] / max(total[name], 1)


def ours(model, audio):
    from virgule.speech.transcription import parts_of

    parts = parts_of(TranscriptionJob(audio, model, speakers=False), 0, [], None, unwatched)
    return "".join(word.text + word.space for part in parts for word in part.words)


def theirs(model, audio):
    del os.environ["CT2_CPU_ALLOCATOR_CACHE_MB"]  # Importing Virgule sets it.
    from faster_whisper import WhisperModel

    with listening_to(audio, unwatched) as sound:
        samples = sound.resampled(range(sound.frames), RATE)
    threads = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count())
    whisper = WhisperModel(str(model), "cpu", compute_type="int8", cpu_threads=threads)
    return "".join(each.text for each in whisper.transcribe(samples, word_timestamps=True)[0])


def timed(work, model, audio):
    processor, clock = time.process_time(), time.perf_counter()
    text = work(model, audio)
    return text, Counter(
        processor=time.process_time() - processor, clock=time.perf_counter() - clock
    )


def line(total):
    return (
        f"{total['processor']:6.1f} s of processor, {total['clock']:6.1f} s by the clock, "
        f"{total['errors'] / total['words']:5.1%} word errors, mark F1 {f1(total):.1f}"
    )


def main(size, recordings):
    model, totals = MODELS[size].found(), defaultdict(Counter)
    for audio in recordings:
        for name, work in (("Virgule", ours), ("faster-whisper", theirs)):
            with ProcessPoolExecutor(1, get_context("spawn")) as own_process:
                text, total = own_process.submit(timed, work, model, audio).result()
            total.update(counts(text, virgule.load(audio.with_suffix(".txt")).text))
            totals[name].update(total)
            print(f"{audio.stem[:24]:24} {name:15}", line(total), flush=True)
    for name, total in totals.items():
        print(f"{'All':24} {name:15}", line(total))


if __name__ == "__main__":
    main(sys.argv[1], list(map(Path, sys.argv[2:])))
