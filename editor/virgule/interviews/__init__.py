"""Highlights, quotes and figures of an interview."""
