"""The Interview menu."""

from collections.abc import Callable

from virgule.ui.command import Command, Menus
from virgule.ui.features.interview.annotations import (
    annotate,
    copy_quote,
    highlight,
    toggle_checked,
    toggle_off_record,
)
from virgule.ui.features.interview.export import export_highlights
from virgule.ui.features.interview.feature import Interview
from virgule.ui.features.interview.sound_export import export_clip, export_recording, has_recording
from virgule.ui.workspace.workspace import Workspace


def _has_words(workspace: Workspace) -> bool:
    return bool(workspace.session.transcript.words)


def _on_words(
    name: str, title: str, keys: str, run: Callable[[Workspace], None]
) -> Command[Workspace]:
    return Command(name, title, keys=keys, on=Workspace, run=run, enabled=_has_words)


MENUS: Menus = {
    "&Interview": [
        _on_words("highlight", "&Highlight", keys="Ctrl+H", run=highlight),
        _on_words("note", "&Note…", keys="Ctrl+Shift+N", run=annotate),
        Command(
            "tag",
            "&Tags…",
            keys="Ctrl+Shift+Y",
            on=Interview,
            run=Interview.tag,
            enabled=Interview.has_words,
        ),
        _on_words("copy_quote", "Copy &Quote", keys="Ctrl+Shift+C", run=copy_quote),
        _on_words("checked", "Mark as Chec&ked", keys="Ctrl+Shift+Space", run=toggle_checked),
        _on_words("off_record", "&Off the Record", keys="Ctrl+Shift+X", run=toggle_off_record),
        None,
        Command(
            "interview",
            "&Show the Interview Tab",
            keys="Ctrl+I",
            on=Interview,
            run=Interview.show_tab,
        ),
        Command(
            "export_highlights",
            "&Export Highlights…",
            keys="Ctrl+Shift+H",
            on=Workspace,
            run=export_highlights,
        ),
        Command(
            "export_clip", "Export a &Clip…", on=Workspace, run=export_clip, enabled=has_recording
        ),
        Command(
            "export_recording",
            "Export the Recor&ding…",
            on=Workspace,
            run=export_recording,
            enabled=has_recording,
        ),
    ]
}
