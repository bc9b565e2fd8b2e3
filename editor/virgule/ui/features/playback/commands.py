"""The commands of listening, and of word times."""

from functools import partial

from virgule.ui.command import Command, Menus, under
from virgule.ui.context import Context, switch
from virgule.ui.features.playback.doubts import DoubtReview
from virgule.ui.features.playback.feature import Playback, PlaybackPreferences, choose_rewind
from virgule.ui.features.playback.recording_notices import RecordingNotices
from virgule.ui.features.playback.waveform import Waveform
from virgule.ui.settings import Settings
from virgule.ui.workspace.transport import Transport


def _nudge(name: str, title: str, keys: str, is_start: bool, by: int) -> Command[Playback]:
    nudge = partial(Playback.nudge, is_start=is_start, direction=by)
    return Command(name, title, keys=keys, on=Playback, run=nudge)


def _to_playhead(name: str, title: str, keys: str, is_start: bool) -> Command[Playback]:
    retime = partial(Playback.retime_to_playhead, is_start=is_start)
    return Command(name, title, keys=keys, on=Playback, run=retime)


def _mode(name: str, title: str, hands_free: bool, keys: str = "") -> Command[DoubtReview]:
    toggle = partial(DoubtReview.toggle, hands_free=hands_free)
    is_on = partial(DoubtReview.is_on, hands_free=hands_free)
    return Command(name, title, keys=keys, on=DoubtReview, run=toggle, ticked=is_on)


def _zoom(name: str, title: str, keys: str, factor: float) -> Command[Waveform]:
    return Command(name, title, keys=keys, on=Waveform, run=partial(Waveform.zoom, factor=factor))


MENUS: Menus = {
    "&Edit": [
        *under(
            "&Word Times",
            _nudge("start_earlier", "&Start Word Earlier", keys="Alt+Left", is_start=True, by=-1),
            _nudge("start_later", "S&tart Word Later", keys="Alt+Right", is_start=True, by=1),
            _nudge(
                "end_earlier", "&End Word Earlier", keys="Alt+Shift+Left", is_start=False, by=-1
            ),
            _nudge("end_later", "E&nd Word Later", keys="Alt+Shift+Right", is_start=False, by=1),
            _to_playhead(
                "start_here", "St&art Word at the Playhead", keys="Shift+F11", is_start=True
            ),
            _to_playhead("end_here", "En&d Word at the Playhead", keys="Shift+F12", is_start=False),
        ),
    ],
    "&Review": [
        _mode("review_doubts", "Review Doubts by &Ear", keys="Ctrl+F8", hands_free=False),
        _mode("play_doubts", "Play A&ll Doubts", hands_free=True),
    ],
    "&Playback": [
        Command(
            "play_caret",
            "Play fro&m the Caret",
            keys="Shift+F5",
            on=Playback,
            run=Playback.play_from_caret,
        ),
        Command(
            "loop",
            "&Loop the Selection",
            keys="F5",
            on=Playback,
            run=Playback.toggle_loop,
            ticked=Playback.is_looping,
        ),
        Command("voice", "Back to the &Voice", on=Transport, run=Transport.show_voice),
        None,
        switch("click_plays", "&Click Plays the Word", Settings),
        switch("follows", "Follow Alo&ng", PlaybackPreferences),
        switch("pauses_for_typing", "Pause While &Typing", PlaybackPreferences),
        Command("rewind", "&Rewind on Resuming…", on=Context, run=choose_rewind),
        Command(
            "track",
            "So&und Track…",
            on=RecordingNotices,
            run=RecordingNotices.choose,
            enabled=RecordingNotices.has_choice,
        ),
        Command("output", "&Output Device…", on=Playback, run=Playback.choose_device),
        None,
        *under(
            "Foot Pe&dal",
            # From a menu there is nothing to hold.
            Command(
                "hold_back", "Hold to Wind Bac&k", keys="F10", on=Transport, run=Transport.back
            ),
            Command("hold_play", "&Hold to Play", keys="F11", on=Transport, run=Transport.toggle),
            Command(
                "hold_forward", "Hold to &Wind On", keys="F12", on=Transport, run=Transport.forward
            ),
        ),
    ],
    "&View": [
        switch("waveform", "&Waveform", PlaybackPreferences),
        _zoom("zoom_in", "Zoom &In on the Waveform", keys="Ctrl+Shift+Up", factor=2),
        _zoom("zoom_out", "Zoom &Out of the Waveform", keys="Ctrl+Shift+Down", factor=0.5),
        Command(
            "zoom_whole",
            "S&how the Whole Recording or Go Back",
            keys="Ctrl+0",
            on=Waveform,
            run=Waveform.show_whole_or_back,
        ),
    ],
}
