"""Suggestions about words in the window: their other offers, accepting alike, and listening."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from virgule.errors import VirguleError, counted
from virgule.session.wording import WordingPreferences
from virgule.speech.recognise.models import any_downloaded, for_second_opinion
from virgule.transcript.suggestion import Placed, Rewording
from virgule.transcript.tokens import word_key
from virgule.transcript.transcript import RECOGNISER_FACT
from virgule.ui.context import Context, Feature
from virgule.ui.dialogs.speech_model import obtain_model, present_model
from virgule.ui.text.chips import percent
from virgule.ui.widgets import ask, button
from virgule.ui.workspace.workspace import Workspace
from virgule.wording.near_misses import without_possessive

MOST_OFFERS = 3
_TOPIC, _LISTEN = "second opinion", "Check Words Against the Recording"
_DOINGS = {
    Rewording.CLEAN_READ: "Delete {} (fillers, stutters and false starts)?",
    Rewording.FIGURES: "Write {} as figures?",
    Rewording.HYPHENS: "Join {} with hyphens?",
    Rewording.GLOSSARY: "Replace {} with the glossary's terms?",
}


class Findings(Feature):
    """Adds the choices for a suggestion of words to the Review tab, and plays doubted words."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self.offers = [button("", partial(self.choose, n)) for n in range(MOST_OFFERS)]
        self.all_alike = button("", self.accept_alike)
        self._listen = button(_LISTEN, self._listen_or_stop)
        column = QVBoxLayout(choices := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        for each in (*self.offers, self.all_alike):
            each.setMinimumWidth(1)
            column.addWidget(each)
        workspace.panel.add_offers(choices)
        self._listen.setMinimumWidth(1)
        workspace.panel.add_choices(self._listen)
        self._opinion = self.session.second_opinion
        self._opinion.ended.connect(self._ended)
        self.editor.current_changed.connect(self._show_choices)
        self.editor.stepped.connect(self._replay)
        self._show_choices()
        self._show_listening()

    def _offers(self) -> tuple[tuple[str, float], ...]:
        return self.editor.current.suggestion.offers if self.editor.current else ()

    def _show_choices(self) -> None:
        offers, alike = self._offers(), len(self._alike())
        for number, each in enumerate(self.offers):
            each.setVisible(number < len(offers))
            if number < len(offers):
                key = self.context.commands[f"offer_{number + 1}"].shortcut().toString()
                text, chance = offers[number]
                each.setText(
                    f"{text.replace('&', '&&')}  ·  {percent(chance)}  ·  {key}".strip(" ·")
                )
        self.all_alike.setVisible(alike > 1)
        self.all_alike.setText(f"Accept for All {alike:,} Like This")

    def _replay(self) -> None:
        """A word cannot be judged without its sound, but someone who is listening is left to."""
        current, player = self.editor.current, self.workspace.transport.player
        if current and current.suggestion.is_finding and player and not player.playing_on:
            self.workspace.transport.play_doubt(current.position)

    def has_offer(self, number: int) -> bool:
        return number < len(self._offers())

    def choose(self, number: int) -> None:
        if self.has_offer(number):
            self.editor.choose(self._offers()[number][0])

    def fill_menu(self, menu: QMenu, _position: int) -> None:
        for number, (text, _) in enumerate(self._offers()):
            menu.addAction(f"Use “{text.replace('&', '&&')}”", partial(self.choose, number))
        if not self.all_alike.isHidden():
            menu.addAction(self.all_alike.text(), self.accept_alike)

    def _alike(self) -> list[Placed]:
        """List the suggestions that make the current one's change to the same words."""
        current, review = self.editor.current, self.session.review
        if not (current and review and _changes_words(current)):
            return []
        words = self.session.transcript.words

        def change(placed: Placed) -> tuple[list[str], str]:
            run = words[placed.position : placed.position + placed.suggestion.length]
            keys = [without_possessive(word_key(word.text)) for word in run]
            return keys, without_possessive(str(placed.suggestion.value)).lower()

        wanted = change(current)
        found = review.wordings_on([first := wanted[0][0], f"{first}'s"])
        return [each for each in found if _changes_words(each) and change(each) == wanted]

    def has_alike(self) -> bool:
        return self.editor.current is not None and _changes_words(self.editor.current)

    def accept_alike(self) -> None:
        if self.workspace.bulk.finish_tagging() and (alike := self._alike()):
            self.editor.accept_with(alike)
            self.workspace.said.emit(f"Changed in {counted(len(alike), 'place')}.")

    def _of_kind(self, kind: Rewording) -> list[Placed]:
        review = self.session.review
        return (
            [each for each in review.wordings() if each.suggestion.kind is kind] if review else []
        )

    def accept_kind(self, kind: Rewording) -> None:
        """Say what will happen, and then do it."""
        if not self.workspace.bulk.finish_tagging():
            return
        if not (found := self._of_kind(kind)):
            self.workspace.said.emit(f"There is no suggestion of that kind ({kind}).")
            return
        words = counted(sum(each.suggestion.length for each in found), "word")
        if ask(self.context.window, _DOINGS[kind].format(words), "Accept All"):
            self.editor.accept_many(found)

    def can_listen(self) -> bool:
        return bool(self.session.review and self.workspace.transport.player)

    def _model(self) -> Path | None:
        """Return a model that is here, and is fit to check what the text's recogniser wrote."""
        writer, present = self.session.transcript.facts.get(RECOGNISER_FACT), present_model()
        if present and present != any_downloaded() and present.name != writer:
            return present  # The user's own.
        return next(filter(None, (model.found() for model in for_second_opinion(writer))), None)

    def listen(self) -> None:
        if not self.can_listen():
            return
        self.workspace.notices.dismiss(_TOPIC)
        bar, writer = self.workspace.task_bar, self.session.transcript.facts.get(RECOGNISER_FACT)
        if model := self._model():
            self.context.prefer(WordingPreferences, "misheard", True)
            self._opinion.ask(model)
        elif bar.is_busy():
            self.workspace.said.emit("Still listening to the recording.")
        else:
            why = "This needs a speech model."
            if writer:
                why = f"{writer} wrote this text, and a model finds few of its own errors."
            obtain_model(bar, for_second_opinion(writer)[0].size, why, self.listen, self._ended)

    def _listen_or_stop(self) -> None:
        (self.listen if self._opinion.share is None else self._opinion.stop)()
        self._show_listening()

    def restyle(self) -> None:
        unasked = self.context.preferences(WordingPreferences).listen_unasked
        self._opinion.unasked_model = self._model if unasked else None

    def status(self) -> str:
        self._opinion.must_wait = self.workspace.task_bar.is_busy()
        self._show_listening()
        self._show_choices()  # More like the current one may have been found.
        if (share := self._opinion.share) is not None:
            return f"checking against the recording, {share:.0%}"
        looking = self.session.findings.is_looking and not self.session.worker.busy
        return "looking for misheard words" if looking else ""

    def _show_listening(self) -> None:
        running = self._opinion.share is not None
        due = self.can_listen() and not self._opinion.has_run
        self._listen.setText("Stop Checking Against the Recording" if running else _LISTEN)
        self._listen.setVisible(running or due)

    def _ended(self, error: VirguleError | None) -> None:
        if error is None:
            self.workspace.said.emit("The words have been checked against the recording.")
        else:
            self.workspace.notices.post(_TOPIC, f"The words could not be checked: {error}")


def _changes_words(placed: Placed) -> bool:
    return placed.suggestion.kind not in (None, Rewording.DOUBTED)
