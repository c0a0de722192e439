"""How long one call takes."""

import time


def timed(work, *args, clock=time.perf_counter, **kwargs):
    """Gives the seconds, and what the call returned."""
    started = clock()
    result = work(*args, **kwargs)
    return clock() - started, result


def cpu_timed(work, *args):
    """In CPU seconds, which other programs on the machine do not stretch."""
    return timed(work, *args, clock=time.process_time)
