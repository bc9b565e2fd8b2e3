"""The Captions menu."""

from collections.abc import Callable
from functools import partial

from virgule.ui.command import Command, Menus, under
from virgule.ui.context import switch
from virgule.ui.features.captions import dialogs, operations
from virgule.ui.features.captions.feature import Captions, Operation
from virgule.ui.features.captions.model import CaptionPreferences
from virgule.ui.features.captions.recut_dialog import ask_and_recut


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

MENUS: Menus = {
    "&Captions": [
        _command(
            "recut", "&Re-cut Captions…", keys="Ctrl+Shift+R", run=ask_and_recut, needs_cues=False
        ),
        None,
        _command("next", "&Next Caption", keys="Alt+Down", run=_next),
        _command("back", "Pre&vious Caption", keys="Alt+Up", run=_previous),
        _command("problem", "Next Caption &Problem", keys="F9", run=_next_problem),
        _command(
            "problem_back", "Previ&ous Caption Problem", keys="Shift+F9", run=_previous_problem
        ),
        _command("play", "Pla&y the Caption", run=operations.play),
        None,
        _command("split", "&Split Caption at the Caret", keys="Ctrl+T", run=operations.split),
        _command("merge", "&Merge with the Next Caption", keys="Ctrl+M", run=operations.merge),
        _command("hand_back", "&Give Earlier Words to Previous Caption", run=operations.hand_back),
        _command("hand_on", "Give Later Words to Ne&xt Caption", run=operations.hand_on),
        _command(
            "line", "Break or &Join Caption Lines", keys="Ctrl+Shift+T", run=operations.break_line
        ),
        _command("balance", "&Balance Caption Lines", run=operations.balance),
        None,
        _command("retime", "Re&time Caption…", keys="Ctrl+R", run=dialogs.retime),
        _command(
            "start", "St&art Caption at the Playhead", keys="Ctrl+[", run=operations.start_here
        ),
        _command("end", "&End Caption at the Playhead", keys="Ctrl+]", run=operations.end_here),
        _command("shift", "S&hift Captions…", keys="Ctrl+Shift+M", run=dialogs.shift),
        _command("fit", "Fit Caption Times to the &Words", run=operations.fit),
        None,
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
