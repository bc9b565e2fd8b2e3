"""What the Learning menu does, with or without an open document."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtWidgets import QFileDialog

from virgule.errors import VirguleError
from virgule.learning.deep import require_extra
from virgule.learning.profiles import LearningPreferences
from virgule.learning.summary import ListedModel
from virgule.learning.versions import Shelf
from virgule.ui.context import Context
from virgule.ui.features.learning.browser import Browser
from virgule.ui.wait import off_thread
from virgule.ui.widgets import ask, ask_text, run_dialog, tell


@contextmanager
def _reported(context: Context) -> Iterator[None]:
    """Tell the user of a failure, and have the tab show what has changed."""
    try:
        off_thread(context.profile.queue.flush)  # After Accept All, it may be seconds behind.
        yield
    except VirguleError as error:
        tell(context.window, f"{error}.")
    if context.workspace:
        context.workspace.session.scheduler.survey_soon()


def learn(context: Context, finished: Sequence[str] = ()) -> None:
    with _reported(context):
        context.profile.learn(finished=finished)


def learn_deeply(context: Context) -> None:
    text = (
        "Deep learning takes a few minutes for every 50,000 corrected words. You can work "
        "meanwhile, and stop it and resume later."
    )
    with _reported(context):
        require_extra()
        if ask(context.window, text, "Start"):
            context.profile.learn(deep=True)


def learn_finished(context: Context) -> None:
    title, folder = "Learn from Finished Transcripts", str(context.folder)
    if names := QFileDialog.getOpenFileNames(context.window, title, folder)[0]:
        learn(context, finished=names)


def use(context: Context, model: ListedModel) -> None:
    with _reported(context):
        Shelf.of(context.profile.name, model.pack.language).use(model.version)


def choose_profile(context: Context) -> None:
    question, known = "Choose a profile, or type a new name:", LearningPreferences.load().profiles
    if name := ask_text(context.window, "Profile", question, context.profile.name, known):
        switch_profile(context, name)


def switch_profile(context: Context, name: str) -> None:
    with _reported(context):
        context.profile.switch(name)


def browse(context: Context) -> None:
    with _reported(context):
        context.profile.flush()
        run_dialog(Browser(context.window, context.profile.name, context.folder))
