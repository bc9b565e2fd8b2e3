"""Our breaks against people's: `python tests/benchmarks/caption_breaks.py LINE_LENGTH FILE...`.

Each file is professionally cut captions. Its speech is given an even pace and no pauses, so that
the times do not give away where the cues ended.
"""

import sys
from itertools import accumulate
from pathlib import Path

from virgule.formats.reader import read_file
from virgule.formats.subtitles.cues.cutter import Cutter
from virgule.formats.subtitles.cues.layout import caption_spans
from virgule.formats.subtitles.cues.rules import CueRules, lines_of, width
from virgule.transcript.identification import language_of
from virgule.transcript.line_ends import ends_line
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.transcript import one_line
from virgule.transcript.word import Word

_CHARACTER_MS = 70


def agreement(path, line_length):
    transcript = read_file(path).transcript
    language, words, theirs, paired = language_of(transcript), [], set(), []
    for span in caption_spans(transcript.words, transcript.cues):
        own = transcript.words[span.start : span.stop]
        if any(word.text[0] in "-[(♪" for word in own):
            own = [word for word in own if word.text[0].isalnum()]
        elif len(lines := lines_of(own)) == 2 and width(one_line(own)) > line_length:
            paired.append((len(words), len(words) + len(lines[0]), len(words) + len(own)))
        theirs |= {len(words) + at for at, word in enumerate(own, 1) if ends_line(word)}
        words += own
        theirs.add(len(words))
    times = [0, *accumulate(_CHARACTER_MS * (width(word.text) + 1) for word in words)]
    words = [Word(at, w.text, w.space and " ", *times[at : at + 2]) for at, w in enumerate(words)]
    cutter = Cutter(words, CueRules(line_length), language)
    unmarked = {at for at, word in enumerate(words, 1) if mark_after(word.text) is Mark.NONE}
    same = {at for start, at, stop in paired if cutter.lines(start, stop) == (at,)}
    hard = {at for _, at, _ in paired} & unmarked
    cues = cutter.cues()
    ours = {at for cue in cues for at in (cue.stop, *cutter.lines(cue.start, cue.stop))}
    print(
        f"{path.name}: in their two-line cues, the same line break in "
        f"{len(same) / len(paired):.0%} of {len(paired)}, and where it is at no mark in "
        f"{len(same & hard) / len(hard):.0%} of {len(hard)}. Cut anew, "
        f"{len(ours & theirs) / len(ours):.0%} of our {len(ours)} breaks are theirs, and of the "
        f"{len(ours & unmarked)} at no mark "
        f"{len(ours & theirs & unmarked) / len(ours & unmarked):.0%}"
    )


if __name__ == "__main__":
    for name in sys.argv[2:]:
        agreement(Path(name), int(sys.argv[1]))
