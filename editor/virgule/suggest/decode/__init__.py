"""Combines scores with the text's own evidence, and chooses the suggestions."""
