"""The reading, patching and cutting of cues, which the caption formats share."""
