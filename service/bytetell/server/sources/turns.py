"""Keeps one long request from holding up a worker's others.

gevent switches only when a call must wait, and a fast peer never makes it wait. Deadlines are
timers, so they too can strike only at a switch.
"""

import time

import gevent

# Long enough that a large transfer gets on under load, short enough that nobody notices the wait.
_TURN_SECONDS = 0.003

_turn_end = 0.0


def take_turns() -> None:
    """Lets the other requests run, if they have not for a while."""
    global _turn_end
    if time.monotonic() > _turn_end:
        gevent.idle()  # unlike sleep(0), this polls the sockets
        _turn_end = time.monotonic() + _TURN_SECONDS
