"""The sweep's parts that call Python."""

from functools import partial

import material
import read_only_files

import virgule
from virgule.audio.clips import off_record_times
from virgule.captions.checks import problems
from virgule.captions.presets import load_preset
from virgule.captions.recut import recut
from virgule.captions.track import Track
from virgule.formats.reader import read_file
from virgule.formats.registry import READABLE, WRITABLE
from virgule.interviews.passages import passages
from virgule.interviews.talk import talk_by_speaker
from virgule.speech.align.aligner import align
from virgule.speech.speakers.diarization import find_speakers
from virgule.transcript.find_replace import replace_all, search_pattern
from virgule.transcript.history import History
from virgule.transcript.record import on_record

_NO_TRANSCRIPTS = {"rttm"}
_CAPTIONS_SAVED_IN_PLACE = ("srt", "vtt", "ass", "ttml", "sbv")


def readers(sample):
    talk = sample.talk
    for each in READABLE:
        if each.write and each.name not in _NO_TRANSCRIPTS:
            path = sample.folder / f"talk{each.suffixes[0]}"
            virgule.save(talk, path, format=each.name)
            yield each.name, partial(_read, path, sample.count)
    for name, content in read_only_files.files(talk.words).items():
        (path := sample.folder / f"talk.{name}").write_bytes(content)
        yield name, partial(_read, path, sample.count)


def _read(path, count):
    transcript, found = read_file(path)
    assert len(transcript.words) > 0.8 * count, (path.name, found.name)
    assert (found.name == "txt") == (path.suffix == ".txt"), path.name


def writers(sample):
    talk = sample.talk
    for each in WRITABLE:
        yield each.name, partial(virgule.save, talk, sample.folder / "talk", format=each.name)


def editing(sample):
    talk, rules = sample.talk, load_preset("netflix").rules()
    pattern = search_pattern("the", whole_words=True, match_case=False)
    yield "replace all", partial(replace_all, talk, pattern, "that one")
    yield "re-cut", partial(recut, talk, rules)
    History(talk).apply(recut(talk, rules, labels=True))
    track = Track(talk)
    yield "check captions", lambda: [problems(track, row, rules) for row in range(len(track))]
    for name in _CAPTIONS_SAVED_IN_PLACE:
        virgule.save(talk, path := sample.folder / f"talk.{name}")
        captions = virgule.load(path)
        history = History(captions)
        history.apply(replace_all(captions, pattern, "this"))
        yield f"save corrected {name}", partial(virgule.save, captions, path)
        history.apply(recut(captions, rules, True, Track(captions).span(3, 5)))
        yield f"save {name} with edited cues", partial(virgule.save, captions, path)
    talk.words = [
        word._replace(highlighted=at % 500 < 20, off_record=at % 1000 > 950)
        for at, word in enumerate(talk.words)
    ]
    yield "leave out what is off the record", partial(on_record, talk)
    yield "find the times to silence", partial(off_record_times, talk.words)
    yield "highlights and talk time", lambda: (passages(talk.words), talk_by_speaker(talk.words))


def restoring(sample):
    bare = material.bare(sample.talk)
    wording = {"clean_read": True, "figures": True, "glossary": ["Kubernetes", "Ada Lovelace"]}
    virgule.restore("so the model and the dictionary are loaded", **wording)
    yield "restore", partial(virgule.restore, bare)
    yield "with clean read, figures and glossary", partial(virgule.restore, bare, **wording)


def listening(sample):
    text, audio = material.write_speech(sample.folder / "talk.txt", sample.count)
    transcript = virgule.load(text)
    yield "align", partial(align, transcript, audio)
    transcript.words = align(transcript, audio).words
    yield "speakers", partial(find_speakers, transcript, audio)
