"""What the Captions menu does to the captions at the caret."""

import math
from dataclasses import replace
from itertools import chain

from virgule.audio.player import Player
from virgule.captions.contents import (
    delete_captions,
    insert_caption,
    set_place,
    set_role,
    toggle_style,
)
from virgule.captions.draft import Draft
from virgule.captions.edits import CueEditor
from virgule.captions.label_removal import remove_names, remove_sounds
from virgule.captions.presets import preset_files
from virgule.errors import VirguleError
from virgule.formats.frame_rates import RATES
from virgule.formats.subtitles.cues.layout import shows_labels
from virgule.formats.subtitles.cues.places import BOTTOM, row_of, side_of
from virgule.transcript.edit import Edit
from virgule.transcript.transcript import LABELS_FACT, RATE_FACT
from virgule.transcript.word import Role, Style
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.wait import off_thread
from virgule.ui.widgets import ask_choice

_VIDEO_RATE = "That of the video"
_ROLES = {"Speech": Role.SPEECH, "On-screen text": Role.SIGN, "Lyrics": Role.LYRIC}


def split(model: CaptionModel) -> Edit:
    return model.cues.split(model.next_word)


def merge(model: CaptionModel) -> Edit:
    return model.cues.merge(model.rows.start, max(len(model.rows), 2))


def break_line(model: CaptionModel) -> Edit:
    return model.cues.toggle_line_break(model.next_word)


def hand_back(model: CaptionModel) -> Edit:
    return model.cues.move_cut(model.row - 1, model.next_word)


def hand_on(model: CaptionModel) -> Edit:
    return model.cues.move_cut(model.row, model.next_word)


def balance(model: CaptionModel) -> Edit:
    return off_thread(model.cues.balance_lines, model.rows)


def fit(model: CaptionModel) -> Edit:
    return off_thread(model.cues.fit, model.rows)


def toggle_labels(model: CaptionModel) -> Edit:
    draft = Draft(model.transcript, model.track.span(model.row))
    draft.facts[LABELS_FACT] = "off" if shows_labels(model.transcript) else "on"
    return draft.edit()


def _player(model: CaptionModel) -> Player:
    if not (player := model.workspace.transport.player):
        raise VirguleError("there is no recording; choose one with File > Open Recording")
    return player


def _playhead(model: CaptionModel) -> int:
    """The frame that is on screen began at or before the player's position."""
    rules = replace(model.rules, frames=model.rate) if model.preferences.timecode else model.rules
    return rules.on_frame(_player(model).position, math.floor)


def step_frame(model: CaptionModel, direction: int) -> None:
    rate = model.rate
    shown = replace(model.rules, frames=rate).on_frame(_player(model).position, math.floor)
    _stop_at(model, rate.time_of(max(rate.frame_at(shown) + direction, 0)))


def _stop_at(model: CaptionModel, moment: int) -> None:
    model.workspace.transport.pause()
    model.workspace.transport.seek(moment)
    model.stepped_to = moment


def step_to_shot(model: CaptionModel, direction: int) -> None:
    here = _playhead(model)
    onward = (shot for shot in model.shots[::direction] if (shot - here) * direction > 0)
    if (shot := next(onward, None)) is None:
        raise VirguleError("no shot change has been found that way")
    _stop_at(model, shot)


def snap_to_shots(model: CaptionModel) -> Edit:
    return off_thread(model.cues.snap_to_shots, model.rows, model.shots)


def snap_to_frames(model: CaptionModel) -> Edit:
    editor = CueEditor(model.track, replace(model.rules, frames=model.rate), model.language)
    return off_thread(editor.snap, range(len(model.track)))


def insert(model: CaptionModel) -> None:
    """At the playhead if that is in a silence, or else after the caption at the caret."""
    track, rules = model.track, model.rules
    moment = _playhead(model) if model.workspace.transport.player else None
    if moment is None or track.rows_at(moment):
        moment = track.cue(model.row).end if len(track) else 0
    row = track.rows_before(moment)
    model.editor.history.apply(insert_caption(track, rules, moment))
    model.go_to(range(row, row + 1), seek=False)


def delete(model: CaptionModel) -> Edit:
    return off_thread(delete_captions, model.track, model.rows)


def toggle_italics(model: CaptionModel) -> Edit:
    span = model.editor.touched_words() or model.track.span(model.row)
    return off_thread(toggle_style, model.transcript, span, Style.ITALIC)


def move(model: CaptionModel, row: int | None = None, side: int | None = None) -> Edit:
    """Asking for the row or the side that the caption has takes it back to the usual one."""
    place = model.track.words(model.rows.start)[0].place
    new_row = row_of(place) if row is None else BOTTOM if row == row_of(place) else row
    new_side = side_of(place) if side is None else 0 if side == side_of(place) else side
    return off_thread(set_place, model.track, model.rows, new_row + new_side)


def choose_role(model: CaptionModel) -> Edit | None:
    role, question = (
        model.track.words(model.rows.start)[0].role,
        "Only speech is restored and cut anew.",
    )
    present = next((name for name, each in _ROLES.items() if each is role), "")
    name = ask_choice(model.workspace, "Kind of Caption", question, list(_ROLES), present)
    return off_thread(set_role, model.track, model.rows, _ROLES[name]) if name else None


def strip_sounds(model: CaptionModel) -> Edit:
    if (edit := off_thread(remove_sounds, model.transcript)) is None:
        raise VirguleError("there are no sound labels")
    return edit


def strip_names(model: CaptionModel) -> Edit:
    if (edit := off_thread(remove_names, model.transcript, model.rules.dash or "")) is None:
        raise VirguleError("no speaker is named")
    return edit


def start_here(model: CaptionModel) -> Edit:
    return model.cues.start_in_turn(model.row, _playhead(model))


def end_here(model: CaptionModel) -> Edit:
    """While playing, go on to the next caption, so that a whole film can be timed by ear."""
    row = model.row
    edit = model.cues.retime(row, end=_playhead(model))
    if _player(model).playing and row + 1 < len(model.track):
        model.go_to(range(row + 1, row + 2), seek=False)
    return edit


def play(model: CaptionModel) -> None:
    _player(model).play(*model.track.cue(model.row)[:2])


def step(model: CaptionModel, direction: int) -> None:
    row = min(max(model.row + direction, 0), len(model.track) - 1)
    model.go_to(range(row, row + 1))


def step_to_problem(model: CaptionModel, direction: int) -> None:
    here, count = model.row, len(model.track)
    onward = chain(range(here + 1, count), range(here + 1))
    backward = chain(range(here - 1, -1, -1), range(count - 1, here - 1, -1))
    faulty = filter(model.is_faulty, onward if direction > 0 else backward)
    row = off_thread(lambda: next(faulty, None))
    if row is None:
        model.workspace.said.emit(f"Every caption meets {model.preset_name}.")
    else:
        model.go_to(range(row, row + 1))
        model.centre(row)
        found = "; ".join(problem.text for problem in model.problems(row))
        model.workspace.said.emit(f"Caption {row + 1}: {found}.")


def choose_preset(model: CaptionModel) -> None:
    question, names = "Hold captions to:", sorted(preset_files())
    if name := ask_choice(model.workspace, "Preset", question, names, model.preset_name):
        model.choose_preset(name)


def choose_rate(model: CaptionModel) -> None:
    names, facts = [_VIDEO_RATE] * bool(model.video_rate) + list(RATES), model.transcript.facts
    present = facts.get(RATE_FACT) or (_VIDEO_RATE if model.video_rate else model.rate.name)
    if name := ask_choice(model.workspace, "Frame Rate", "Frames a second:", names, present):
        model.workspace.document.set_fact(RATE_FACT, None if name == _VIDEO_RATE else name)
        model.review_rules()
