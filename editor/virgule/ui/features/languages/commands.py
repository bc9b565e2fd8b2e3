"""The Language submenu."""

from virgule.ui.command import Command, Menus, under
from virgule.ui.context import Context
from virgule.ui.features.languages.feature import Languages, choose_default

MENUS: Menus = {
    "&Tools": [
        *under(
            "&Language",
            Command(
                "language", "Language of the &Document…", on=Languages, run=Languages.of_document
            ),
            Command(
                "paragraph_language",
                "Language of the &Paragraph…",
                on=Languages,
                run=Languages.of_paragraphs,
            ),
            Command(
                "default_language", "Language of &Short Texts…", on=Context, run=choose_default
            ),
        )
    ]
}
