"""`virgule restore`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from virgule.cli.batch import Destination, run_batch
from virgule.cli.caption_options import Captioning, Fps, NamedSpeakers, Recut
from virgule.cli.console import about, progress_bar, say
from virgule.cli.learn import personaliser
from virgule.cli.options import (
    Encoding,
    Glossary,
    Inputs,
    Language,
    MarksBy,
    Model,
    Notes,
    NoTiming,
    Output,
    Profile,
    Times,
    To,
    Yes,
    glossary_terms,
)
from virgule.cli.speech_options import Size, check_length, recogniser_for, report
from virgule.errors import VirguleError
from virgule.formats.contract import Options
from virgule.speech.errors import RecogniserNeededError, WrongRecordingError
from virgule.transcript.authorship import Commas, with_choices
from virgule.transcript.transcript import Transcript


def restore(
    inputs: Inputs,
    output: Output = None,
    to: To = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Apply only suggestions this sure, from 0 to 1.")
    ] = 0,
    clean_read: Annotated[
        bool, typer.Option("--clean-read", help="Also drop fillers, stutters and false starts.")
    ] = False,
    figures: Annotated[
        bool, typer.Option("--figures", help="Also write numbers, dates and money as figures.")
    ] = False,
    glossary: Glossary = None,
    audio: Annotated[
        Path | None, typer.Option(help="The recording, to listen for pauses and marks in.")
    ] = None,
    size: Size = None,
    yes: Yes = False,
    marks_by: MarksBy = None,
    commas: Annotated[
        Commas | None, typer.Option(help="Light leaves out optional commas. By default, full.")
    ] = None,
    language: Language = None,
    no_timing: NoTiming = False,
    model: Model = None,
    profile: Profile = None,
    encoding: Encoding = None,
    speakers: NamedSpeakers = None,
    times: Times = False,
    notes: Notes = True,
    recut: Recut = None,
    fps: Fps = None,
) -> None:
    """Add punctuation and capitals.

    This applies every suggestion that the editor would show.
    """
    from virgule.session.restorer import Restorer
    from virgule.wording.advisers import Wishes

    if audio and (len(inputs) > 1 or inputs[0].is_dir()):
        raise VirguleError("--audio goes with one transcript")
    personalise = personaliser(profile)
    wishes = Wishes(clean_read, figures, glossary_terms(glossary))
    restorer = Restorer(language, model, personalise, wishes, min_confidence, not no_timing)
    restorer.require_pack()
    captioning = Captioning(recut, fps, speakers, language)

    def punctuated(transcript: Transcript, name: str) -> Transcript:
        transcript = with_choices(transcript, marks_by, commas)
        if audio and not no_timing:
            transcript = _with_sound(transcript, name, audio, language, size, yes)
        advice = "if that is not its language, give --language"
        if not (choice := restorer.packs(transcript, about(name), advice)):
            return transcript
        with progress_bar(name) as progress:
            return restorer.restored(transcript, choice, progress)

    def step(transcript: Transcript, name: str) -> Transcript:
        return captioning.applied(punctuated(transcript, name), name)

    where = Destination(output, to, Options(times=times, notes=notes), captioning.names_speakers)
    run_batch(inputs, step, where, encoding)


def _with_sound(
    transcript: Transcript,
    name: str,
    audio: Path,
    language: str | None,
    size: str | None,
    yes: bool,
) -> Transcript:
    """Time the words and listen for their marks, as far as that can be done with what is here."""
    from virgule.audio.recording import open_recording
    from virgule.speech.align.aligner import align

    open_recording(audio).close()  # A bad file is reported before any download.
    check_length(transcript, name, audio)
    try:
        model = recogniser_for(size, yes, "listening for marks needs a speech model")
    except RecogniserNeededError as error:
        model = None
        say(f"{error}; going on without it")
    try:
        with progress_bar(name) as progress:
            result = align(
                transcript, audio, language=language, model=model, marks=True, progress=progress
            )
    except RecogniserNeededError as error:
        if isinstance(error, WrongRecordingError):
            raise
        return transcript
    report(result, name)
    return replace(transcript, words=result.words, audio=audio.absolute())
