"""Keeps the story panel up to date, and opens what is chosen in it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDockWidget, QWidget

from virgule.errors import VirguleError
from virgule.story.reader import OpenCopy, StoryReader
from virgule.story.search import located
from virgule.story.story import Part, Story
from virgule.transcript.word import Word
from virgule.ui.context import Context, WindowFeature
from virgule.ui.dialogs.open_file import choose_story, leave_document, new_document, open_paths
from virgule.ui.features.story.panel import StoryPanel
from virgule.ui.wait import WindowTasks, is_waiting, off_thread
from virgule.ui.widgets import ask
from virgule.ui.workspace.workspace import Workspace

_QUIET_MS = 700
_ROUND_S = 0.5
"""How long the files are read before the list shows what has been."""
_LEAD_MS = 400
_LEAST_WIDTH_IN_LINES, _WIDTH_IN_LINES, _ROOM_IN_LINES = 17, 20, 48


class StoryFeature(WindowFeature):
    """Adds the story panel, which outlasts the documents that are opened from it."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._reader: StoryReader | None = None
        self._tasks, self.outdated = WindowTasks(self), False
        self._soon = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._soon.timeout.connect(self._read)
        self._watcher = QFileSystemWatcher(self)
        self.panel = panel = StoryPanel(lambda: context.themes.current, context.commands)
        self.dock = QDockWidget("Story", context.window)
        self.dock.hide()
        self.dock.setTitleBarWidget(QWidget())
        self.dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.dock.setWidget(panel)
        panel.setMinimumWidth(_LEAST_WIDTH_IN_LINES * panel.fontMetrics().height())
        context.window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.dock)

        panel.chosen.connect(self._open)
        panel.hits.chosen.connect(lambda hit: self._play(hit.part, hit.span, hit.words))
        panel.quotes.chosen.connect(lambda quote: self._play(quote.part, *quote.passage[:2]))
        panel.field.textEdited.connect(self._read)
        self.dock.visibilityChanged.connect(self._read)
        context.story_changed.connect(self._follow_story)
        context.opened.connect(self._follow_document)
        context.closing.connect(self._outdate)
        self._watcher.directoryChanged.connect(self._outdate)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self._outdate)

    def close(self) -> None:
        self._reader = None
        self._tasks.cancel()

    def has_story(self) -> bool:
        return self.context.story is not None

    def has_untranscribed(self) -> bool:
        return bool(self.context.story and self.context.story.untranscribed)

    def transcribe(self) -> None:
        """Offer to transcribe every recording that has no transcript, leaving what is open."""
        context = self.context
        recordings = context.story.untranscribed if context.story else []
        if own := self._untitled_recording:
            # One that has been typed along needs saving, not transcribing.
            assert context.workspace
            is_empty = not any(word.text for word in context.workspace.session.transcript.words)
            others = [each for each in recordings if each != own]
            recordings = [own, *others] if own in recordings and is_empty else others
        if recordings and (context.workspace or new_document(context, recordings[0])):
            context.recordings_opened.emit(recordings)

    def _follow_story(self) -> None:
        story = self.context.story
        if (story and story.folder) != (self._reader and self._reader.folder):
            self.close()
            if watched := self._watcher.directories():
                self._watcher.removePaths(watched)
            self._reader, self.outdated = StoryReader(story.folder) if story else None, True
            self.dock.setVisible(story is not None)
            if story:
                self._watcher.addPath(str(story.folder))
                width = _WIDTH_IN_LINES * self.panel.fontMetrics().height()
                self.context.window.resizeDocks([self.dock], [width], Qt.Orientation.Horizontal)
                self.panel.show_list(quotes=False)
                self._read()
        self._show()

    def _follow_document(self, workspace: Workspace) -> None:
        workspace.changed.connect(self._outdate)
        self._outdate()
        self._show()

    def _show(self) -> None:
        unsaved = {
            path for path, each in self.context.open_documents().items() if each.history.modified
        }
        shown = self._shown_path or self._untitled_recording
        self.panel.show_story(self.context.story or Story(Path()), shown, unsaved)

    @property
    def _shown_path(self) -> Path | None:
        path = self.context.workspace.document.path if self.context.workspace else None
        return path and path.resolve()

    @property
    def _untitled_recording(self) -> Path | None:
        """The recording of the document that is shown, if that has no file yet."""
        document = self.context.workspace.document if self.context.workspace else None
        return document.transcript.audio if document and not document.path else None

    def _outdate(self) -> None:
        if self._reader:
            self.outdated = True
            self._soon.start()

    def _read(self) -> None:
        if not (self._reader and self.outdated and self.dock.isVisible()):
            return
        if self._tasks.busy or is_waiting():
            self._soon.start()
            return
        self.outdated = False
        work = partial(self._reader.read, open_copies=self._open_copies(), seconds=_ROUND_S)
        self._tasks.start(work, self._take, failed=self._fail)

    def _open_copies(self) -> dict[Path, OpenCopy]:
        copies = {
            path: OpenCopy(document.transcript.copy() if document.history.modified else None, left)
            for path, (document, _, left) in self.context.parked.by_path.items()
        }
        if (path := self._shown_path) and self.context.workspace:
            session = self.context.workspace.session
            copies[path] = OpenCopy(session.transcript.copy(), session.worker.final_count)
        return copies

    def _take(self, story: Story) -> None:
        self.context.show_story(story)
        if not story.is_complete:
            self.outdated = True
            self._read()

    def _fail(self, error: VirguleError) -> None:
        self.panel.facts.setText(f"{error}.")

    def read_now(self) -> None:
        """Bring the story up to date with every edit and every file."""
        if self._reader:
            self._tasks.stop()
            read = partial(self._reader.read, open_copies=self._open_copies())
            self.context.show_story(off_thread(read))

    def _open(self, part: Part) -> Workspace | None:
        """Return the part's workspace, unless it did not open."""
        context = self.context
        if part.path == part.recording and context.workspace:
            if part.path == self._untitled_recording:
                context.workspace.editor.setFocus()
                return None
            if context.workspace.task_bar.is_busy():
                context.recordings_opened.emit([part.path])
                return None
        if part.path.resolve() != self._shown_path and self._may_leave():
            # A recording that is opened beside a transcript would be taken for that one's.
            if part.path == part.recording and not leave_document(context):
                return None
            open_paths(context, [part.path, *filter(None, [_lent_recording(part)])])
        if part.path.resolve() != self._shown_path or not context.workspace:
            return None
        if context.window.width() < _ROOM_IN_LINES * self.panel.fontMetrics().height():
            self.dock.hide()
        context.workspace.editor.setFocus()
        return context.workspace

    def _may_leave(self) -> bool:
        """A long task, such as an alignment, ends with its workspace."""
        workspace = self.context.workspace
        if not (workspace and workspace.task_bar.is_busy()):
            return True
        text = f"Virgule is still working on {workspace.document.name}. Switching stops that."
        return bool(ask(self.context.window, text, "Stop and Switch"))

    def _play(self, part: Part, span: range, words: Sequence[Word]) -> None:
        rows = self.panel.rows_in_view
        if workspace := self._open(part):
            # After the workspace has gone to where the user last was.
            QTimer.singleShot(0, workspace, partial(_select_and_play, workspace, span, words))
            if rows.isVisible():
                rows.setFocus()

    def step(self, by: int) -> None:
        """Open the next transcript, or the one before."""
        parts = [p for p in self.context.story.parts if p.reading] if self.context.story else []
        paths = [part.path.resolve() for part in parts]
        if parts:
            at = paths.index(self._shown_path) + by if self._shown_path in paths else min(by, 0)
            self._open(parts[at % len(parts)])

    def _reveal(self) -> bool:
        """With no story open, ask for its folder."""
        if not self.has_story():
            choose_story(self.context)
        self.dock.setVisible(self.has_story())
        return self.has_story()

    def search(self) -> None:
        workspace = self.context.workspace
        in_text = workspace and workspace.editor.hasFocus()
        selected = workspace.editor.textCursor().selectedText() if workspace and in_text else ""
        if self._reveal():
            self.panel.begin_search("" if "\u2029" in selected else selected)

    def show_list(self, quotes: bool = False) -> None:
        """From the list itself, put the panel away and go back to the text."""
        rows = self.panel.quotes.list if quotes else self.panel.list
        if QApplication.focusWidget() is rows and self.context.workspace:
            self.dock.hide()
            self.context.workspace.editor.setFocus()
        elif self._reveal():
            self.panel.show_list(quotes)


def _lent_recording(part: Part) -> Path | None:
    """A project with a name of its own may have no recording but its original's."""
    return part.recording if part.copies else None


def _select_and_play(workspace: Workspace, span: range, words: Sequence[Word]) -> None:
    transcript = workspace.session.transcript
    if not (span := located(transcript, span, words)):
        workspace.said.emit("Those words have been changed since.")
        return
    workspace.editor.select_words(span)
    times = (word.start for word in transcript.words[span.start : span.stop])
    if (start := next((time for time in times if time is not None), None)) is None:
        workspace.said.emit("These words have no times, so they cannot be played.")
    else:
        workspace.transport.play_from(max(start - _LEAD_MS, 0))
