"""What the recording adds to a transcript: word times and speakers."""

MOST_SPEAKERS = 20
