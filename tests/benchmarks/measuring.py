"""Processor time, which unlike the clock's is little changed by other programs."""

import os
import time


def cpu_clock():
    """Seconds of all threads, and of the child processes that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def timed(work):
    """Return the work's result and its seconds."""
    began = cpu_clock()
    result = work()
    return result, cpu_clock() - began


def seconds(work, at_least=0.0):
    """Return the mean of as many runs as fill `at_least` seconds."""
    total, runs = timed(work)[1], 1
    while total < at_least:
        total, runs = total + timed(work)[1], runs + 1
    return total / runs
