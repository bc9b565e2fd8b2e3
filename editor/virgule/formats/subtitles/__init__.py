"""Caption formats, and the reading, patching and cutting of cues that they share."""
