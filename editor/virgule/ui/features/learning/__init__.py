"""The Learning tab and menu, and the browser of corrections."""
