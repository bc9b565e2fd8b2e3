"""The About box."""

from PySide6.QtWidgets import QWidget

import virgule
from virgule.ui.wait import off_thread
from virgule.ui.widgets import tell


def show_about(window: QWidget) -> None:
    from virgule.ui.shell.licences import licences

    text = (
        f"Virgule {virgule.__version__}\n\n"
        "A transcript editor that suggests punctuation and capitals. "
        "Nothing that you open leaves this computer.\n\n"
        "The program is under the MIT licence, and its language packs under CC BY-SA 4.0. "
        "It uses Qt and FFmpeg under the LGPL 3. "
        "The details list every library with its licence."
    )
    tell(window, text, "\n".join(off_thread(licences)))
