"""The switches that show changes, and what has not been listened to."""

from virgule.ui.command import Command, Menus
from virgule.ui.context import switch
from virgule.ui.features.checking.changes import Changes, CheckingPreferences

MENUS: Menus = {
    "&View": [
        Command(
            "show_changes",
            "Show Chan&ged Words",
            keys="Ctrl+D",
            on=Changes,
            run=Changes.toggle,
            ticked=Changes.is_shown,
        ),
        switch("fade_unplayed", "&Fade What I Have Not Listened To", CheckingPreferences),
    ]
}
