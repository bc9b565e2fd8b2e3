"""How well transcripts are re-cut: `python tests/benchmarks/recutting.py FILE...`."""

import sys
from collections import Counter
from pathlib import Path

from virgule.captions.checks import problems
from virgule.captions.presets import load_preset
from virgule.captions.recut import recut
from virgule.captions.track import Track
from virgule.formats.reader import read_file
from virgule.formats.subtitles.cues.breaks import NEVER, break_costs
from virgule.transcript.history import History
from virgule.transcript.identification import language_of
from virgule.transcript.line_ends import ends_line
from virgule.transcript.marks import Mark, mark_after


def quality(path):
    transcript = read_file(path).transcript
    language = language_of(transcript)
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


if __name__ == "__main__":
    for name in sys.argv[1:]:
        quality(Path(name))
