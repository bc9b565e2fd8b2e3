"""From a recording to a transcript with times, confidences and speakers."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from virgule.formats.builder import check_word_count
from virgule.speech.recognise.checkpoint import Checkpoint
from virgule.speech.recognise.job import Instalment, TranscriptionJob, with_breaks
from virgule.speech.recognise.recogniser import Recogniser
from virgule.speech.recognise.stream import recognise
from virgule.speech.sound import FRAME_MS, streamed
from virgule.speech.speakers.diarization import find_speakers
from virgule.speech.speakers.live import REMEMBERED_WORDS, LiveSpeakers
from virgule.speech.spoken import spoken_positions
from virgule.suggest.packs.choice import language_code
from virgule.suggest.packs.pack import installed_packs
from virgule.tasks import Progress, part, unwatched
from virgule.transcript.flow import flowed
from virgule.transcript.transcript import RECOGNISER_FACT, Transcript
from virgule.transcript.word import Word


def transcribe(
    job: TranscriptionJob, checkpoint: Checkpoint, progress: Progress = unwatched
) -> Transcript:
    """Go on from the checkpoint, which is the caller's to discard once the result is safe."""
    done = checkpoint.parts()
    words = [word for each in done for word in each.words]
    language, start = (done[0].language, done[-1].until) if done else (None, 0)
    hearing = part(progress, 0, 0.92 if job.speakers else 1)
    for each in parts_of(job._replace(speakers=False), start, words, language, hearing):
        checkpoint.add(each)
        words += each.words
        language = language or each.language
        check_word_count(len(words))
    words = [word._replace(id=number) for number, word in enumerate(words)]
    if job.speakers and spoken_positions(words):
        found = find_speakers(
            Transcript(words),
            job.audio,
            count=job.speaker_count,
            afresh=True,
            progress=part(progress, 0.92, 1),
        )
        words = found.words
    words = flowed(with_breaks(words))
    words[-1:] = [word._replace(space="") for word in words[-1:]]
    facts = {RECOGNISER_FACT: job.model.name}
    return Transcript(words, language=language, audio=job.audio.absolute(), facts=facts)


def parts_of(
    job: TranscriptionJob,
    start: int,
    earlier: Sequence[Word],
    main_language: str | None,
    progress: Progress,
) -> Iterator[Instalment]:
    """Yield the words from millisecond `start`, with provisional speakers if the job has any.

    Words get a language only where it is not the main one, which by default is the first.
    """
    earlier = [w for w in earlier[-REMEMBERED_WORDS:] if w.text and (w.start or start) < start]
    languages = [word.language or main_language for word in earlier]
    with streamed(job.audio, progress) as sound:
        sound.wait_for(start // FRAME_MS)
        before = min(start / FRAME_MS / max(sound.frames, 1), 1)
        voices, waiting = LiveSpeakers(sound, job.speaker_count), part(progress, 0, 0)
        if job.speakers:
            heard_before = [w for w in earlier if not w.unheard and (w.end or 0) < start]
            voices.remember(heard_before if before < 1 else [], waiting)
        stream = recognise(
            sound,
            Recogniser(job.model),
            language=job.language and language_code(job.language, installed_packs()),
            terms=job.terms,
            start=start,
            before=[word.text + " " * bool(word.space) for word in earlier],
            languages_before=list(filter(None, languages)),
            progress=part(progress, before, 1),
        )
        with closing(stream):
            for heard in filter(lambda each: each.words, stream):
                main_language = main_language or heard.language
                other = None if heard.language == main_language else heard.language
                words = [
                    Word(
                        0,
                        w.text,
                        w.space,
                        w.start,
                        w.end,
                        confidence=round(w.confidence, 3),
                        language=other,
                    )
                    for w in heard.words
                ]
                if job.speakers:
                    names = voices.names(words, waiting)
                    words = [w._replace(speaker=n) for w, n in zip(words, names, strict=True)]
                yield Instalment(words, heard.language, heard.until)
