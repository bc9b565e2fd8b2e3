"""The panel of a story: its transcripts, a search of them all, and their quotes."""
