"""Messages above the text, which wait without interrupting."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from virgule.ui.widgets import Panel, button, label


class Notices(QWidget):
    """Holds one notice a topic, so that a newer message replaces an older one."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: dict[str, str] = {}
        self._frames: dict[str, QFrame] = {}
        self._column = QVBoxLayout(self)
        self._column.setSpacing(0)
        self._column.setContentsMargins(0, 0, 0, 0)

    def post(
        self, topic: str, text: str, offers: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
        self.dismiss(topic)
        frame = Panel("notice")
        row = QHBoxLayout(frame)
        row.setContentsMargins(16, 6, 10, 6)
        row.addWidget(label(text, wrap=True), 1)
        for name, act in (offers or {}).items():
            row.addWidget(button(name, self._taking(topic, act)))
        row.addWidget(button("Dismiss", lambda: self.dismiss(topic)))
        self._column.addWidget(frame)
        frame.show()
        self.texts[topic], self._frames[topic] = text, frame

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
            del self.texts[topic]
            frame.hide()
            frame.deleteLater()
