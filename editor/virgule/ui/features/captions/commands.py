"""The Captions menu."""

from collections.abc import Callable
from functools import partial

from virgule.formats.subtitles.cues.places import BOTTOM, MIDDLE, TOP
from virgule.ui.command import Command, Menus, under
from virgule.ui.context import switch
from virgule.ui.features.captions import dialogs, operations
from virgule.ui.features.captions.feature import Captions, Operation
from virgule.ui.features.captions.model import CaptionPreferences
from virgule.ui.features.captions.recut_dialog import ask_and_recut
from virgule.ui.features.captions.report_dialog import show_report


def _command(
    name: str,
    title: str,
    *,
    run: Operation,
    keys: str = "",
    needs_cues: bool = True,
    ticked: Callable[[Captions], bool] | None = None,
) -> Command[Captions]:
    carry_out = partial(Captions.carry_out, operation=run, needs_cues=needs_cues)
    return Command(f"caption_{name}", title, keys=keys, on=Captions, run=carry_out, ticked=ticked)


_next, _previous = (partial(operations.step, direction=by) for by in (1, -1))
_next_problem, _previous_problem = (
    partial(operations.step_to_problem, direction=by) for by in (1, -1)
)


def _with_shots(name: str, title: str, run: Operation, keys: str = "") -> Command[Captions]:
    with_shots = partial(Captions.with_shots, operation=run)
    return Command(f"caption_{name}", title, keys=keys, on=Captions, run=with_shots)


def _placing(
    name: str, title: str, keys: str, row: int | None = None, side: int | None = None
) -> Command[Captions]:
    return _command(name, title, keys=keys, run=partial(operations.move, row=row, side=side))


_next_frame, _previous_frame = (partial(operations.step_frame, direction=by) for by in (1, -1))
_next_shot, _previous_shot = (partial(operations.step_to_shot, direction=by) for by in (1, -1))

MENUS: Menus = {
    "&Captions": [
        Command(
            "caption_view",
            "Caption &View",
            keys="Ctrl+Shift+V",
            on=Captions,
            run=Captions.toggle_view,
            ticked=Captions.in_view,
        ),
        _command(
            "recut", "&Re-cut Captions…", keys="Ctrl+Shift+R", run=ask_and_recut, needs_cues=False
        ),
        _command("report", "Caption Rep&ort…", run=show_report),
        None,
        _command("problem", "Next Caption &Problem", keys="F9", run=_next_problem),
        _command(
            "problem_back", "Previo&us Caption Problem", keys="Shift+F9", run=_previous_problem
        ),
        _command("play", "Pla&y the Caption", run=operations.play),
        *under(
            "&Go To",
            _command("next", "&Next Caption", keys="Alt+Down", run=_next),
            _command("back", "&Previous Caption", keys="Alt+Up", run=_previous),
            _command("frame", "Next &Frame", keys="Alt+.", run=_next_frame, needs_cues=False),
            _command(
                "frame_back", "Previous F&rame", keys="Alt+,", run=_previous_frame, needs_cues=False
            ),
            _with_shots("shot", "Next &Shot Change", _next_shot, "Alt+PgDown"),
            _with_shots("shot_back", "Previous S&hot Change", _previous_shot, "Alt+PgUp"),
        ),
        None,
        Command(
            "caption_insert",
            "&Insert a Caption",
            keys="Ctrl+Shift+B",
            on=Captions,
            run=Captions.insert,
        ),
        _command("delete", "&Delete the Caption", keys="Ctrl+Shift+Del", run=operations.delete),
        _command("split", "&Split Caption at the Caret", keys="Ctrl+T", run=operations.split),
        _command("merge", "&Merge with the Next Caption", keys="Ctrl+M", run=operations.merge),
        None,
        *under(
            "Caption &Lines",
            _command(
                "line",
                "Break or &Join Caption Lines",
                keys="Ctrl+Shift+T",
                run=operations.break_line,
            ),
            _command("balance", "&Balance Caption Lines", run=operations.balance),
            _command(
                "hand_back", "Give Earlier Words to &Previous Caption", run=operations.hand_back
            ),
            _command("hand_on", "Give Later Words to &Next Caption", run=operations.hand_on),
        ),
        *under(
            "Caption &Times",
            _command("retime", "&Retime Caption…", keys="Ctrl+R", run=dialogs.retime),
            _command(
                "start", "&Start Caption at the Playhead", keys="Ctrl+[", run=operations.start_here
            ),
            _command("end", "&End Caption at the Playhead", keys="Ctrl+]", run=operations.end_here),
            _command("shift", "S&hift Captions…", keys="Ctrl+Shift+M", run=dialogs.shift),
            _command("fit", "Fit Caption Times to the &Words", run=operations.fit),
            _with_shots("shots", "Snap Captions to Sh&ot Changes", operations.snap_to_shots),
            _command("frames", "Put All Captions on &Frames", run=operations.snap_to_frames),
            _command("sync", "S&ync Captions at Two Points…", run=dialogs.sync),
            _command("convert", "&Convert the Frame Rate…", run=dialogs.convert_rate),
        ),
        *under(
            "Caption Co&ntents",
            _command("italic", "&Italics", keys="Ctrl+/", run=operations.toggle_italics),
            _placing("top", "Caption at the &Top", "Alt+8", row=TOP),
            _placing("middle", "Caption in the &Middle", "Alt+5", row=MIDDLE),
            _placing("bottom", "Caption at the &Bottom", "Alt+2", row=BOTTOM),
            _placing("left", "Caption on the &Left", "Alt+4", side=-1),
            _placing("right", "Caption on the &Right", "Alt+6", side=1),
            _command("role", "&Kind of Caption…", run=operations.choose_role),
            _command(
                "sounds", "Remove All &Sound Labels", run=operations.strip_sounds, needs_cues=False
            ),
            _command("names", "Remove All Speakers' &Names", run=operations.strip_names),
        ),
        *under(
            "&Caption Settings",
            _command(
                "preset",
                "&Choose a Caption Preset…",
                run=operations.choose_preset,
                needs_cues=False,
            ),
            _command(
                "limits", "E&dit the Caption Preset…", run=dialogs.edit_limits, needs_cues=False
            ),
            _command("rate", "&Frame Rate…", run=operations.choose_rate, needs_cues=False),
            _command(
                "labels",
                "Speaker &Labels in Captions",
                run=operations.toggle_labels,
                ticked=Captions.has_labels,
            ),
            switch("caption_timecode", "Show SMPTE T&imecode", CaptionPreferences, "timecode"),
            switch("caption_picture", "Show the Video Pict&ure", CaptionPreferences, "picture"),
        ),
    ]
}
