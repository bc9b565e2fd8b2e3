"""A captioner's work: presets, checks, timecode, and edits of cues."""
