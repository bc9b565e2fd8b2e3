"""How well and how fast transcripts are re-cut: `python tests/benchmarks/recutting.py FILE...`."""

import sys
import time
from collections import Counter
from pathlib import Path

from virgule.captions.checks import problems
from virgule.captions.presets import load_preset
from virgule.captions.recutting import recut
from virgule.captions.track import Track
from virgule.formats.reading import read_file
from virgule.formats.subtitles.cue_breaks import NEVER, break_costs, caption_language
from virgule.formats.subtitles.cue_rules import ends_line
from virgule.transcript.history import History
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.transcript import Transcript


def quality(path):
    transcript = read_file(path).transcript
    language = caption_language(transcript)
    rules = load_preset("netflix", language).rules()
    History(transcript).apply(recut(transcript, rules))
    track, words = Track(transcript), transcript.words
    rows, costs = range(len(track)), break_costs(words, language)
    ends = {track.span(row)[-1] for row in rows}
    marked = sum(mark_after(words[at].text) is not Mark.NONE for at in ends)
    barred = sum(costs[at] >= NEVER for at, w in enumerate(words) if at in ends or ends_line(w))
    faults = Counter(p.kind for row in rows for p in problems(track, row, rules))
    print(
        f"{path.name}: {language}, {len(track)} cues, {marked / len(track):.0%} end at a mark, "
        f"{barred} barred breaks, faults {dict(faults)}"
    )


def seconds_a_word(words, count):
    period = words[-1].end + 1000
    copies = (divmod(at, len(words)) for at in range(count))
    transcript = Transcript(
        [
            (word := words[at])._replace(
                cue=None, start=word.start + copy * period, end=word.end + copy * period
            )
            for copy, at in copies
        ]
    )
    started = time.process_time()
    recut(transcript, load_preset("netflix").rules())
    return (time.process_time() - started) / count


if __name__ == "__main__":
    paths = list(map(Path, sys.argv[1:]))
    for each in paths:
        quality(each)
    sample = read_file(paths[0]).transcript.words
    small, large = (seconds_a_word(sample, count) for count in (10_000, 100_000))
    print(f"100,000 words: {large * 100_000:.1f} s, {large / small:.2f}x a word of 10,000")
