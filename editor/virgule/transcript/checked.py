"""Takes the mark "checked against the sound" off whatever an edit changes."""

from collections.abc import Sequence

from virgule.transcript.edit import Edit, changed_runs, widened
from virgule.transcript.transcript import Transcript
from virgule.transcript.word import Word


def is_checked(words: Sequence[Word]) -> bool:
    """A passage is checked only while every word of it is."""
    spoken = [word for word in words if word.text]
    return bool(spoken) and all(word.checked for word in spoken)


def with_checks_undone(edit: Edit, transcript: Transcript) -> Edit:
    """Return the edit, which is about to be made, with what it changes unchecked."""
    if not any(word.checked for word in (*edit.old, *edit.new)):
        return edit
    words, stop = transcript.words, edit.start + len(edit.old)
    before, after = words[max(edit.start - 1, 0) : edit.start], words[stop : stop + 1]
    old, new = [*before, *edit.old, *after], [*before, *edit.new, *after]
    for gone, come in list(changed_runs(old, new)):
        deletes = not come and any(old[at].checked for at in gone)
        for at in range(max(come.start - deletes, 0), min(come.stop + deletes, len(new))):
            new[at] = new[at]._replace(checked=False)
    return widened(edit, before, new, after)
