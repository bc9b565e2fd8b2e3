"""The files that the manual's examples name, made from the demo."""

import json
import lzma
import shutil
from pathlib import Path

import soundfile

import virgule
from habits import house_style, queue_text
from recordings import text_of, write_recording
from support import interview, read
from virgule.learning.database import opened
from virgule.learning.erasure import forget
from virgule.learning.exchange.exporter import write_export
from virgule.learning.store import Filter, read_rows
from virgule.transcript.transcript import Transcript


def furnish(page):
    """Fill the working folder, and for a page about corrections, the queue."""
    _write_talk()
    Path("finished.txt").write_text("\n\n".join(interview()[:2]))
    Path("names.csv").write_text("term\nLondon\n")
    (corpus := Path("CORPUS/train/en")).mkdir(parents=True)
    turns = [{"speaker": "A", "text": text} for text in interview()[:2]]
    document = json.dumps({"id": "demo", "turns": turns}).encode()
    (corpus / "senedd-committees.jsonl.xz").write_bytes(lzma.compress(document))
    Path("done").mkdir()
    virgule.save(read(house_style(10)), "done/first.docx")
    if "virgule corrections export" in page:
        _write_exports()


def _write_talk():
    words = write_recording("talk.wav", 0, 1)
    samples, rate = soundfile.read("talk.wav")
    soundfile.write("talk.mp3", samples, rate)
    Path("talk.txt").write_text(text_of(words))
    for name in ("talk.jsonl", "talk.srt", "talk.vtt", "raw.srt"):
        virgule.save(Transcript(words), name)
    heard = [{"word": f" {w.text}", "start": w.start / 1000, "end": w.end / 1000} for w in words]
    segment = {"start": 0, "end": heard[-1]["end"], "text": text_of(words), "words": heard}
    Path("talk.json").write_text(json.dumps({"segments": [segment]}))
    Path("interviews").mkdir()
    shutil.copy("talk.mp3", "interview.mp3")
    for name in ("interview.json", "interviews/first.json", "interviews/second.json"):
        shutil.copy("talk.json", name)


def _write_exports():
    for seed, desk in enumerate(("desk-1", "desk-2")):
        queue_text(house_style(10, seed), desk)
        with opened() as database:
            rows = list(read_rows(database, Filter(document=desk)))
            write_export(rows, Path(desk), desk)
            forget(database, [desk])
    queue_text(house_style(10, 2))
