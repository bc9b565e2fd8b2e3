"""`virgule learn`."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from virgule.cli.batch import expanded
from virgule.cli.console import emit, progress_bar, say
from virgule.cli.options import Language, Profile, paths_argument
from virgule.errors import VirguleError
from virgule.tasks import Progress

if TYPE_CHECKING:
    from virgule.suggest.packs.choice import Personalise
    from virgule.suggest.packs.pack import Pack


def learn(
    finished: Annotated[
        list[Path] | None,
        paths_argument("FINISHED", "Transcripts, or folders, that are correct."),
    ] = None,
    deep: Annotated[
        bool, typer.Option("--deep", help="Tune the encoder too. Needs the train extra.")
    ] = False,
    profile: Profile = None,
    language: Language = None,
    background: Annotated[bool, typer.Option("--background", hidden=True)] = False,
    trial_only: Annotated[bool, typer.Option("--trial-only", hidden=True)] = False,
) -> None:
    """Learn from your corrections, or from finished transcripts."""
    from virgule.learning.database import opened
    from virgule.learning.deep import learn_deeply, require_extra
    from virgule.learning.profiles import profile_named
    from virgule.learning.quick import learn_quickly
    from virgule.learning.summary import waiting
    from virgule.learning.trial import check_trial
    from virgule.learning.versions import Shelf
    from virgule.suggest.packs.choice import choose_packs
    from virgule.transcript.transcript import Transcript

    if deep:
        require_extra()
    if background and deep and sys.platform != "win32":
        os.nice(10)
    language = language and choose_packs(Transcript(), language).pack.language
    paths = [path for given in finished or () for path in expanded(given)]
    profile = profile_named(profile, create=bool(paths))
    queued = sum(_queue(path, profile, language, background) for path in paths)
    if paths and not queued:
        raise typer.Exit(1)
    with opened() as database:
        packs = [pack for pack in waiting(database, profile) if language in (None, pack.language)]
    if not packs:
        say("there is nothing to learn from; review a transcript, or name a finished one")
    for pack in packs:
        lost = Shelf.of(profile, pack.language).to_learn_again(pack)
        try:
            if went_back := check_trial(pack, profile):
                say(f"{pack.name}: {went_back}")
            if trial_only:
                continue
            with _progress(f"Learning {pack.name}", background) as progress:
                outcome = (learn_deeply if deep else learn_quickly)(pack, profile, progress)
        except OSError as error:
            raise VirguleError(f"what was learned cannot be stored: {error}") from error
        say(f"{pack.name}: {outcome.message}")
        if lost == "deep" and not (deep or background):
            say(f"{pack.name}: the earlier model had learned deeply; run virgule learn --deep too")
    if queued < len(paths):
        raise typer.Exit(1)


def personaliser(profile: str | None) -> "Personalise":
    """Give each pack what the profile has learned, and say once if an upgrade set that back."""
    from virgule.learning.personal_pack import news_of_upgrade, personalised
    from virgule.learning.profiles import profile_named
    from virgule.learning.versions import Shelf

    name = profile_named(profile)
    option = f' --profile "{name}"' * (profile is not None)

    @cache
    def personalise(pack: "Pack") -> "Pack":
        if lost := Shelf.of(name, pack.language).to_learn_again(pack):
            say(f"{news_of_upgrade(pack)}; run virgule learn{' --deep' * (lost == 'deep')}{option}")
        return personalised(pack, name)

    return personalise


def _queue(path: Path, profile: str, language: str | None, background: bool) -> bool:
    from virgule.learning.finished_texts import queue_finished

    try:
        words = queue_finished(path, profile, language)
    except VirguleError as error:
        say(str(error))
        return False
    if not background:  # The window shows the totals, and has room only for the outcome.
        say(f"{path}: kept {words:,} words on this computer")
    return True


@contextmanager
def _progress(name: str, background: bool) -> Iterator[Progress]:
    """The window, which runs this command as a process of its own, reads standard output."""
    if background:
        yield lambda share: emit(json.dumps(share) + "\n")
        return
    with progress_bar(name) as progress:
        yield progress
