"""The commands of the glossary, and of suggestions that change words."""

from functools import partial

from virgule.session.wording import WordingPreferences
from virgule.transcript.suggestion import Rewording
from virgule.ui.command import Command, Menus, under
from virgule.ui.context import switch
from virgule.ui.features.wording.feature import Wording
from virgule.ui.features.wording.findings import MOST_OFFERS, Findings


def _offer(number: int) -> Command[Findings]:
    return Command(
        f"offer_{number + 1}",
        f"Use Replacement &{number + 1}",
        keys=f"Ctrl+{number + 1}",
        on=Findings,
        run=partial(Findings.choose, number=number),
        enabled=partial(Findings.has_offer, number=number),
    )


def _all_of(kind: Rewording, name: str, title: str) -> Command[Findings]:
    return Command(name, title, on=Findings, run=partial(Findings.accept_kind, kind=kind))


MENUS: Menus = {
    "&Review": [
        *under(
            "&Words",
            Command(
                "accept_alike",
                "Accept for All &Like This",
                keys="Ctrl+Shift+Enter Ctrl+Shift+Return",
                on=Findings,
                run=Findings.accept_alike,
                enabled=Findings.has_alike,
            ),
            *map(_offer, range(MOST_OFFERS)),
            _all_of(Rewording.CLEAN_READ, "accept_clean_read", "&Delete All Fillers and Stutters…"),
            _all_of(Rewording.FIGURES, "accept_figures", "Write All Numbers as &Figures…"),
            _all_of(Rewording.HYPHENS, "accept_hyphens", "Add All &Hyphens…"),
            _all_of(Rewording.GLOSSARY, "accept_glossary", "Apply All &Glossary Terms…"),
        ),
        Command(
            "second_opinion",
            "Chec&k Words Against the Recording",
            on=Findings,
            run=Findings.listen,
            enabled=Findings.can_listen,
        ),
        switch("listen_unasked", "Check Against the Recording Automaticall&y", WordingPreferences),
        *under(
            "Kinds o&f Wording",
            switch("misheard", "Suggest &Misheard Words", WordingPreferences),
            switch("clean_read", "Suggest a &Clean Read", WordingPreferences),
            switch("figures", "Suggest &Figures for Numbers", WordingPreferences),
            switch("hyphens", "Suggest H&yphens in Compounds", WordingPreferences),
        ),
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
