"""The commands that mark and quote passages."""

import time
from collections.abc import Iterable
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QLocale
from PySide6.QtGui import QGuiApplication

from virgule.errors import counted
from virgule.interviews.passages import (
    highlight_of,
    is_off_record,
    marking,
    passage_at,
    sentence_at,
)
from virgule.interviews.quotes import quotation
from virgule.interviews.tags import in_order, joined_tags, tags_of
from virgule.transcript.checked import is_checked
from virgule.transcript.marks import Mark
from virgule.transcript.record import count_off_record
from virgule.transcript.suggestion import FOLLOWER_REACH, Placed
from virgule.transcript.word import Word
from virgule.ui.features.interview.tag_dialog import TagDialog
from virgule.ui.text.editor import Editor
from virgule.ui.wait import off_thread
from virgule.ui.widgets import ask_text, run_dialog
from virgule.ui.workspace.workspace import Workspace

QUOTE_NOTICE = "quote"
_REACTION_MS, _FOLLOW_UP_S = 700, 4
_just_marked = WeakKeyDictionary[Workspace, tuple[float, int]]()
"""When a passage was last highlighted, noted or tagged, and the position of its first word."""


def highlight(workspace: Workspace) -> None:
    _just_marked.pop(workspace, None)
    editor, span = workspace.editor, meant_passage(workspace)
    if _just_heard(workspace) is None and all(map(highlight_of, _words(editor, span))):
        noted = any(word.note for word in _words(editor, span))
        tagged = any(word.tags for word in _words(editor, span))
        said = "Removed the highlight" + " and its note" * noted + " and its tags" * tagged
        _mark(workspace, span, said, highlighted=False, note=None, tags=None, checked=False)
    else:
        _mark(workspace, span, f"Highlighted {counted(len(span), 'word')}", highlighted=True)


def annotate(workspace: Workspace) -> None:
    span = meant_passage(workspace)
    notes = dict.fromkeys(word.note for word in _words(workspace.editor, span) if word.note)
    typed = ask_text(workspace, "Note", "Your note on this passage:", "; ".join(notes))
    if typed is not None:
        note = " ".join(typed.split()) or None
        said = "Noted" if note else "Highlighted, without a note"
        _mark(workspace, span, said, highlighted=True, note=note)


def tag(workspace: Workspace, known: Iterable[str]) -> None:
    """Offer the document's own tags, and these."""
    span, editor = meant_passage(workspace), workspace.editor
    in_use = in_order([*known, *tags_of(editor.transcript.words)])
    dialog = TagDialog(workspace, tags_of(_words(editor, span)), in_use)
    if run_dialog(dialog):
        tags = joined_tags(dialog.tags)
        said = f"Tagged: {tags}" if tags else "Highlighted, without tags"
        _mark(workspace, span, said, highlighted=True, tags=tags)


def toggle_checked(workspace: Workspace) -> None:
    span = meant_passage(workspace)
    if is_checked(_words(workspace.editor, span)):
        _mark(workspace, span, "No longer marked as checked", checked=False)
    else:
        said = "Marked as checked against the sound. An edit takes the mark off"
        _mark(workspace, span, said, highlighted=True, checked=True)


def toggle_off_record(workspace: Workspace) -> None:
    """With nothing selected this takes the whole paragraph, as too little is the worse mistake."""
    editor = workspace.editor
    span = (
        editor.touched_words()
        or passage_at(editor.transcript.words, editor.caret_word(), is_off_record)
        or editor.caret_paragraph()
    )
    off = not all(map(is_off_record, _words(editor, span)))
    state = "off the record, and out of every export" if off else "on the record again"
    _mark(workspace, span, f"{counted(len(span), 'word')} {state}", off_record=off)


def copy_quote(workspace: Workspace) -> None:
    editor, review = workspace.editor, workspace.session.review
    span = meant_passage(workspace)
    words = _words(editor, span)
    locale = QLocale(review.pack.language if review else "en")
    text = off_thread(quotation, words, locale.quoteString)
    if not text:
        reason = "That is off the record" if words else "There are no words here"
        workspace.said.emit(f"{reason}, so nothing was copied.")
        return
    QGuiApplication.clipboard().setText(text)
    said = "Copied the quote"
    if count := count_off_record(words):
        said += f", without {counted(count, 'word')} off the record"
    workspace.said.emit(said)
    workspace.notices.dismiss(QUOTE_NOTICE)
    if pending := undecided_in(editor, span):
        text = f"The quote was copied without its {counted(len(pending), 'undecided suggestion')}."
        offer = {"Accept Them and Copy Again": partial(_accept_and_copy, workspace, span)}
        workspace.notices.post(QUOTE_NOTICE, text, offer)


def _accept_and_copy(workspace: Workspace, span: range) -> None:
    editor, count = workspace.editor, len(workspace.editor.transcript.words)
    editor.accept_many(undecided_in(editor, span))
    editor.select_words(range(span.start, span.stop + len(editor.transcript.words) - count))
    editor.setFocus()
    copy_quote(workspace)


def undecided_in(editor: Editor, span: range) -> list[Placed]:
    """The full stop before a passage counts, as its first capital comes with that."""
    wider = range(span.start - FOLLOWER_REACH, span.stop)
    return [
        placed
        for placed in editor.suggestions(wider)
        if placed.position in span
        or (placed.suggestion.follower and span.start in placed.suggestion.reach(placed.position))
    ]


def meant_passage(workspace: Workspace) -> range:
    """The selection, or else the highlight or sentence that is playing or at the caret.

    The sound runs on between a highlight and its note, so the one that was just made comes first.
    """
    editor, heard = workspace.editor, _just_heard(workspace)
    if heard is not None and (last := _just_marked.get(workspace)):
        is_fresh = time.monotonic() - last[0] < _FOLLOW_UP_S
        heard = last[1] if is_fresh and last[1] < len(editor.transcript.words) else heard
    index = editor.caret_word() if heard is None else heard
    marked = editor.touched_words() or passage_at(editor.transcript.words, index, highlight_of)
    return marked or _sentence(editor, index)


def _just_heard(workspace: Workspace) -> int | None:
    """A listener presses a moment late, often in the pause after the sentence."""
    player = workspace.transport.player
    if not (player and player.playing) or workspace.editor.textCursor().hasSelection():
        return None
    moment, words = player.position - _REACTION_MS * player.speed, workspace.editor.transcript.words
    begun = (
        (w.start, at) for at, w in enumerate(words) if w.start is not None and w.start <= moment
    )
    return max(begun, default=(0, None))[1]


def _sentence(editor: Editor, index: int) -> range:
    """A suggested full stop ends it too, so that this works before the text is reviewed."""
    paragraph = editor.transcript.word_range(editor.transcript.paragraph_of(index))
    suggested = editor.suggestions(paragraph)
    ends = {
        at for at, each in suggested if isinstance(each.value, Mark) and each.value.ends_sentence
    }
    return sentence_at(editor.transcript.words, index, ends)


def _words(editor: Editor, span: range) -> list[Word]:
    return [word for word in editor.transcript.words[span.start : span.stop] if word.text]


def _mark(workspace: Workspace, span: range, said: str, **marks: object) -> None:
    editor = workspace.editor
    if edit := off_thread(marking, editor.transcript, span, **marks):
        editor.history.apply(edit)
        _just_marked.pop(workspace, None)
        if marks.get("highlighted") and "checked" not in marks:
            _just_marked[workspace] = time.monotonic(), span.start
        # The selection's colour would hide the mark.
        cursor = editor.textCursor()
        cursor.setPosition(cursor.selectionEnd())
        editor.setTextCursor(cursor)
        workspace.said.emit(said)
