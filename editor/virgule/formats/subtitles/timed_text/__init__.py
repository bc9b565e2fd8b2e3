"""TTML and its profiles."""
