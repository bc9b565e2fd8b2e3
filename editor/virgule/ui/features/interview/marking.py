"""The commands that mark and quote passages."""

from PySide6.QtGui import QGuiApplication, QTextCursor
from PySide6.QtWidgets import QInputDialog

from virgule.interviews.passages import (
    Key,
    highlight_of,
    is_off_record,
    marking,
    passage_at,
    sentence_at,
)
from virgule.interviews.quotes import quotation
from virgule.transcript.marks import Mark
from virgule.transcript.record import count_off_record
from virgule.transcript.word import Word
from virgule.ui.speakers import touched_words
from virgule.ui.text.editor import Editor
from virgule.ui.widgets import counted
from virgule.ui.workspace import Workspace


def highlight(workspace: Workspace) -> None:
    """While the recording plays and nothing is selected, this takes the sentence being spoken."""
    editor, player = workspace.editor, workspace.transport.player
    listening = player and player.playing and not editor.textCursor().hasSelection()
    if listening and editor.spoken is not None:
        span, removes = _sentence(editor, editor.spoken), False
    else:
        span = _meant(editor, highlight_of)
        removes = all(map(highlight_of, _words(editor, span)))
    if removes:
        noted = any(word.note for word in _words(editor, span))
        said = "Removed the highlight" + " and its note" * noted
        _mark(workspace, span, said, highlighted=False, note=None)
    else:
        _mark(workspace, span, f"Highlighted {counted(len(span), 'word')}", highlighted=True)


def annotate(workspace: Workspace) -> None:
    span = _meant(workspace.editor, highlight_of)
    notes = dict.fromkeys(word.note for word in _words(workspace.editor, span) if word.note)
    dialog = QInputDialog(workspace.window())
    dialog.setWindowTitle("Note")
    dialog.setLabelText("Your note on this passage:")
    dialog.setTextValue("; ".join(notes))
    dialog.resize(520, dialog.sizeHint().height())
    if dialog.exec():
        note = " ".join(dialog.textValue().split()) or None
        said = "Noted" if note else "Highlighted, without a note"
        _mark(workspace, span, said, highlighted=True, note=note)
    dialog.deleteLater()


def toggle_off_record(workspace: Workspace) -> None:
    """With nothing selected this takes the whole paragraph, as too little is the worse mistake."""
    editor = workspace.editor
    span = (
        touched_words(editor)
        or passage_at(editor.transcript.words, editor.caret_word(), is_off_record)
        or editor.transcript.word_range(editor.textCursor().blockNumber())
    )
    off = not all(map(is_off_record, _words(editor, span)))
    state = "off the record, and out of every export" if off else "on the record again"
    _mark(workspace, span, f"{counted(len(span), 'word')} {state}", off_record=off)


def copy_quote(workspace: Workspace) -> None:
    editor, review = workspace.editor, workspace.worker.review
    span = _meant(editor, highlight_of)
    words = _words(editor, span)
    text = quotation(words, review.pack.conventions.quotes) if review else quotation(words)
    if not text:
        reason = "That is off the record" if words else "There are no words here"
        workspace.said.emit(f"{reason}, so nothing was copied.")
        return
    QGuiApplication.clipboard().setText(text)
    said = "Copied the quote"
    if count := count_off_record(words):
        said += f", without {counted(count, 'word')} off the record"
    if review and (count := len(list(review.suggestions(span)))):
        said += f"; it lacks {counted(count, 'undecided suggestion')}"
    workspace.said.emit(said)


def select(editor: Editor, span: range) -> None:
    editor.move_caret(editor.mirror.position_of(span.start))
    cursor = editor.textCursor()
    cursor.setPosition(editor.end_of(span.stop - 1))
    cursor.setPosition(editor.mirror.position_of(span.start), QTextCursor.MoveMode.KeepAnchor)
    editor.setTextCursor(cursor)


def _meant(editor: Editor, key: Key) -> range:
    """The selection, or else the marked passage at the caret, or else the sentence there."""
    index = editor.caret_word()
    marked = touched_words(editor) or passage_at(editor.transcript.words, index, key)
    return marked or _sentence(editor, index)


def _sentence(editor: Editor, index: int) -> range:
    """A suggested full stop ends it too, so that this works before the text is reviewed."""
    paragraph = editor.transcript.word_range(editor.transcript.paragraph_of(index))
    suggested = editor.review.suggestions(paragraph) if editor.review else ()
    ends = {
        at for at, each in suggested if isinstance(each.value, Mark) and each.value.ends_sentence
    }
    return sentence_at(editor.transcript.words, index, ends)


def _words(editor: Editor, span: range) -> list[Word]:
    return [word for word in editor.transcript.words[span.start : span.stop] if word.text]


def _mark(workspace: Workspace, span: range, said: str, **marks: object) -> None:
    editor = workspace.editor
    if edit := marking(editor.transcript, span, **marks):
        editor.history.apply(edit)
        # The selection's colour would hide the mark.
        cursor = editor.textCursor()
        cursor.setPosition(cursor.selectionEnd())
        editor.setTextCursor(cursor)
        workspace.said.emit(said)
