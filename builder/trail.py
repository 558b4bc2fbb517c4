"""What the making of a page asked of the world outside it, and what it was told."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

type Question = tuple[Any, ...]  # its kind, then what it takes to ask again
type Trail = dict[Question, str]

_trail: ContextVar[Trail | None] = ContextVar("trail", default=None)


@contextmanager
def following() -> Iterator[Trail]:
    """Gathers all that this thread notes meanwhile."""
    trail: Trail = {}
    token = _trail.set(trail)
    try:
        yield trail
    finally:
        _trail.reset(token)


def note(question: Question, answer: Callable[[], str]) -> None:
    """The answer is worked out only if someone follows."""
    if (trail := _trail.get()) is not None and question not in trail:
        trail[question] = answer()
