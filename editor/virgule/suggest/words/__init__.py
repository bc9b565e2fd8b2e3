"""Suggestions that change words."""
