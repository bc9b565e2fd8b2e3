"""What the Captions menu does to the captions at the caret."""

from itertools import chain

from virgule.audio.player import Player
from virgule.captions.draft import Draft
from virgule.captions.presets import preset_files
from virgule.captions.timecode import RATE_FACT, RATES
from virgule.errors import VirguleError
from virgule.formats.subtitles.cues.layout import shows_labels
from virgule.transcript.edit import Edit
from virgule.transcript.transcript import LABELS_FACT
from virgule.ui.features.captions.session import Session
from virgule.ui.widgets import ask_choice

_VIDEO_RATE = "That of the video"


def split(session: Session) -> Edit:
    return session.cues.split(session.next_word)


def merge(session: Session) -> Edit:
    return session.cues.merge(session.rows.start, max(len(session.rows), 2))


def break_line(session: Session) -> Edit:
    return session.cues.toggle_line_break(session.next_word)


def hand_back(session: Session) -> Edit:
    return session.cues.move_cut(session.row - 1, session.next_word)


def hand_on(session: Session) -> Edit:
    return session.cues.move_cut(session.row, session.next_word)


def balance(session: Session) -> Edit:
    return session.cues.balance_lines(session.rows)


def fit(session: Session) -> Edit:
    return session.cues.fit(session.rows)


def toggle_labels(session: Session) -> Edit:
    draft = Draft(session.transcript, session.track.span(session.row))
    draft.facts[LABELS_FACT] = "off" if shows_labels(session.transcript) else "on"
    return draft.edit()


def _player(session: Session) -> Player:
    if not (player := session.workspace.transport.player):
        raise VirguleError("there is no recording; choose one with File > Open Recording")
    return player


def _playhead(session: Session) -> int:
    player = _player(session)
    rate, on_frames = session.rate, session.preferences.timecode or session.video_rate
    return rate.time_of(rate.frame_at(player.position)) if on_frames else player.position


def start_here(session: Session) -> Edit:
    moment, (start, end, _) = _playhead(session), session.track.cue(session.row)
    return session.cues.retime(session.row, moment, end if moment < end else moment + end - start)


def end_here(session: Session) -> Edit:
    """While playing, go on to the next caption, so that a whole film can be timed by ear."""
    row = session.row
    edit = session.cues.retime(row, end=_playhead(session))
    if _player(session).playing and row + 1 < len(session.track):
        session.go_to(range(row + 1, row + 2), seek=False)
    return edit


def play(session: Session) -> None:
    _player(session).play(*session.track.cue(session.row)[:2])


def step(session: Session, direction: int) -> None:
    row = min(max(session.row + direction, 0), len(session.track) - 1)
    session.go_to(range(row, row + 1))


def step_to_problem(session: Session, direction: int) -> None:
    here, count = session.row, len(session.track)
    onward = chain(range(here + 1, count), range(here + 1))
    backward = chain(range(here - 1, -1, -1), range(count - 1, here - 1, -1))
    row = next(filter(session.is_faulty, onward if direction > 0 else backward), None)
    if row is None:
        session.workspace.said.emit(f"Every caption meets {session.preset_name}.")
    else:
        session.go_to(range(row, row + 1))
        found = "; ".join(problem.text for problem in session.problems(row))
        session.workspace.said.emit(f"Caption {row + 1}: {found}.")


def choose_preset(session: Session) -> None:
    question, names = "Hold captions to:", sorted(preset_files())
    if name := ask_choice(session.workspace, "Preset", question, names, session.preset_name):
        session.choose_preset(name)


def choose_rate(session: Session) -> None:
    names, facts = [_VIDEO_RATE] * bool(session.video_rate) + list(RATES), session.transcript.facts
    present = facts.get(RATE_FACT) or (_VIDEO_RATE if session.video_rate else session.rate.name)
    if name := ask_choice(session.workspace, "Frame Rate", "Frames a second:", names, present):
        session.transcript.set_fact(RATE_FACT, None if name == _VIDEO_RATE else name)
        session.review_rules()
