"""Limits that the commands and the window state without loading any model's code."""

MOST_SPEAKERS = 20
