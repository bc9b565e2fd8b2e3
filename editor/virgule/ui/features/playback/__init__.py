"""The waveform, loops, pedals, the output device and the review of doubts by ear."""
