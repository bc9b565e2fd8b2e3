"""Exports the recording, or a clip of it."""

from functools import partial
from pathlib import Path

from virgule.errors import counted
from virgule.formats.contract import Format
from virgule.interviews.passages import is_off_record
from virgule.interviews.recordings import SOUND_FORMATS, span_of, write_recording
from virgule.transcript.record import runs
from virgule.transcript.times import clock
from virgule.ui.dialogs.save_file import choose_path
from virgule.ui.features.interview.annotations import meant_passage
from virgule.ui.wait import wait_for
from virgule.ui.workspace.workspace import Workspace

_FORMATS = [Format(name, f"{name} sound", (suffix,)) for suffix, name in SOUND_FORMATS.items()]


def has_recording(workspace: Workspace) -> bool:
    return workspace.transport.player is not None and bool(workspace.session.transcript.words)


def export_clip(workspace: Workspace) -> None:
    passage, words = meant_passage(workspace), workspace.session.transcript.words
    if span := span_of(words[passage.start : passage.stop]):
        tail = f" clip {clock(max(span[0], 0))}".replace(":", ".")
        _export(workspace, "Export a Clip", tail, passage)
    else:
        workspace.said.emit("These words have no times, or are all off the record.")


def export_recording(workspace: Workspace) -> None:
    _export(workspace, "Export the Recording", " on the record", None)


def _export(workspace: Workspace, title: str, tail: str, passage: range | None) -> None:
    transcript = workspace.session.transcript
    if not (transcript.audio and (path := choose_path(workspace, title, _FORMATS, tail))):
        return
    words = list(transcript.words)
    work = partial(write_recording, Path(transcript.audio), words, passage, path)
    if wait_for(workspace.window(), f"Writing {path.name}…", work):
        inside = words if passage is None else words[passage.start : passage.stop]
        count = len(list(runs(inside, is_off_record)))
        silence = f", with silence for {counted(count, 'passage')} off the record" * (count > 0)
        workspace.notices.post("sound", f"Exported {path.name}{silence}.")
