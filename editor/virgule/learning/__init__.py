"""Learns from the user's corrections: the queue, adaptation, the gate and model versions."""
