"""Messages above the text, which wait without interrupting."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from virgule.ui.widgets import Panel, button, label

_SHOWN = 2


class Notices(QWidget):
    """Holds one notice a topic, so that a newer message replaces an older one.

    The newest two are shown. The others wait for their turn, or until the user asks for them.
    """

    def __init__(self) -> None:
        super().__init__()
        self.texts: dict[str, str] = {}
        self._frames: dict[str, QFrame] = {}
        self._more: dict[str, QPushButton] = {}
        self._urgent: set[str] = set()
        self._unfolded = False
        self._column = QVBoxLayout(self)
        self._column.setSpacing(0)
        self._column.setContentsMargins(0, 0, 0, 0)

    def post(
        self,
        topic: str,
        text: str,
        offers: Mapping[str, Callable[[], object]] | None = None,
        urgent: bool = False,
    ) -> None:
        """An urgent notice is shown ahead of newer ones."""
        self.dismiss(topic)
        frame = Panel("notice")
        row = QHBoxLayout(frame)
        row.setContentsMargins(16, 6, 10, 6)
        row.addWidget(label(text, wrap=True), 1)
        for name, act in (offers or {}).items():
            row.addWidget(button(name, self._taking(topic, act)))
        row.addWidget(button("Dismiss", lambda: self.dismiss(topic)))
        row.addWidget(more := button("", self._unfold))
        self._column.addWidget(frame)
        self.texts[topic], self._frames[topic], self._more[topic] = text, frame, more
        if urgent:
            self._urgent.add(topic)
        self._arrange()

    def _unfold(self) -> None:
        self._unfolded = True
        self._arrange()

    def _arrange(self) -> None:
        topics = list(self._frames)
        self._unfolded &= len(topics) > _SHOWN
        ranked = sorted(topics, key=self._urgent.__contains__)
        waiting = [] if self._unfolded else ranked[:-_SHOWN]
        shown = [topic for topic in topics if topic not in waiting]
        for topic, frame in self._frames.items():
            self._more[topic].setText(f"{len(waiting)} More")
            self._more[topic].setVisible(bool(waiting) and topic == shown[-1])
            frame.setVisible(topic in shown)

    def _taking(self, topic: str, act: Callable[[], object]) -> Callable[[], None]:
        def take() -> None:
            self.dismiss(topic)
            act()

        return take

    def has_any(self) -> bool:
        return bool(self.texts)

    def take_focus(self) -> None:
        buttons = (each for each in self.findChildren(QPushButton) if each.isVisible())
        if first := next(buttons, None):
            first.setFocus()

    def dismiss(self, topic: str) -> None:
        if frame := self._frames.pop(topic, None):
            del self.texts[topic], self._more[topic]
            self._urgent.discard(topic)
            frame.hide()
            frame.deleteLater()
            self._arrange()
