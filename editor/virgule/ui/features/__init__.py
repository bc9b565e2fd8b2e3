"""The window's larger parts. None imports another."""
