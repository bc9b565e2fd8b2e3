"""The Spelling submenu."""

from virgule.session.wording import WordingPreferences
from virgule.ui.command import Command, Menus, under
from virgule.ui.context import switch
from virgule.ui.features.spelling.feature import Spelling

MENUS: Menus = {
    "&Tools": [
        *under(
            "&Spelling",
            switch("spelling", "Underline &Misspelled Words", WordingPreferences),
            Command(
                "next_misspelling",
                "Ne&xt Misspelled Word",
                keys="Ctrl+Shift+F7",
                on=Spelling,
                run=Spelling.go_to_next,
            ),
            Command(
                "correct_spelling",
                "C&orrect the Spelling…",
                keys="Ctrl+;",
                on=Spelling,
                run=Spelling.offer_corrections,
            ),
            Command(
                "remove_word", "Remove One of My &Words…", on=Spelling, run=Spelling.remove_word
            ),
        ),
    ]
}
