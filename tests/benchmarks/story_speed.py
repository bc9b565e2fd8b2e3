"""Reading and searching a story: `python tests/benchmarks/story_speed.py CORPUS.jsonl.xz [HOURS]`.

Each hour is a file, and every fifth is a project with words off the record.
"""

import sys
import tempfile
from pathlib import Path

from material import WORD_MS, talk
from measuring import seconds, timed

from virgule.formats.reader import read_file
from virgule.formats.registry import format_for
from virgule.formats.writer import save_file
from virgule.story.reader import StoryReader
from virgule.story.search import Hits
from virgule.transcript.transcript import Transcript

HOUR = 3_600_000 // WORD_MS
PHRASES = ("t", "the", "we", "we are going to", "sustainab", "ae", "xylophone")
ROWS_IN_VIEW = 15


def write_story(corpus, folder, hours):
    words = talk(corpus, hours * HOUR).words
    for hour in range(hours):
        own, path = words[hour * HOUR : (hour + 1) * HOUR], folder / f"{hour}.jsonl"
        if hour % 5 == 0:
            own[500:700] = [word._replace(off_record=True) for word in own[500:700]]
            path = path.with_suffix(".virgule")
        save_file(Transcript(own), path, format_for(path))


def first_screen(story, phrase):
    hits = Hits(story, phrase)
    return [hits[number] for number in range(min(len(hits), ROWS_IN_VIEW))]


def measure(folder):
    reader = StoryReader(folder)
    _, plain = timed(lambda: [len(read_file(path).transcript.words) for path in folder.iterdir()])
    story, first = timed(reader.read)
    print(f"Reading: {first:.1f} s, {first / plain:.1f} times as long as parsing the files")
    print(f"Reading again: {1000 * seconds(reader.read, 0.5):.0f} ms")
    for phrase in PHRASES:
        cost = seconds(lambda phrase=phrase: first_screen(story, phrase), 0.3)
        print(f"{phrase!r}: {len(Hits(story, phrase)):,} hits, {1000 * cost:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        write_story(Path(sys.argv[1]), Path(name), int(sys.argv[2]) if sys.argv[2:] else 100)
        measure(Path(name))
