"""Tells a screen reader what is otherwise only drawn."""

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

from virgule.transcript.suggestion import Aspect, Placed
from virgule.transcript.transcript import one_line
from virgule.transcript.word import Word
from virgule.ui.context import Context, Feature
from virgule.ui.text.chips import headline, odds
from virgule.ui.workspace.workspace import Workspace

_CONTEXT = 4


def suggestion_in_words(placed: Placed, words: list[Word]) -> str:
    """`Full stop, 93% likely. After: we left at dawn. Before: the road was empty`."""
    at, suggestion = placed
    opening = f"{headline(placed, words)}, {odds(placed)[0]}."
    if suggestion.aspect is Aspect.MARK:
        before, after = words[max(at + 1 - _CONTEXT, 0) : at + 1], words[at + 1 : at + 1 + _CONTEXT]
        following = f" Before: {one_line(after)}" if after else ""
        return f"{opening} After: {one_line(before)}.{following}"
    if suggestion.aspect is Aspect.CASE:  # A screen reader says both cases alike.
        opening = ("Lower case " if str(suggestion.value).islower() else "Capital in ") + opening
    return f"{opening} In: {one_line(words[max(at - _CONTEXT, 0) : at + 1 + _CONTEXT])}"


class Accessibility(Feature):
    """Announces suggestions, speakers, notices and messages."""

    announced = Signal(str)

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        self._suggestion: object = None
        self._place: tuple[str, str] = ("", "")
        self._notices: set[str] = set()
        workspace.tabs.setAccessibleName("Side panel")
        workspace.tabs.tabBar().setAccessibleName("Side panel")
        workspace.editor.current_changed.connect(self._caret_moved)
        workspace.said.connect(self.announce)
        workspace.find_bar.reported.connect(self.announce)
        workspace.notices.installEventFilter(self)

    def close(self) -> None:
        self.editor.current_changed.disconnect(self._caret_moved)
        self.workspace.notices.removeEventFilter(self)

    def announce(self, text: str) -> None:
        if text and QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self.context.window, text))
            self.announced.emit(text)

    def _caret_moved(self) -> None:
        editor = self.editor
        if not (QAccessible.isActive() and (words := editor.transcript.words)):
            return
        word, current = words[editor.caret_word()], editor.current
        place = (
            word.speaker or "",
            ". ".join(filter(None, (explain(word) for explain in editor.explainers))),
        )
        news = [now for now, was in zip(place, self._place, strict=True) if now != was]
        suggestion = current and (words[current.position].id, current.suggestion.value)
        if current and suggestion != self._suggestion:
            news.append(suggestion_in_words(current, words))
        self._place, self._suggestion = place, suggestion
        self.announce(". ".join(filter(None, news)))

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            texts = self.workspace.notices.texts.values()
            self.announce(" ".join(text for text in texts if text not in self._notices))
            self._notices = set(texts)
        return False
