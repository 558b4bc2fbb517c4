"""Signals end a command by an exception, so that its workers are tidied away."""

import signal
import sys
from threading import Timer


class Ended(SystemExit):
    def __init__(self, number: int) -> None:
        super().__init__(128 + number)
        self.number = number


def end_on_signals() -> None:
    for name in {"SIGTERM", "SIGHUP"} & vars(signal).keys():
        if signal.getsignal(ending := getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(ending, _end)
    sys.unraisablehook = _signal_again


def _end(number: int, _: object) -> None:
    raise Ended(number)


def _signal_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that is raised in a finaliser, as while it collects garbage."""
    if isinstance(error := lost.exc_value, Ended | KeyboardInterrupt):
        number = error.number if isinstance(error, Ended) else signal.SIGINT
        Timer(0.05, signal.raise_signal, [number]).start()
    else:
        sys.__unraisablehook__(lost)
