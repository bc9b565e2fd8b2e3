"""Highlights, notes, quotes and what is off the record."""
