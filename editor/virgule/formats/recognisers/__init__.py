"""Readers of speech recognisers' own output."""
