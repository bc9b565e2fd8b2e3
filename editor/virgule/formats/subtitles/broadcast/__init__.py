"""Scenarist SCC and EBU STL: read through ttconv, and written here."""
