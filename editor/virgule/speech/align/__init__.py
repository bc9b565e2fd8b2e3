"""Finds when each word is spoken."""
