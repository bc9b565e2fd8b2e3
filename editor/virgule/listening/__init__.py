"""What the recording adds to a transcript: word times, speakers and intonation."""

MOST_SPEAKERS = 20
