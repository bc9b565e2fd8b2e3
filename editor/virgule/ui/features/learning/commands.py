"""The Learning menu."""

from operator import attrgetter

from virgule.session.profile import Profile
from virgule.ui.command import Command, Menus
from virgule.ui.context import Context
from virgule.ui.features.learning import operations
from virgule.ui.features.learning.feature import Learning


def _stop(profile: Profile) -> None:
    profile.learner.cancel()


MENUS: Menus = {
    "&Learning": [
        Command(
            "learning", "Show the &Learning Tab", keys="Ctrl+L", on=Learning, run=Learning.show_tab
        ),
        None,
        Command("learn", "Learn &Now", keys="Ctrl+Shift+L", on=Context, run=operations.learn),
        Command("learn_deeply", "Learn Deepl&y…", on=Context, run=operations.learn_deeply),
        Command(
            "learn_finished",
            "Learn from &Finished Files…",
            on=Context,
            run=operations.learn_finished,
        ),
        Command(
            "stop_learning",
            "&Stop Learning",
            on=Profile,
            run=_stop,
            enabled=attrgetter("learner.running"),
        ),
        Command(
            "learn_automatically",
            "Learn &Automatically",
            on=Profile,
            run=Profile.toggle_automatic,
            ticked=attrgetter("learns_automatically"),
        ),
        None,
        Command("profile", "Pr&ofile…", on=Context, run=operations.choose_profile),
        Command("corrections", "&Corrections…", on=Context, run=operations.browse),
        None,
        Command(
            "do_not_learn",
            "Do Not Learn from &This Document",
            on=Learning,
            run=Learning.toggle_exclusion,
            ticked=Learning.is_excluded,
        ),
        Command("forget", "For&get This Document…", on=Learning, run=Learning.forget),
    ]
}
