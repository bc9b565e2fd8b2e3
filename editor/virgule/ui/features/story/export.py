"""Exports the quotes that the story's list shows, as one document."""

from functools import partial

from virgule.errors import VirguleError
from virgule.formats.registry import format_named
from virgule.interviews.highlights import write_highlights
from virgule.interviews.layouts import LAYOUTS
from virgule.story.folder import quotes_name
from virgule.story.quotes import for_export
from virgule.ui.dialogs.save_file import ask_path
from virgule.ui.features.story.feature import StoryFeature
from virgule.ui.wait import wait_for
from virgule.ui.widgets import tell


def export_quotes(feature: StoryFeature) -> None:
    context, listed = feature.context, feature.panel.quotes
    window = context.window
    try:
        feature.read_now()  # Words may have gone off the record a moment ago.
    except VirguleError as error:
        tell(window, f"{error}.")
        return
    if not (context.story and listed.shown):
        tell(window, "The story's list has no quote. Highlight a passage, or change the filters.")
        return
    story, sources = context.story, for_export(listed.shown)
    title = f"Quotes: {story.name}" + "".join(f" · {each}" for each in listed.filters if each)
    formats = [format_named(name) for name in LAYOUTS]
    proposed = story.folder / (quotes_name(story.folder) + formats[0].suffixes[0])
    if (path := ask_path(window, "Export Quotes", formats, proposed)) is None:
        return
    if path.resolve() in context.open_documents():
        tell(window, f"{path.name} is open. Export under another name.")
        return
    work = partial(write_highlights, sources, title, path, name_sources=True)
    if exported := wait_for(window, "Cutting the clips…", work):
        said = exported.summary("quote")
        if context.workspace:
            context.workspace.notices.post("highlights", said)
        else:
            tell(window, said)
