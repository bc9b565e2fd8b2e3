"""The commands that work from the recording."""

from virgule.ui.command import Command, Menus
from virgule.ui.features.speech.feature import Speech
from virgule.ui.features.speech.transcriber import Transcriber
from virgule.ui.workspace.task_bar import TaskBar

MENUS: Menus = {
    "&Tools": [
        Command(
            "transcribe",
            "&Transcribe the Recording…",
            on=Transcriber,
            run=Transcriber.transcribe,
            enabled=Transcriber.can_transcribe,
        ),
        Command(
            "empty_queue",
            "Empty the &Queue of Recordings",
            on=Transcriber,
            run=Transcriber.empty_queue,
            enabled=Transcriber.has_queue,
        ),
        Command("hear_marks", "Listen for &Marks", on=Speech, run=Speech.listen_for_marks),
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
            "St&op Working on the Recording",
            on=TaskBar,
            run=TaskBar.cancel,
            enabled=TaskBar.is_busy,
        ),
    ]
}
