"""The commands that belong to no feature."""

from functools import partial

from virgule.ui.command import Command, Menus, under
from virgule.ui.context import Context
from virgule.ui.dialogs import export, open_file, save_file, versions
from virgule.ui.settings import Settings
from virgule.ui.shell.about import show_about
from virgule.ui.shell.keys.shortcuts import Shortcuts
from virgule.ui.shell.recent import Recent
from virgule.ui.shell.tool_bar import ToolBar
from virgule.ui.shell.window import MainWindow
from virgule.ui.text import speakers
from virgule.ui.text.editor import Editor
from virgule.ui.workspace.bulk_accept import BulkAccept
from virgule.ui.workspace.find_bar import FindBar
from virgule.ui.workspace.notices import Notices
from virgule.ui.workspace.transport import Transport
from virgule.ui.workspace.workspace import Workspace

_TEXT_SIZES = range(8, 37)


def _is_open(context: Context) -> bool:
    return context.workspace is not None


def _has_story(context: Context) -> bool:
    return context.story is not None


def _can_undo(editor: Editor) -> bool:
    return editor.history.can_undo


def _can_redo(editor: Editor) -> bool:
    return editor.history.can_redo


def _resize_text(context: Context, by: int) -> None:
    if (size := context.settings.text_size + by) in _TEXT_SIZES:
        context.prefer(Settings, "text_size", size)


def _theme(choice: str, title: str) -> Command[Context]:
    def choose(context: Context) -> None:
        context.prefer(Settings, "theme", choice)
        context.themes.choose(choice)

    def is_chosen(context: Context) -> bool:
        return context.settings.theme == choice

    return Command(choice, title, on=Context, run=choose, ticked=is_chosen)


MENUS: Menus = {
    "&File": [
        Command("new", "&New", keys="Ctrl+N", on=Context, run=open_file.new_document),
        Command("open", "&Open…", keys="Ctrl+O", on=Context, run=open_file.choose_transcript),
        Command("folder", "Open a Folder as a Stor&y…", on=Context, run=open_file.choose_story),
        Command("recent", "Open Recen&t", on=Recent, run=Recent.choose),
        Command("clear_recent", "&Forget Recent Files", on=Recent, run=Recent.forget),
        Command(
            "audio",
            "Open &Recording…",
            keys="Ctrl+Shift+O",
            on=Workspace,
            run=open_file.choose_audio,
        ),
        Command(
            "encoding",
            "Reopen &with Encoding…",
            on=Context,
            run=open_file.reopen_with_encoding,
            enabled=_is_open,
        ),
        Command("demo", "Open the &Demo", on=Context, run=open_file.open_demo),
        None,
        Command("save", "&Save", keys="Ctrl+S", on=Workspace, run=save_file.save),
        Command("save_as", "Sa&ve As…", keys="Ctrl+Shift+S", on=Workspace, run=save_file.save_as),
        Command("export", "&Export…", keys="Ctrl+E", on=Workspace, run=export.export),
        Command(
            "versions", "Ear&lier Versions…", on=Context, run=versions.browse, enabled=_is_open
        ),
        None,
        Command(
            "close",
            "&Close",
            keys="Ctrl+W",
            on=Context,
            run=save_file.close_document,
            enabled=_is_open,
        ),
        Command(
            "close_story",
            "Close t&he Story",
            on=Context,
            run=open_file.close_story,
            enabled=_has_story,
        ),
        Command("quit", "&Quit", keys="Ctrl+Q", on=MainWindow, run=MainWindow.close),
    ],
    "&Edit": [
        Command("undo", "&Undo", keys="Ctrl+Z", on=Editor, run=Editor.undo, enabled=_can_undo),
        Command(
            "redo",
            "&Redo",
            keys="Ctrl+Shift+Z Ctrl+Y",
            on=Editor,
            run=Editor.redo,
            enabled=_can_redo,
        ),
        None,
        Command("cut", "Cu&t", keys="Ctrl+X", on=Editor, run=Editor.cut),
        Command("copy", "&Copy", keys="Ctrl+C", on=Editor, run=Editor.copy),
        Command("paste", "&Paste", keys="Ctrl+V", on=Editor, run=Editor.paste),
        Command("select_all", "Select &All", keys="Ctrl+A", on=Editor, run=Editor.selectAll),
        None,
        Command("find", "&Find and Replace", keys="Ctrl+F", on=FindBar, run=FindBar.begin),
        None,
        Command("speaker", "Chan&ge Speaker…", keys="Ctrl+K", on=Editor, run=speakers.assign),
        Command("rename", "Rename &Speaker…", keys="Ctrl+Shift+K", on=Editor, run=speakers.rename),
        Command("merge_speakers", "&Merge Speakers…", on=Editor, run=speakers.merge),
        Command(
            "split_paragraph",
            "Sp&lit Paragraph",
            keys="Ctrl+Shift+J",
            on=Editor,
            run=speakers.split_paragraph,
        ),
        Command(
            "join_paragraphs",
            "&Join Paragraphs",
            keys="Ctrl+J",
            on=Editor,
            run=speakers.join_paragraphs,
        ),
    ],
    "&Review": [
        Command(
            "accept", "&Accept and Go On", keys="Tab", in_editor=True, on=Editor, run=Editor.accept
        ),
        Command(
            "reject",
            "&Reject",
            keys="Delete Backspace",
            in_editor=True,
            on=Editor,
            run=Editor.reject,
        ),
        Command(
            "accept_rest",
            "Accept Rest of &Paragraph or Selection",
            keys="Ctrl+Enter Ctrl+Return",
            on=BulkAccept,
            run=BulkAccept.rest,
        ),
        Command(
            "accept_above",
            "Accept All &That Are Likely…",
            keys="Ctrl+Shift+A",
            on=BulkAccept,
            run=BulkAccept.above_threshold,
        ),
        Command(
            "threshold",
            "C&hange How Likely They Must Be",
            on=ToolBar,
            run=ToolBar.go_to_threshold,
            enabled=ToolBar.has_threshold,
        ),
        None,
        Command("next", "&Next Suggestion", keys="F7", on=Workspace, run=Workspace.step),
        Command(
            "previous",
            "Pre&vious Suggestion",
            keys="Shift+F7",
            on=Workspace,
            run=partial(Workspace.step, backward=True),
        ),
        Command(
            "next_doubt",
            "Next &Doubt",
            keys="F8",
            on=Workspace,
            run=partial(Workspace.step, doubtful=True),
        ),
        Command(
            "previous_doubt",
            "Previous D&oubt",
            keys="Shift+F8",
            on=Workspace,
            run=partial(Workspace.step, backward=True, doubtful=True),
        ),
    ],
    "&Playback": [
        Command("play", "&Play or Pause", keys="Esc", on=Workspace, run=Workspace.escape),
        Command("back", "&Back", keys="F1", on=Transport, run=Transport.back),
        Command("forward", "&Forward", keys="F2", on=Transport, run=Transport.forward),
        Command("slower", "&Slower", keys="F3", on=Transport, run=Transport.slower),
        Command("faster", "F&aster", keys="F4", on=Transport, run=Transport.faster),
    ],
    "&View": [
        Command(
            "palette",
            "&Commands…",
            keys="Ctrl+Shift+P",
            on=MainWindow,
            run=MainWindow.choose_command,
        ),
        Command(
            "panel",
            "Go to the Side &Panel or Back",
            keys="F6",
            on=Workspace,
            run=Workspace.switch_focus,
        ),
        Command(
            "notice",
            "Go to the Message's Butto&ns",
            on=Notices,
            run=Notices.take_focus,
            enabled=Notices.has_any,
        ),
        None,
        Command(
            "larger",
            "La&rger Text",
            keys="Ctrl++ Ctrl+=",
            on=Context,
            run=partial(_resize_text, by=1),
        ),
        Command(
            "smaller", "&Smaller Text", keys="Ctrl+-", on=Context, run=partial(_resize_text, by=-1)
        ),
        *under(
            "&Theme",
            _theme("system", "&Follow the System"),
            _theme("light", "&Light"),
            _theme("dark", "&Dark"),
        ),
    ],
}

CLOSING_MENUS: Menus = {
    "&Tools": [Command("keys", "&Keys…", keys="Ctrl+,", on=Shortcuts, run=Shortcuts.choose)],
    "&Help": [
        Command("help_keys", "List of &Keys…", on=Shortcuts, run=Shortcuts.choose),
        Command("about", "&About Virgule", on=MainWindow, run=show_about),
    ],
}
"""These come after the features' commands."""
