"""Finds what a recogniser misheard or invented, and what to offer in its place."""
