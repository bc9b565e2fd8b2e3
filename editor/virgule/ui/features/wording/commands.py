"""The commands of the glossary, and of suggestions that change words."""

from virgule.session.wording import WordingPreferences
from virgule.ui.command import Command, Menus, under
from virgule.ui.context import switch
from virgule.ui.features.wording.feature import Wording

MENUS: Menus = {
    "&Review": [
        switch("clean_read", "Suggest a &Clean Read", WordingPreferences),
        switch("figures", "Suggest &Figures for Numbers", WordingPreferences),
    ],
    "&Tools": [
        *under(
            "&Glossary",
            Command(
                "show_glossary",
                "Show the &Glossary Tab",
                keys="Ctrl+Shift+G",
                on=Wording,
                run=Wording.show_glossary,
            ),
            Command(
                "add_term", "Add &to the Glossary…", keys="Ctrl+G", on=Wording, run=Wording.add_term
            ),
            Command(
                "propose_terms",
                "&Propose Terms from the Document",
                on=Wording,
                run=Wording.propose_terms,
            ),
            Command("import_terms", "&Import a Glossary…", on=Wording, run=Wording.import_terms),
            Command("export_terms", "&Export the Glossary…", on=Wording, run=Wording.export_terms),
        ),
    ],
}
