"""Correction data as it is passed between people: export, masking and import."""
