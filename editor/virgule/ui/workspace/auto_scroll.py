"""Keeps the spoken word in view, and yields to the user."""

import time

from virgule.ui.text.editor import Editor

_HANDS_OFF_S = 3


class AutoScroll:
    """Scrolls with playback, unless the user is editing or has scrolled the spoken word away."""

    def __init__(self, editor: Editor) -> None:
        self.enabled = True
        self.left_behind = False
        self._editor = editor
        self._followed: int | None = None
        self._last_touch = -float("inf")
        editor.cursorPositionChanged.connect(self._touched)
        editor.verticalScrollBar().actionTriggered.connect(self._touched)

    def _touched(self) -> None:
        self._last_touch = time.monotonic()

    def resume(self) -> None:
        self._followed, self._last_touch, self.left_behind = None, -float("inf"), False

    def follow(self, spoken: int) -> None:
        before, self._followed = self._followed, spoken
        if spoken == before:
            return
        self.left_behind = before is not None and not (self._shows(before) or self._shows(spoken))
        at_ease = time.monotonic() - self._last_touch > _HANDS_OFF_S
        if at_ease and not self.left_behind and (self.enabled or before is None):
            self._editor.bring_into_view(self._editor.word_box(spoken))

    def _shows(self, index: int) -> bool:
        editor = self._editor
        index = min(index, len(editor.transcript.words) - 1)
        if editor.mirror.shown.paragraph_of(index) not in editor.visible_paragraphs():
            return False
        box = editor.word_box(index)
        return box.bottom() >= 0 and box.top() <= editor.viewport().height()
