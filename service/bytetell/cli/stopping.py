"""Lets a run end between two files, so that what it reported is what it wrote."""

import signal
from collections.abc import Callable
from typing import Self

_GRACE_SECONDS = 2  # after which the file in hand is given up


def stop_signals() -> list[int]:
    """The signals that ask a process to end, but for those that it ignores, as under nohup."""
    numbers = (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"))
    return [number for number in numbers if number and signal.getsignal(number) != signal.SIG_IGN]


class Stopping:
    """Within this context a signal is only noted. It becomes SystemExit in `check`, or at the end."""

    def __init__(self, grace: float = _GRACE_SECONDS) -> None:
        self._grace = grace
        self._signal = 0
        self._handlers: dict[int, Callable[..., object] | int | None] = {}

    def __enter__(self) -> Self:
        self._handlers = {number: signal.signal(number, self._note) for number in stop_signals()}
        return self

    def __exit__(self, *_: object) -> None:
        if self._signal and hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_REAL, 0)
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        self.check()

    def is_asked(self) -> bool:
        return bool(self._signal)

    def check(self, *_: object) -> None:
        if self._signal:
            raise SystemExit(128 + self._signal)

    def _note(self, number: int, _: object) -> None:
        if self._signal:
            return
        self._signal = number
        if not hasattr(signal, "setitimer"):
            self.check()
        self._handlers[signal.SIGALRM] = signal.signal(signal.SIGALRM, self.check)
        signal.setitimer(signal.ITIMER_REAL, self._grace)
