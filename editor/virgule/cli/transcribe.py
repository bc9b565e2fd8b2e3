"""`virgule transcribe`."""

from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from virgule.audio.companions import is_media
from virgule.cli.batch import Destination, run_each
from virgule.cli.caption_options import Captioning, Fps, Recut
from virgule.cli.console import progress_bar, say
from virgule.cli.learn import personaliser
from virgule.cli.options import (
    Glossary,
    Output,
    Profile,
    Times,
    To,
    Yes,
    glossary_terms,
    paths_argument,
)
from virgule.cli.speech_options import Count, Size, SpeechModel, recogniser_for
from virgule.errors import VirguleError
from virgule.formats.contract import Options
from virgule.formats.reader import Opened
from virgule.formats.registry import format_named
from virgule.transcript.times import clock


def transcribe(
    inputs: Annotated[list[Path], paths_argument("AUDIO", "Recordings, or folders of them.")],
    output: Output = None,
    to: To = None,
    size: Size = None,
    model: SpeechModel = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="A code such as en. By default, found for each part."),
    ] = None,
    speakers: Annotated[bool, typer.Option(help="Find who speaks each word.")] = True,
    count: Count = None,
    glossary: Glossary = None,
    recut: Recut = None,
    fps: Fps = None,
    yes: Yes = False,
    profile: Profile = None,
    times: Times = False,
) -> None:
    """Turn a recording into a punctuated transcript.

    If it is interrupted, the same command goes on from where it stopped.
    """
    from virgule.audio.recording import open_recording
    from virgule.learning.personal_pack import expected_names
    from virgule.session.restorer import Restorer
    from virgule.speech import transcription
    from virgule.speech.recognise.checkpoint import Checkpoint
    from virgule.speech.recognise.job import TranscriptionJob
    from virgule.speech.recognise.models import any_downloaded, default_size, model_of_size
    from virgule.wording.advisers import Wishes

    paths = [path for given in inputs for path in _recordings(given)]
    personalise, terms = personaliser(profile), glossary_terms(glossary)
    names = expected_names(terms, personalise)
    restorer = Restorer(language, None, personalise, Wishes(terms=terms))
    captioning = Captioning(recut, fps, None if speakers else False, language)
    checkpoints: dict[Path, Checkpoint] = {}

    @cache
    def whisper() -> Path:
        usual = model_of_size(default_size())
        if not (size or model or yes or usual.found()) and (other := any_downloaded()):
            say(f"using {other.name}, which is here; --size {usual.size} is the usual choice")
            return other
        try:
            return recogniser_for(size or default_size(), yes, "transcribing needs a model", model)
        except VirguleError as error:  # Stop, or each file would try the download again.
            say(str(error))
            raise typer.Exit(1) from error

    def transcribed(path: Path) -> Opened:
        open_recording(path).close()  # A bad file is reported before any download.
        job = TranscriptionJob(path, whisper(), language, names, speakers, count)
        checkpoint = checkpoints[path] = Checkpoint(job)
        for done in checkpoint.parts()[-1:]:
            say(f"{path}: going on from {clock(done.until)}")
        with progress_bar(str(path)) as progress:
            transcript = transcription.transcribe(job, checkpoint, progress)
        if not transcript.words:
            say(f"{path}: no speech was heard")
        with progress_bar(str(path)) as progress:
            transcript = restorer.punctuated(transcript, progress)
        return Opened(captioning.applied(transcript, str(path)), format_named("txt"))

    where = Destination(output, to, Options(times=times), captioning.names_speakers)
    many = len(inputs) > 1 or inputs[0].is_dir()
    run_each(paths, transcribed, where, many, lambda path: checkpoints[path].discard())


def _recordings(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := sorted(filter(is_media, path.glob("[!.]*"))):
        return found
    raise VirguleError(f"{path}: the folder holds no recording")
