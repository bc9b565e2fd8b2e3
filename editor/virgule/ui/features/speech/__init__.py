"""Word times and speakers from the recording."""
