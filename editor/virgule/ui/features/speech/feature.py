"""Aligns one document and finds its speakers. The models' code loads at the first use."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QFileDialog

from virgule.errors import VirguleError, counted
from virgule.speech.errors import RecogniserNeededError
from virgule.speech.limits import MOST_SPEAKERS
from virgule.speech.merge import merged
from virgule.speech.recognise.models import SIZE_FOR_ALIGNING
from virgule.speech.spoken import is_measured, lacks_times
from virgule.tasks import Progress
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word
from virgule.ui.context import Context, Feature
from virgule.ui.dialogs.speech_model import obtain_model, present_model
from virgule.ui.widgets import ask_choice, capital_first
from virgule.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from virgule.speech.align.aligner import Alignment
    from virgule.speech.speakers.diarization import Speakers

TOPIC = "recording"
_SAMPLE_WORDS = 300
_ESTIMATE = "Estimate from the voices"


class Speech(Feature):
    """Takes word times and speakers from the recording, and marks the text that is not in it."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self._transcript, self.bar = self.session.transcript, workspace.task_bar
        self._run = partial(self.bar.run, failed=self._failed)
        workspace.transport.attached.connect(self._attached)
        self.editor.decorators.append(self._look)
        self.editor.explainers.append(lambda word: "Not found in the recording" * word.unheard)

    def _look(self, _: int, word: Word) -> QTextCharFormat | None:
        if not word.unheard:
            return None
        look, colour = QTextCharFormat(), self.editor.theme["problem"]
        look.setForeground(colour)
        look.setUnderlineColor(colour)
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DashUnderline)
        return look

    def _attached(self) -> None:
        self.bar.cancel()
        self.workspace.notices.dismiss(TOPIC)
        words = self._transcript.words
        sample = [word for word in words[:: 1 + len(words) // _SAMPLE_WORDS] if word.text]
        tried = sum(word.unheard or is_measured(word, self._transcript) for word in sample)
        if 2 * tried < len(sample):
            text = "The words have no times of their own. The recording can give them."
            self.workspace.notices.post(TOPIC, text, {"Align Words": self.align})

    def _is_free(self) -> bool:
        """A new task would cancel the one that is running."""
        if self.bar.is_busy():
            self.workspace.said.emit("Still listening to the recording.")
        return not self.bar.is_busy()

    def _audio(self) -> Path | None:
        if not self._is_free():
            return None
        if self.workspace.transport.player:
            self.workspace.notices.dismiss(TOPIC)
            return self._transcript.audio
        offer = {"Open Recording…": self.workspace.transport.audio_wanted.emit}
        self.workspace.notices.post(TOPIC, "This needs the recording.", offer)
        return None

    def align(self, everything: bool = False) -> None:
        """Time the selection; else the words that lack a time; else all of them again."""
        if not (audio := self._audio()):
            return
        snapshot = self._transcript.copy()
        selected = range(0) if everything else self.editor.selected_words()

        def work(progress: Progress) -> "Alignment":
            from virgule.speech.align.aligner import align

            whole = everything or not (selected or lacks_times(snapshot))
            again = range(len(snapshot.words)) if whole else selected
            return align(snapshot, audio, again=again, model=present_model(), progress=progress)

        self._run("Aligning the words…", work, partial(self._aligned, snapshot))

    def _aligned(self, snapshot: Transcript, result: "Alignment") -> None:
        self._take(snapshot, result.words)
        whole = 2 * (result.timed + len(result.unheard)) > len(snapshot.words)
        self._report(f"Aligned {counted(result.timed, 'word')}.", result, result.hard and whole)

    def find_speakers(self) -> None:
        if self._audio():
            choices = [_ESTIMATE, *map(str, range(1, MOST_SPEAKERS + 1))]
            answer = ask_choice(self.workspace, "Find Speakers", "How many people speak?", choices)
            if answer:
                self._find_speakers(None if answer == _ESTIMATE else int(answer))

    def _find_speakers(self, count: int | None) -> None:
        if not (audio := self._audio()):
            return
        snapshot = self._transcript.copy()

        def work(progress: Progress) -> "Speakers":
            from virgule.speech.speakers.diarization import find_speakers

            model = present_model()
            return find_speakers(snapshot, audio, count=count, model=model, progress=progress)

        failed = partial(self._failed, again=partial(self._find_speakers, count))
        self.bar.run(
            "Finding the speakers…", work, partial(self._labelled, snapshot), failed=failed
        )

    def listen_for_marks(self) -> None:
        if not (audio := self._audio()):
            return
        if not (model := present_model()):
            why = "Listening for marks needs a speech model."
            obtain_model(self.bar, "small", why, self.listen_for_marks, self._failed)
            return
        snapshot = self._transcript.copy()

        def work(progress: Progress) -> "Alignment":
            from virgule.speech.align.aligner import align

            return align(snapshot, audio, model=model, marks=True, progress=progress)

        def then(result: "Alignment") -> None:
            self._take(snapshot, result.words)
            self._report("The suggestions now follow the voice as well.", result)

        self._run("Listening for marks…", work, then)

    def read_rttm(self) -> None:
        from virgule.speech.speakers.diarization import speakers_from_rttm

        if not self._is_free():
            return
        folder = str(self.workspace.document.folder or "")
        kinds = "RTTM (*.rttm);;All files (*)"
        name, _ = QFileDialog.getOpenFileName(self.workspace, "Speakers from RTTM", folder, kinds)
        if name:
            snapshot = self._transcript.copy()
            stem = (snapshot.audio or Path(self.workspace.document.name)).stem
            self._run(
                "Reading the turns…",
                lambda _: speakers_from_rttm(snapshot, Path(name), stem),
                partial(self._labelled, snapshot),
            )

    def _labelled(self, snapshot: Transcript, found: "Speakers") -> None:
        self._take(snapshot, found.words)
        self._report(f"Found {found.summary}. Click a name to change it.", found.alignment)

    def _take(self, snapshot: Transcript, words: Sequence[Word]) -> None:
        if edit := merged(self._transcript.words, snapshot.words, words):
            self.workspace.document.history.apply(edit)

    def _report(self, text: str, result: "Alignment | None", hard: bool = False) -> None:
        lines, offers = [text], dict[str, Callable[[], object]]()
        if result:
            lines += [f"{capital_first(remark)}." for remark in result.remarks]
        if result and result.unheard:
            lines.append(
                f"{counted(len(result.unheard), 'word')} could not be found in the recording."
            )
            offers["Show"] = self.next_unheard
        if hard:
            lines.append("Many words were hard to make out; a speech model places them better.")
            offers |= self._speech_model(partial(self.align, everything=True))
        if len(lines) > 1:
            self.workspace.notices.post(TOPIC, " ".join(lines), offers)
        else:
            self.workspace.said.emit(text)

    def _failed(self, error: VirguleError, again: Callable[[], object] | None = None) -> None:
        needed = isinstance(error, RecogniserNeededError)
        offers = self._speech_model(again or self.align) if needed else {}
        self.workspace.notices.post(TOPIC, f"Nothing was changed: {error}", offers)

    def _speech_model(self, again: Callable[[], object]) -> dict[str, Callable[[], object]]:
        why = "A speech model finds words in noise, and in other languages than English."
        get = partial(obtain_model, self.bar, SIZE_FOR_ALIGNING, why, again, self._failed)
        return {"Get a Speech Model…": get}

    def next_unheard(self) -> None:
        editor, words = self.editor, self._transcript.words
        after = editor.caret_word() + 1 if words else 0
        for at in (*range(after, len(words)), *range(after)):
            if words[at].unheard and not (at and words[at - 1].unheard):
                editor.move_caret(editor.mirror.position_of(at))
                editor.setFocus()
                return
        self.workspace.said.emit("No text is marked as missing from the recording.")
