"""Transcribes a document's recording while the user works, and queues further recordings."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, QTimer

from virgule.audio.recording import open_recording
from virgule.errors import VirguleError, counted
from virgule.learning.personal_pack import expected_names
from virgule.session.recording_queue import RecordingQueue, project_beside
from virgule.session.transcription import LiveTranscription, Unfinished
from virgule.speech.recognise.job import Instalment, TranscriptionJob
from virgule.speech.recognise.models import MODELS
from virgule.transcript.times import clock
from virgule.ui.context import Context, Feature
from virgule.ui.dialogs.open_file import open_paths
from virgule.ui.dialogs.save_file import save_to
from virgule.ui.dialogs.speech_model import SpeechPreferences, choose_folder
from virgule.ui.features.speech.offer import Offer, about
from virgule.ui.widgets import run_dialog
from virgule.ui.workspace.workspace import Workspace

TOPIC, QUEUE_TOPIC = "transcription", "queue"
_POLL_MS, _ENOUGH_TO_TIME_MS = 300, 120_000


class QueueRunner(QObject):
    """Runs the window's one queue, whenever the open document has no long task of its own."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.queue, self._context = RecordingQueue(), context
        self.told = (0, 0)
        """How many of the queue's projects and problems the user knows of."""
        timer = QTimer(self, interval=_POLL_MS)
        timer.timeout.connect(self._advance)
        timer.start()
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self._stop)

    def _advance(self) -> None:
        workspace = self._context.workspace
        self.queue.advance(may_start=not (workspace and workspace.task_bar.is_busy()))

    def _stop(self) -> None:
        self.queue.cancel()


class Transcriber(Feature):
    """Offers to transcribe a recording that has no text, and shows how far that has come."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self._transcript, self._bar = self.session.transcript, workspace.task_bar
        self._runner = context.findChild(QueueRunner) or QueueRunner(context)
        self.queue = self._runner.queue
        self._live: LiveTranscription | None = None
        self._began, self._size, self._placeholder = 0.0, "", self.editor.placeholderText()
        workspace.transport.attached.connect(self._attached)
        context.recordings_opened.connect(self.offer)

    def close(self) -> None:
        self.context.recordings_opened.disconnect(self.offer)

    def _is_empty(self) -> bool:
        return not any(word.text for word in self._transcript.words)

    def _attached(self) -> None:
        if Unfinished.of(self._transcript):
            self._offer_rest("")
        elif self._is_empty():
            text = "Type along with the recording, or have it transcribed."
            self.workspace.notices.post(TOPIC, text, {"Transcribe…": self.transcribe})

    def _offer_rest(self, before: str) -> None:
        state = Unfinished.of(self._transcript)
        done = f"The recording is transcribed up to {clock(state.until)}." if state else ""
        offer = {"Go On…" if state else "Try Again…": self.transcribe}
        self.workspace.notices.post(TOPIC, f"{before} {done}".strip(), offer)

    def can_transcribe(self) -> bool:
        return bool(self.workspace.transport.player and not self._bar.is_busy()) and (
            self._is_empty() or Unfinished.of(self._transcript) is not None
        )

    def transcribe(self) -> None:
        """Transcribe this document's recording, or the rest of it."""
        if self.can_transcribe() and self._transcript.audio:
            self.offer([self._transcript.audio])

    def offer(self, recordings: Sequence[Path]) -> None:
        """The document's own recording is transcribed into it, and the others are queued."""
        jobs = [*self.queue.waiting, *([self._live.job] if self._live else [])]
        begun = {job.audio for job in jobs}
        if not (recordings := [each for each in recordings if each not in begun]):
            self.workspace.said.emit("That is being transcribed already, or waits its turn.")
            return
        own = self.can_transcribe() and recordings[0].absolute() == self._transcript.audio
        state = (own and Unfinished.of(self._transcript)) or Unfinished(
            speakers=SpeechPreferences.load().speakers
        )
        length = max(sum(map(_duration, recordings)) - state.until, 0)
        refusal = "Type Along" if own and self._is_empty() else "Cancel"
        dialog = Offer(self.workspace, recordings, length, state, refusal)
        accepted, size, wishes = run_dialog(dialog), dialog.model_size, dialog.wishes
        model = MODELS.get(size)
        if not accepted or not (prepare := model.fetch if model else choose_folder(self.workspace)):
            return
        chosen = SpeechPreferences.load()
        chosen.size, chosen.speakers = size, wishes.speakers
        chosen.store()
        terms = expected_names(self.session.glossary.content.terms)

        def begin(folder: Path) -> None:
            jobs = [
                TranscriptionJob(
                    a, folder, wishes.language, terms, wishes.speakers, wishes.speaker_count
                )
                for a in recordings
            ]
            if own:
                self._start(jobs.pop(0), size)
            self.queue.waiting.extend(jobs)

        if own:
            self.workspace.notices.dismiss(TOPIC)
        if model and (folder := model.found()):
            begin(folder)
        elif self._bar.is_busy():
            self.session.tasks.start(prepare, begin, failed=self._failed)
        else:
            doing = f"Downloading {model.name}…" if model else "Preparing the model…"
            self._bar.run(doing, prepare, begin, failed=self._failed)

    def _start(self, job: TranscriptionJob, size: str) -> None:
        self._live = live = LiveTranscription(self.workspace.document, job)
        self._began, self._size = time.monotonic(), size
        take = partial(self._take, live)
        self._bar.run("Transcribing…", live.hearing(), self._heard, failed=self._failed, each=take)

    def _take(self, live: LiveTranscription, part: Instalment) -> None:
        """Qt would carry a caret at the end along with the new words, and the view with it."""
        editor, scroll = self.editor, self.editor.verticalScrollBar()
        cursor, top = editor.textCursor(), scroll.value()
        anchor, position = cursor.anchor(), cursor.position()
        live.take(part)
        if (cursor.anchor(), cursor.position()) != (anchor, position):
            editor.select(anchor, position)
            scroll.setValue(top)

    def _heard(self, _: object) -> None:
        assert self._live
        heard, model = self._live.until - self._live.start, MODELS.get(self._size)
        if model and heard > _ENOUGH_TO_TIME_MS:
            chosen = SpeechPreferences.load()
            chosen.pace = (time.monotonic() - self._began) * 1000 / heard / model.cost
            chosen.store()
        self._size = ""
        work = self._live.settling()
        self._bar.run("Checking the speakers…", work, self._finished, failed=self._failed)

    def _finished(self, take_speakers: Callable[[], None]) -> None:
        self._live = None
        take_speakers()
        audio, story = self._transcript.audio, self.context.story
        if self._is_empty():
            self.workspace.notices.post(TOPIC, "No speech was heard in the recording.")
        elif audio and story and story.holds(audio) and not self.workspace.document.path:
            # A story lists, searches and quotes only what has a file.
            save_to(self.workspace, project_beside(audio))
            self.workspace.notices.dismiss("saved")
        else:
            self.workspace.said.emit("The whole recording has been transcribed.")

    def _failed(self, error: VirguleError) -> None:
        self._live = None
        self._offer_rest(f"{error}.".replace("?.", "?"))

    def status(self) -> str:
        if self._live and not self._bar.is_busy():  # It was cancelled.
            self._live = None
            self._offer_rest("")
        self._tell_of_queue()
        hint = "The words will appear here as they are heard." if self._live else self._placeholder
        self.editor.setPlaceholderText(hint)
        parts = [self._time_left(self._live)] if self._live and self._size else []
        if waiting := self.queue.waiting:
            share = self.queue.share
            parts += [] if share is None else [f"Transcribing {waiting[0].audio.name}: {share:.0%}"]
            if rest := len(waiting) - (share is not None):
                parts.append(f"{counted(rest, 'recording')} waiting")
        return " · ".join(filter(None, parts))

    def _time_left(self, live: LiveTranscription) -> str:
        player, done = self.workspace.transport.player, live.until - live.start
        if not (player and done):
            return ""
        left = (
            (time.monotonic() - self._began) * max(player.recording.duration - live.until, 0) / done
        )
        return f"Heard to {clock(live.until)}, {about(left)} left"

    def _tell_of_queue(self) -> None:
        written, problems = self.queue.written, self.queue.problems
        if self._runner.told == (news := (len(written), len(problems))):
            return
        self._runner.told = news
        lines = [f"{path.name} is ready, beside its recording." for path in written[-3:]]
        offers = {"Open": partial(self._open, written[0])} if written else {}
        self.workspace.notices.post(QUEUE_TOPIC, "\n".join(lines + problems[-3:]), offers)

    def _open(self, path: Path) -> None:
        self.queue.written.remove(path)
        self.queue.problems.clear()
        self.workspace.notices.dismiss(QUEUE_TOPIC)
        self._runner.told = (0, 0)
        open_paths(self.context, [path])

    def has_queue(self) -> bool:
        return bool(self.queue.waiting)

    def empty_queue(self) -> None:
        self.queue.cancel()


def _duration(path: Path) -> int:
    """A recording that cannot be read is reported when its turn comes."""
    with suppress(VirguleError), closing(open_recording(path)) as recording:
        return recording.duration
    return 0
