"""The Glossary tab: a line to enter a term, the terms, and those proposed from the document."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QModelIndex, QStringListModel, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListView, QVBoxLayout, QWidget

from virgule.errors import counted
from virgule.ui.widgets import Panel, button, label
from virgule.ui.workspace.workspace import Workspace
from virgule.wording.glossary import LONGEST_TERM, Term
from virgule.wording.term_files import line_of, term_in_line
from virgule.wording.term_proposals import Proposal

_HINT = (
    "A term sets its case, and is suggested where it was misheard. "
    "You can also say how: Siobhan = shove on"
)


class _List(QListView):
    def __init__(self, name: str, keys: Mapping[str, Callable[[], None]]) -> None:
        super().__init__(uniformItemSizes=True)
        self.lines = QStringListModel(self)
        self.setModel(self.lines)
        self.setAccessibleName(name)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSpacing(2)
        for key, act in keys.items():
            shortcut = QShortcut(QKeySequence(key), self, act)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)

    @property
    def chosen(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def fill(self, lines: Sequence[str]) -> None:
        """Stay at the same row, so that one key can work down the list."""
        row = min(self.currentIndex().row(), len(lines) - 1)
        self.lines.setStringList(list(lines))
        if self.hasFocus():
            self.setCurrentIndex(self.lines.index(max(row, 0)))


class GlossaryPanel(Panel):
    """The Glossary tab."""

    def __init__(self, workspace: Workspace, commands: Mapping[str, Callable[[], None]]) -> None:
        super().__init__("glossary")
        self._glossary, self._workspace = workspace.session.glossary, workspace
        self._proposals: list[Proposal] = []
        self._editing: Term | None = None
        self.entry = QLineEdit(placeholderText="Add a name or term")
        self.entry.setAccessibleName("New term")
        self.entry.returnPressed.connect(self._enter)
        self.entry.textChanged.connect(self._forget_if_cleared)
        self._count = label(muted=True)
        self.terms = _List("Terms", {"Delete": self._remove, "Backspace": self._remove})
        self.terms.activated.connect(self._edit)
        self.proposed = _List("Proposed terms", {"Return": self._adopt, "Enter": self._adopt})
        self.proposed.doubleClicked.connect(self._adopt)

        self._proposing = QWidget(visible=False)
        below = QVBoxLayout(self._proposing)
        below.setContentsMargins(0, 8, 0, 0)
        below.addWidget(label("Proposed from this document", muted=True))
        below.addWidget(self.proposed)
        below.addLayout(
            _buttons(
                {
                    "Add": self._adopt,
                    "Add All": lambda: self._adopt_rows(range(len(self._proposals))),
                    "Close": self._proposing.hide,
                }
            )
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 14, 14, 12)
        for widget in (self.entry, label(_HINT, muted=True, wrap=True), self._count):
            column.addWidget(widget)
        column.addWidget(self.terms, 1)
        column.addLayout(_buttons({"Remove": self._remove, **commands}))
        column.addWidget(self._proposing, 2)
        self._glossary.changed.connect(self._show_terms)

    def begin(self, text: str = "") -> None:
        self._workspace.show_tab(self)
        self.entry.setText(text)
        self._editing = None
        self.entry.setFocus()
        self.entry.selectAll()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_terms()

    def _show_terms(self) -> None:
        if self.isVisible():
            terms = self._glossary.content.terms
            self._count.setText(counted(len(terms), "term") if terms else "No terms yet")
            self.terms.fill(list(map(line_of, terms)))

    def _forget_if_cleared(self, text: str) -> None:
        if not text:
            self._editing = None

    def _enter(self) -> None:
        """The focus stays here for the next term, until Enter is pressed on an empty line."""
        if not self.entry.text():
            self._return_to_text()
            return
        term = term_in_line(self.entry.text())
        if term is None:
            self._workspace.said.emit(f"A term has letters, and at most {LONGEST_TERM} words.")
            return
        replaced = [self._editing.text] if self._editing else []
        if self._glossary.change(lambda glossary: glossary.without(replaced).with_terms([term])):
            self._workspace.said.emit(f"“{term.text}” is in the glossary.")
            self.entry.clear()

    def _return_to_text(self) -> None:
        """With the term still selected there, the next thing typed would replace it."""
        editor = self._workspace.editor
        editor.move_caret(editor.textCursor().selectionEnd())
        editor.setFocus()

    def _edit(self, index: QModelIndex) -> None:
        term = self._glossary.content.terms[index.row()]
        self.entry.setText(line_of(term))
        self.entry.setFocus()
        self._editing = term

    def _remove(self) -> None:
        gone = [self._glossary.content.terms[row] for row in self.terms.chosen]
        if gone and self._glossary.change(lambda glossary: glossary.without(t.text for t in gone)):
            undo = {"Put Back": lambda: self._glossary.change(lambda each: each.with_terms(gone))}
            what = f"“{gone[0].text}”" if len(gone) == 1 else counted(len(gone), "term")
            self._workspace.notices.post("glossary", f"Removed {what} from the glossary.", undo)

    def show_proposals(self, proposals: Sequence[Proposal]) -> None:
        if not proposals:
            self._workspace.said.emit("The document has no new names or terms.")
            self._proposing.hide()
            return
        self._workspace.show_tab(self)
        self._proposing.show()
        self.proposed.setFocus()
        self._list_proposals(proposals)

    def _list_proposals(self, proposals: Sequence[Proposal]) -> None:
        self._proposals = list(proposals)
        self.proposed.fill([f"{text}  ({uses:,})" for text, uses in proposals])
        self._proposing.setVisible(bool(proposals))

    def _adopt(self) -> None:
        self._adopt_rows(self.proposed.chosen)

    def _adopt_rows(self, rows: Sequence[int]) -> None:
        terms = [Term(self._proposals[row].text) for row in rows]
        if terms and self._glossary.change(lambda glossary: glossary.with_terms(terms)):
            self._list_proposals([p for row, p in enumerate(self._proposals) if row not in rows])


def _buttons(commands: Mapping[str, Callable[[], object]]) -> QHBoxLayout:
    row = QHBoxLayout()
    for title, act in commands.items():
        row.addWidget(each := button(title, act))
        each.setMinimumWidth(1)
    return row
