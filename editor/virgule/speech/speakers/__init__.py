"""Finds who speaks each word."""
