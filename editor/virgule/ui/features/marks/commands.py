"""The Review menu's choices of author, focus and commas."""

from virgule.suggest.focus import Focus
from virgule.transcript.authorship import Author, Commas, commas_of
from virgule.ui.command import Command, Menus, under
from virgule.ui.features.marks.feature import Marks


def _author(name: str, title: str, author: Author) -> Command[Marks]:
    return Command(
        name,
        title,
        on=Marks,
        run=lambda marks: marks.take_for(author),
        ticked=lambda marks: marks.author is author,
    )


def _focus(name: str, title: str, focus: Focus) -> Command[Marks]:
    return Command(
        name,
        title,
        on=Marks,
        run=lambda marks: marks.focus_on(focus),
        ticked=lambda marks: marks.focus is focus,
    )


def _has_light_commas(marks: Marks) -> bool:
    return commas_of(marks.session.transcript) is Commas.LIGHT


def _switch_commas(marks: Marks) -> None:
    marks.use_commas(Commas.FULL if _has_light_commas(marks) else Commas.LIGHT)


MENUS: Menus = {
    "&Review": [
        *under(
            "&Suggestions",
            _focus("show_everything", "Show &All", Focus.EVERYTHING),
            _focus("show_sentence_ends", "Show &Sentence Ends Alone", Focus.SENTENCE_ENDS),
            _focus("show_words", "Show &Words Alone", Focus.WORDS),
            Command(
                "light_commas",
                "&Light Commas",
                on=Marks,
                run=_switch_commas,
                ticked=_has_light_commas,
            ),
            _author("marks_by_person", "Treat the Punctuation as a &Person’s", Author.PERSON),
            _author(
                "marks_by_recogniser", "Treat the Punctuation as a &Recogniser’s", Author.RECOGNISER
            ),
        )
    ]
}
