"""Renaming, merging and changing speakers, and splitting and joining their paragraphs."""

from collections.abc import Callable
from functools import partial

from virgule.transcript import speakers
from virgule.transcript.edit import Edit
from virgule.ui.text.editor import Editor
from virgule.ui.wait import off_thread
from virgule.ui.widgets import ask, ask_choice, ask_text


def rename(editor: Editor, name: str | None = None) -> None:
    """Rename this speaker everywhere, or else the one at the caret."""
    transcript, name = editor.transcript, name or _at_caret(editor)
    if not name:
        assign(editor)
        return
    typed = ask_text(editor, "Rename Speaker", "Everywhere in the transcript, rename to:", name)
    new = " ".join((typed or "").split())
    merges = new != name and new in transcript.speakers
    if not merges or ask(editor, f"{new} speaks here too. Make them one speaker?", "Merge"):
        _apply(editor, partial(speakers.rename_speaker, transcript, name, new))


def merge(editor: Editor, name: str | None = None) -> None:
    name = name or _at_caret(editor)
    others = [each for each in editor.transcript.speakers if each != name]
    if not (name and others):
        editor.refused.emit("Put the caret in the words of one of two speakers to merge.")
        return
    question = "The speaker at the caret is the same person as:"
    if into := ask_choice(editor, f"Merge {name}", question, others):
        _apply(editor, partial(speakers.rename_speaker, editor.transcript, name, into))


def assign(editor: Editor) -> None:
    """Give the selected words, or else the paragraph at the caret, to a speaker."""
    transcript, present = editor.transcript, _at_caret(editor)
    span = editor.touched_words() or editor.caret_paragraph()
    names = transcript.speakers
    likeliest = next((name for name in names if name != present), "")
    if name := ask_text(
        editor, "Change Speaker", "Choose or type who speaks here:", likeliest, names
    ):
        _apply(editor, partial(speakers.assign_speaker, transcript, span, name))


def split_paragraph(editor: Editor) -> None:
    """Split before the word at the caret, or after it if the caret is at its end."""
    if editor.transcript.words:
        index = editor.caret_word()
        index += editor.textCursor().position() >= editor.end_of(index)
        if edit := speakers.split_paragraph(editor.transcript, index):
            editor.history.apply(edit)
            editor.move_caret(editor.mirror.position_of(index))


def join_paragraphs(editor: Editor) -> None:
    """Join the selected paragraphs, or the one at the caret to the next."""
    transcript, cursor = editor.transcript, editor.textCursor()
    ends = (cursor.selectionStart(), cursor.selectionEnd())
    first, last = (transcript.paragraph_of(editor.mirror.word_at(end)) for end in ends)
    _apply(editor, partial(speakers.join_paragraphs, transcript, first, max(last - first + 1, 2)))


def _at_caret(editor: Editor) -> str | None:
    words = editor.transcript.words
    return words[editor.caret_word()].speaker if words else None


def _apply(editor: Editor, make_edit: Callable[[], Edit | None]) -> None:
    if edit := off_thread(make_edit):
        caret = editor.textCursor().selectionStart()
        editor.history.apply(edit)
        editor.move_caret(caret)
