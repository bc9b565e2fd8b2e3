"""The models that score each word's mark and case."""
