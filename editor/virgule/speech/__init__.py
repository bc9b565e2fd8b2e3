"""What is taken from the recording: words, their times, their speakers and their marks."""
