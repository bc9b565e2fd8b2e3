"""The commands that work from the recording."""

from virgule.ui.command import Command, Menus
from virgule.ui.features.speech.feature import Speech
from virgule.ui.workspace.task_bar import TaskBar

MENUS: Menus = {
    "&Tools": [
        Command("align", "Align &Words", keys="Ctrl+Shift+W", on=Speech, run=Speech.align),
        Command(
            "find_speakers",
            "&Find Speakers…",
            keys="Ctrl+Shift+D",
            on=Speech,
            run=Speech.find_speakers,
        ),
        Command("speakers_from_rttm", "Speakers from &RTTM…", on=Speech, run=Speech.read_rttm),
        Command(
            "next_unheard", "Next Text &Not in the Recording", on=Speech, run=Speech.next_unheard
        ),
        Command(
            "stop_listening",
            "St&op Aligning or Finding Speakers",
            on=TaskBar,
            run=TaskBar.cancel,
            enabled=TaskBar.is_busy,
        ),
    ]
}
