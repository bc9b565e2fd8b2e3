"""Queues transcripts that the user finished elsewhere."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from virgule.errors import VirguleError
from virgule.evaluation.comparison import Conditions, compare, restored
from virgule.evaluation.references import read_references
from virgule.learning import store
from virgule.learning.database import opened
from virgule.learning.passages import CONTEXT, Passage, Seen
from virgule.learning.personal_pack import personalised
from virgule.project.catalogue import identify, stored_name
from virgule.project.projects import other_project
from virgule.suggest.packs.choice import choose_packs
from virgule.suggest.packs.pack import Pack
from virgule.transcript.marks import Mark, mark_after
from virgule.transcript.record import runs
from virgule.transcript.transcript import NO_LEARNING_FACT, Transcript
from virgule.transcript.word import Word

_LONGEST = 480
_MOST_WORDS_A_MARK = 60
_SAMPLE_WORDS, _FEWEST_MARKS, _OWN_OUTPUT_FROM = 600, 50, 0.98


def queue_finished(path: Path, profile: str, language: str | None = None) -> int:
    """Queue a file in place of what was queued from it before. Return how many words count."""
    transcripts = [reference.transcript for reference in read_references(path)]
    try:
        project = other_project(transcripts[0], path, identify(transcripts[0], stored_name(path)))
        if project and project.has_secrets:
            raise VirguleError(f"{project}; learn from that instead")
        if _is_own_output(transcripts[0], profile, language):
            raise VirguleError("its marks are all the model's own, so it has nothing to teach")
        return queue_passages(transcripts, stored_name(path), profile, language)
    except VirguleError as error:
        raise VirguleError(f"{path}: {error}") from error


def queue_passages(
    transcripts: Sequence[Transcript], document: str, profile: str, language: str | None
) -> int:
    found = [each for transcript in transcripts for each in _passages(transcript, language)]
    with opened() as database:
        marked = any(NO_LEARNING_FACT in each.facts for each in transcripts)
        if marked or store.is_excluded(database, document, transcripts[0].identity):
            raise VirguleError("this document is marked as not to be learned from")
        if not found:
            raise VirguleError("it has too few marks to be a finished transcript")
        former = list(store.read_passages(database, store.Filter(profile, document=document)))
        unchanged = {row.passage.dumps() for row in former} & {each.dumps() for _, each in found}
        store.delete(database, (row for row in former if row.passage.dumps() not in unchanged))
        for pack, passage in found:
            if passage.dumps() not in unchanged:
                source = store.Provenance(document, profile, pack.language)
                store.add_passage(database, source, passage, time.time())
    return sum(len(passage.judged) for _, passage in found)


def _passages(transcript: Transcript, language: str | None) -> Iterator[tuple[Pack, Passage]]:
    words = transcript.words
    if not any(word.text for word in words):
        return
    choice = choose_packs(transcript, language)

    def pack_of(word: Word) -> Pack | None:
        return None if word.off_record else choice.others.get(word.id, choice.pack)

    for run in runs(words, pack_of):
        part, pack = words[run.start : run.stop], pack_of(words[run.start])
        assert pack
        read = Seen.READ * len(part)
        whole = Passage.of(part, read, read, run.start == 0, run.stop == len(words))
        for passage in whole.cut(range(len(part)), _LONGEST):
            if _is_punctuated(passage.words):
                cases = (
                    passage.cases if _is_cased(passage.words) else Seen.UNSEEN * len(passage.words)
                )
                yield pack, passage._replace(cases=cases)


def _is_punctuated(words: Sequence[Word]) -> bool:
    """Someone may have stopped halfway, and the bare rest would teach that no mark is needed."""
    marks = sum(mark_after(word.text) is not Mark.NONE for word in words)
    return marks * _MOST_WORDS_A_MARK >= len(words)


def _is_cased(words: Sequence[Word]) -> bool:
    """Text that is in small letters or in capitals throughout says nothing of case."""
    return any(word.text.istitle() and len(word.text) > 2 for word in words)


def _is_own_output(transcript: Transcript, profile: str, language: str | None) -> bool:
    """Two people agree on about three marks in four, so full agreement means unread output."""
    sample = Transcript(transcript.words[:_SAMPLE_WORDS])
    pack = personalised(choose_packs(transcript, language).pack, profile)
    pairs = compare(sample, restored(sample, pack, Conditions()))[:-CONTEXT]
    agree = [pair.mark is pair.true_mark for pair in pairs if pair.mark or pair.true_mark]
    return len(agree) >= _FEWEST_MARKS and sum(agree) >= _OWN_OUTPUT_FROM * len(agree)
