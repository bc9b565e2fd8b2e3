"""The sweep's parts that call Python."""

import shutil
from contextlib import closing
from functools import partial

import material
import read_only_files
from measuring import seconds

import virgule
from virgule.audio.clips import off_record_times
from virgule.captions.contents import delete_captions
from virgule.captions.edits import CueEditor
from virgule.captions.label_removal import remove_names, remove_sounds
from virgule.captions.presets import load_preset
from virgule.captions.recut import recut
from virgule.captions.report import report_on
from virgule.captions.track import Track
from virgule.formats.frame_rates import RATES
from virgule.formats.reader import read_file
from virgule.formats.registry import READABLE, WRITABLE
from virgule.interviews.highlights import highlights_of, write_highlights
from virgule.interviews.passages import marking, passages
from virgule.interviews.quotes import quotation
from virgule.interviews.talk import talk_by_speaker
from virgule.project.document import Document
from virgule.project.journal import Journal
from virgule.session.pasted_turns import inserting, turns_in
from virgule.speech.align.aligner import align
from virgule.speech.merge import merged
from virgule.speech.speakers.diarization import find_speakers
from virgule.story.reader import StoryReader
from virgule.story.search import Hits
from virgule.suggest.packs.choice import choose_packs
from virgule.tasks import unwatched
from virgule.transcript.edit import Edit, Origin
from virgule.transcript.find_replace import replace_all, search_pattern
from virgule.transcript.history import History
from virgule.transcript.record import on_record
from virgule.transcript.speakers import assign_speaker, join_paragraphs
from virgule.transcript.text_edits import retype
from virgule.wording.misheard.report import word_findings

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


def _replaced(talk, new="that one"):
    return replace_all(talk, search_pattern("e", whole_words=False, match_case=False), new)


def _undone(talk, edit):
    history = History(talk)
    history.apply(edit)
    history.undo()


def editing(sample):
    talk = sample.talk
    everything, paragraphs = range(len(talk.words)), len(talk.paragraph_starts)
    text = talk.shown_text(0, paragraphs)
    pattern = search_pattern("the", whole_words=True, match_case=False)
    yield "replace all", partial(replace_all, talk, pattern, "that one")
    edits = {
        "change most words": partial(_replaced, talk, "a"),
        "delete everything": partial(retype, talk, 0, paragraphs, "", 0),
        "paste other text over it": partial(retype, talk, 0, paragraphs, text[::-1], 0),
        "paste it in capitals over it": partial(retype, talk, 0, paragraphs, text.upper(), 0),
        "paste a corrected copy over it": partial(
            retype, talk, 0, paragraphs, text.replace(" the ", " that one "), 0
        ),
        "paste it as turns": lambda: inserting(talk, 0, turns_in(f"Ada: so\nBo: {text}")),
        "give it to one speaker": partial(assign_speaker, talk, everything, "Ada"),
        "take it off the record": partial(marking, talk, everything, off_record=True),
    }
    if paragraphs > 1:
        edits["join every paragraph"] = partial(join_paragraphs, talk, 0, paragraphs)
    for name, make in edits.items():
        yield f"{name}, and undo", lambda make=make: _undone(talk, make())
    heard = [word._replace(start=word.start + 10, speaker="Ada") for word in talk.words]
    yield "take in new times and speakers", partial(merged, talk.words, talk.words, heard)


def captions(sample):
    talk, rules = sample.talk, load_preset("netflix").rules()
    yield "re-cut", partial(recut, talk, rules)
    History(talk).apply(recut(talk, rules, labels=True))
    track = Track(talk)
    rows, cues = range(len(track)), CueEditor(track, rules, "en")
    yield "report", partial(report_on, talk, rules, "netflix")
    yield "shift all", partial(cues.shift, rows, 1500)
    yield "convert the frame rate", partial(cues.convert_rate, RATES["25"], RATES["24"])
    shots = [track.cue(row).start + 80 for row in rows[::3]]
    yield "snap to shots", partial(cues.snap_to_shots, rows, shots)
    yield "remove sounds and names", lambda: (remove_sounds(talk), remove_names(talk, "-"))
    yield "delete all", partial(delete_captions, track, rows)
    for name in _CAPTIONS_SAVED_IN_PLACE:
        virgule.save(talk, path := sample.folder / f"talk.{name}")
        history = History(read := virgule.load(path))
        history.apply(_replaced(read, "a"))
        yield f"save corrected {name}", partial(virgule.save, read, path)
        history.apply(recut(read, rules, True, Track(read).span(0, min(len(Track(read)), 5))))
        yield f"save {name} with edited cues", partial(virgule.save, read, path)


def interviews(sample):
    talk, folder = sample.talk, sample.folder
    History(talk).apply(_replaced(talk, ""))
    talk.words = [
        word._replace(highlighted=word.highlighted or at % 500 < 20, off_record=at % 100 > 95)
        for at, word in enumerate(talk.words)
    ]
    yield "leave out what is off the record", partial(on_record, talk)
    yield "find the times to silence", partial(off_record_times, talk.words)
    yield "highlights and talk time", lambda: (passages(talk.words), talk_by_speaker(talk.words))
    yield "quote everything", partial(quotation, talk.words)
    yield "export verbatim", partial(virgule.save, talk, folder / "out.txt", verbatim=True)
    yield "export to Word with times", partial(virgule.save, talk, folder / "out.docx", interval=9)

    def export_highlights():
        found = [highlights_of(talk.words, "talk", None)]
        write_highlights(found, "Quotes", folder / "quotes.docx", unwatched)

    yield "export highlights", export_highlights
    (story := folder / "story").mkdir()
    for at in range(0, len(talk.words), 100):
        virgule.save(virgule.Transcript(talk.words[at : at + 100]), story / f"{at}.virgule")
    yield "read a story, files of 100 words", lambda: StoryReader(story).read()
    read = StoryReader(story).read()
    yield "list every hit in it", lambda: list(Hits(read, "a"))


def keeping(sample):
    virgule.save(sample.talk, path := sample.folder / "talk.txt")
    document = Document.open(path)
    talk, history, autosave = document.transcript, document.history, document.autosave
    history.apply(_replaced(talk, "a"))
    yield "save corrected text", lambda: (document.save(), autosave.flush())

    def decide_often():
        for at in range(0, len(talk.words), 20):
            old = talk.words[at]
            history.apply(Edit(at, [old], [old._replace(text=old.text + ",")], Origin.COMMAND))
        autosave.flush()

    yield "autosave an edit in 20 words", seconds(decide_often)
    shutil.copy(autosave.file, crashed := sample.folder / "crashed.sqlite")
    document.close()
    with closing(Journal(crashed)) as journal:
        yield "recover those", seconds(journal.latest)


def restoring(sample):
    bare = material.bare(sample.talk)
    wording = {"clean_read": True, "figures": True, "glossary": ["Kubernetes", "Ada Lovelace"]}
    virgule.restore("so the model and the dictionary are loaded", **wording)
    yield "restore", partial(virgule.restore, bare)
    yield "with clean read, figures and glossary", partial(virgule.restore, bare, **wording)
    talk = sample.talk
    yield "punctuated text", partial(virgule.restore, talk)
    choice = choose_packs(talk)
    yield "misheard words", partial(word_findings, talk, choice)


def listening(sample):
    text, audio = material.write_speech(sample.folder / "talk.txt", sample.count)
    transcript = virgule.load(text)
    yield "align", partial(align, transcript, audio)
    transcript.words = align(transcript, audio).words
    yield "speakers", partial(find_speakers, transcript, audio)
