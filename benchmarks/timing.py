"""How long one call takes, and how fast a language model is taken to write."""

import time

TOKENS_A_SECOND = 50
TOKEN_CHARACTERS = 4


def timed(work, *args, clock=time.perf_counter, **kwargs):
    """Gives the seconds, and what the call returned."""
    started = clock()
    result = work(*args, **kwargs)
    return clock() - started, result


def cpu_timed(work, *args):
    """In CPU seconds, which other programs on the machine do not stretch."""
    return timed(work, *args, clock=time.process_time)
