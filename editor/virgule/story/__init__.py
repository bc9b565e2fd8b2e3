"""A folder of recordings and transcripts as one story: its list, its search and its quotes."""
