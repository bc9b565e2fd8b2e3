"""The Help menu."""

from typing import TYPE_CHECKING

import virgule
from virgule.storage import FROZEN
from virgule.ui.command import always
from virgule.ui.feature import Feature
from virgule.ui.features.keys import Keys
from virgule.ui.widgets import tell

if TYPE_CHECKING:
    from virgule.ui.window import MainWindow

_APP_TERMS = "With its libraries, this app may be passed on under the GPL 3, without warranty. "


def _show_about(window: "MainWindow") -> None:
    from virgule.ui.features.help.licences import licences

    text = (
        f"Virgule {virgule.__version__}\n\n"
        "A transcript editor that suggests punctuation and capitals. "
        "Nothing that you open leaves this computer.\n\n"
        "The program is under the MIT licence, and its language packs under CC BY-SA 4.0. "
        f"{_APP_TERMS * FROZEN}It uses Qt under the LGPL 3. "
        "The details list every library with its licence."
    )
    tell(window, text, "\n".join(licences()))


class Help(Feature):
    MENUS = {
        "&Help": [
            always("help_keys", "List of &Keys…", "", lambda w: w.feature(Keys).choose()),
            always("about", "&About Virgule", "", _show_about),
        ]
    }
