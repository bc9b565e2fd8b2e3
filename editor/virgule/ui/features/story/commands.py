"""The story's part of the Interview menu."""

from collections.abc import Callable
from functools import partial

from virgule.ui.command import Command, Menus
from virgule.ui.features.story.export import export_quotes
from virgule.ui.features.story.feature import StoryFeature


def _in_a_story(
    name: str, title: str, run: Callable[[StoryFeature], None], keys: str = ""
) -> Command[StoryFeature]:
    return Command(name, title, keys=keys, on=StoryFeature, run=run, enabled=StoryFeature.has_story)


MENUS: Menus = {
    "&Interview": [
        Command(
            "search_story",
            "Se&arch the Story",
            keys="Ctrl+Shift+F",
            on=StoryFeature,
            run=StoryFeature.search,
        ),
        _in_a_story("story", "Show the Stor&y", StoryFeature.show_list, keys="Ctrl+Shift+E"),
        _in_a_story(
            "quotes",
            "Show the Story's Q&uotes",
            partial(StoryFeature.show_list, quotes=True),
            keys="Ctrl+Shift+I",
        ),
        _in_a_story(
            "next_transcript",
            "Ne&xt Transcript",
            partial(StoryFeature.step, by=1),
            keys="Ctrl+PgDown",
        ),
        _in_a_story(
            "previous_transcript",
            "&Previous Transcript",
            partial(StoryFeature.step, by=-1),
            keys="Ctrl+PgUp",
        ),
        Command(
            "transcribe_story",
            "Transcri&be the Story's Recordings…",
            on=StoryFeature,
            run=StoryFeature.transcribe,
            enabled=StoryFeature.has_untranscribed,
        ),
        _in_a_story("export_quotes", "Expo&rt the Story's Quotes…", export_quotes),
    ]
}
