"""What the Captions menu does to the captions at the caret."""

from itertools import chain

from virgule.audio.player import Player
from virgule.captions.draft import Draft
from virgule.captions.presets import preset_files
from virgule.errors import VirguleError
from virgule.formats.frame_rates import RATES
from virgule.formats.subtitles.cues.layout import shows_labels
from virgule.transcript.edit import Edit
from virgule.transcript.transcript import LABELS_FACT, RATE_FACT
from virgule.ui.features.captions.model import CaptionModel
from virgule.ui.widgets import ask_choice

_VIDEO_RATE = "That of the video"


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
    return model.cues.balance_lines(model.rows)


def fit(model: CaptionModel) -> Edit:
    return model.cues.fit(model.rows)


def toggle_labels(model: CaptionModel) -> Edit:
    draft = Draft(model.transcript, model.track.span(model.row))
    draft.facts[LABELS_FACT] = "off" if shows_labels(model.transcript) else "on"
    return draft.edit()


def _player(model: CaptionModel) -> Player:
    if not (player := model.workspace.transport.player):
        raise VirguleError("there is no recording; choose one with File > Open Recording")
    return player


def _playhead(model: CaptionModel) -> int:
    player = _player(model)
    rate, on_frames = model.rate, model.preferences.timecode or model.video_rate
    return rate.time_of(rate.frame_at(player.position)) if on_frames else player.position


def start_here(model: CaptionModel) -> Edit:
    moment, (start, end, _) = _playhead(model), model.track.cue(model.row)
    return model.cues.retime(model.row, moment, end if moment < end else moment + end - start)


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
    row = next(filter(model.is_faulty, onward if direction > 0 else backward), None)
    if row is None:
        model.workspace.said.emit(f"Every caption meets {model.preset_name}.")
    else:
        model.go_to(range(row, row + 1))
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
