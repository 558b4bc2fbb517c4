"""Long calculations are generators: they yield the share that is done and return their answer."""

from collections.abc import Generator

import numpy as np

type Work[T] = Generator[float, None, T]
type Pausing[T] = Generator[None, None, T]  # the same with no share, only a chance to give way


class Undefined(ArithmeticError):
    """There is no answer that can be trusted. The message tells a reader why."""


def stage[T](work: Work[T], start: float, stop: float) -> Work[T]:
    """Run `work` as the part of a larger job that lies between two shares of it."""
    try:
        while True:
            yield start + (stop - start) * next(work)
    except StopIteration as finished:
        return finished.value  # type: ignore[no-any-return]


def quietly[T](work: Work[T]) -> Work[T]:
    """Run `work` with no warning of overflow: wild fits expect it, and check their results."""
    try:
        while True:
            with np.errstate(all="ignore"):
                done = next(work)
            yield done
    except StopIteration as finished:
        return finished.value  # type: ignore[no-any-return]


def share(place: int, count: int, start: float = 0, stop: float = 1) -> tuple[float, float]:
    """The ends of one of `count` equal parts of the stretch from `start` to `stop`."""
    width = (stop - start) / count
    return start + place * width, start + (place + 1) * width
