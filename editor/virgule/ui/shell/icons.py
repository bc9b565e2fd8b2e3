"""The toolbar's icons, drawn in the theme's colours."""

from PySide6.QtGui import QIcon, QPixmap

from virgule.ui.theme import Theme

_SIZE = 20
_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20" width="{size}" height="{size}">'
    '<path d="{path}" stroke="{colour}" fill="{fill}" stroke-width="1.5" stroke-linecap="round"'
    ' stroke-linejoin="round"/></svg>'
)
_OUTLINES = {
    "open": "M2.5 15.5v-11h5l2 2h6v3M2.5 15.5l3-6h12.5l-3 6z",
    "save": "M3.5 3.5h10l3 3v10h-13zM6.5 3.5v4h6v-4M6.5 16.5v-5h7v5",
    "export": "M10 12.5v-10M7 5.5l3-3 3 3M6.5 8.5h-2v9h11v-9h-2",
    "slower": "M5 10h10",
    "faster": "M5 10h10M10 5v10",
    "find": "M3.5 8.5a5 5 0 1 0 10 0a5 5 0 1 0-10 0M12.2 12.2l4.6 4.6",
    "more": "M5.5 5l4.5 4.5 4.5-4.5M5.5 10.5l4.5 4.5 4.5-4.5",
}
_SOLIDS = {
    "back": "M9 6.2v7.6l-5.5-3.8zM16.5 6.2v7.6l-5.5-3.8z",
    "forward": "M11 6.2v7.6l5.5-3.8zM3.5 6.2v7.6l5.5-3.8z",
    "play": "M7 5v10l8-5z",
    "pause": "M6 5h1.5v10h-1.5zM12.5 5h1.5v10h-1.5z",
}


def icon(name: str, theme: Theme) -> QIcon:
    drawn, path = QIcon(), (_OUTLINES | _SOLIDS)[name]
    for mode, role in ((QIcon.Mode.Normal, "text"), (QIcon.Mode.Disabled, "muted")):
        colour = theme[role].name()
        fill = colour if name in _SOLIDS else "none"
        for size in (_SIZE, 2 * _SIZE, 3 * _SIZE):  # For screens of each density.
            picture = QPixmap()
            picture.loadFromData(
                _SVG.format(size=size, path=path, colour=colour, fill=fill).encode()
            )
            drawn.addPixmap(picture, mode)
    return drawn
