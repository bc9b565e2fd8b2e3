"""The main window, with its menus, bars and keys."""
