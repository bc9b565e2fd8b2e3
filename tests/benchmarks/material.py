"""Transcripts and recordings of any length, for the benchmarks to work on."""

import struct
from itertools import chain, cycle, islice

import numpy as np
import soundfile

import virgule
from virgule.evaluation.comparison import Conditions, stripped
from virgule.evaluation.references import corpus_documents, corpus_transcript, read_references
from virgule.formats.builder import Builder
from virgule.speech.sound import listening_to
from virgule.storage import bundled
from virgule.tasks import unwatched
from virgule.transcript.flow import flowed

WORD_MS, RATE = 360, 16_000
_PASSAGE_WORDS = 100
TONE = (12_000 * np.sin(2 * np.pi * 400 * np.arange(RATE) / RATE)).astype(np.int16)


def references(path):
    """A corpus file is read only as far as it is needed."""
    if path.suffix == ".xz":
        return map(corpus_transcript, corpus_documents(path))
    return (each.transcript for each in read_references(path))


def talk(path, count, one_in=1):
    """Return a reference's first words, repeated if it has too few, at an even pace.

    With `one_in`, the words are a fair sample of so many times as many.
    """
    spoken = cycle(word for each in references(path) for word in each.words if word.text)
    words = (word for at, word in enumerate(spoken) if at // _PASSAGE_WORDS % one_in == 0)
    builder, now = Builder(), 0
    for word in islice(words, count):
        builder.add_word(word.text, now, now + 300, word.speaker, space=word.space)
        if word.ends_paragraph:
            builder.end_paragraph()
        now += WORD_MS
    return builder.build()


def _monologue(at, word):
    return word._replace(speaker=None, space=" ", flowed=False)


def _chatter(at, word):
    speaker = f"Guest {at // 3 % (2 + at // 100)}"
    return word._replace(speaker=speaker, space="\n" if at % 3 == 2 else " ", flowed=False)


def _annotated(at, word):
    noted = at % 20 < 6
    return word._replace(
        highlighted=noted, note=f"Note {at // 20}" if noted else None, off_record=at % 50 > 46
    )


SHAPES = {
    "talk": lambda _, word: word,
    "monologue": _monologue,
    "chatter": _chatter,
    "annotated": _annotated,
    "estimated": lambda _, word: word._replace(estimated=True),
}
"""As it is; one endless paragraph; turns of three words by ever more speakers; marked all over;
with no measured times."""


def shaped(transcript, shape):
    words = [SHAPES[shape](at, word) for at, word in enumerate(transcript.words)]
    return virgule.Transcript(flowed(words))


def bare(transcript):
    return stripped(transcript, Conditions())


def write_tone(path, seconds):
    """A second of sound in every ten. The rest is a hole in the file, which takes no disk."""
    size = 2 * RATE * seconds
    form = (b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 1, RATE, 2 * RATE, 2, 16, b"data", size)
    with path.open("wb") as file:
        file.write(struct.pack("<4sI8sIHHIIHH4sI", *form))
        for second in range(0, seconds, 10):
            file.seek(44 + 2 * RATE * second)
            file.write(TONE.tobytes())
        file.truncate(44 + size)


def write_speech(path, count):
    """Write the demo interview's first words as `path`, and their sound beside it."""
    demo = bundled("resources") / "demo"
    words = virgule.load(demo / "interview.jsonl").words
    with listening_to(demo / "interview.opus", unwatched) as sound:
        samples = sound.resampled(range(sound.frames), RATE)
    copies, rest = divmod(count, len(words))
    ending = samples[: words[rest].start * RATE // 1000]
    soundfile.write(path.with_suffix(".wav"), np.concatenate([*[samples] * copies, ending]), RATE)
    path.write_text(" ".join(word.text for word in chain(words * copies, words[:rest])))
    return path, path.with_suffix(".wav")
