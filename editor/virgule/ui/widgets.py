"""Small widgets and texts that several parts of the window use."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QInputDialog,
    QLabel,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QWidget,
)

ModelIndex = QModelIndex | QPersistentModelIndex


class Panel(QFrame):
    """A frame that the style sheet knows by name."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName(name)


def scaled(font: QFont, by: float, bold: bool = False) -> QFont:
    made = QFont(font)
    made.setPointSizeF(font.pointSizeF() * by)
    if bold:
        made.setBold(True)
    return made


def capital_first(message: object) -> str:
    return str(message)[:1].upper() + str(message)[1:]


def label(text: str = "", muted: bool = False, wrap: bool = False, scale: float = 1) -> QLabel:
    """Make a label that shows its text as it is, never as markup."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("muted", muted)
    if scale != 1:
        made.setFont(scaled(made.font(), scale))
    return made


def button(text: str, on_click: Callable[[], object], primary: bool = False) -> QPushButton:
    made = QPushButton(text)
    made.setProperty("primary", primary)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click())
    return made


def answer_buttons(dialog: QDialog, verb: str) -> QDialogButtonBox:
    """Make the buttons that accept a dialog, by default, and cancel it."""
    box = QDialogButtonBox()
    box.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    box.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


def scrolling(page: QWidget) -> QScrollArea:
    """Let a page of the side panel scroll where the window is too low for it."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page)
    return area


def run_dialog(dialog: QDialog) -> bool:
    """Return whether it was accepted. Read its answers at once, as it is then deleted."""
    accepted = dialog.exec()
    dialog.deleteLater()
    return bool(accepted)


def ask(
    parent: QWidget, text: str, *answers: str, cancel: str = "Cancel", details: str = ""
) -> str | None:
    """Return the chosen answer, or None if cancelled. Enter takes the first."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Virgule", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setEscapeButton(last := box.addButton(cancel, QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(buttons[0] if buttons else last)
    run_dialog(box)
    chosen = box.clickedButton()
    return next((a for a, each in zip(answers, buttons, strict=True) if each is chosen), None)


def ask_choice(
    parent: QWidget, title: str, question: str, choices: Sequence[str], present: str = ""
) -> str | None:
    return ask_text(parent, title, question, present or choices[0], choices, free=False)


def ask_text(
    parent: QWidget,
    title: str,
    question: str,
    text: str = "",
    choices: Sequence[str] = (),
    free: bool = True,
) -> str | None:
    dialog = QInputDialog(parent.window())
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setComboBoxEditable(free)
    dialog.setComboBoxItems(choices)
    dialog.setTextValue(text)
    dialog.resize(460, dialog.sizeHint().height())
    return dialog.textValue() if run_dialog(dialog) else None


def tell(parent: QWidget, text: str, details: str = "") -> None:
    ask(parent, text, cancel="OK", details=details)
