"""Underlines and corrections for misspelled words."""
