"""The keys of the commands."""
