"""A page's trail: each question that was asked while the page was made, with its answer.

A question may be what a file holds, or which number a label on another page has. If all the answers
are the same in a later build, the page is too, and reuse.py need not make it again.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

type Question = tuple[Any, ...]  # its kind, then all that is needed to ask it again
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
    """Add to the trail that is being followed. Without one, the answer is never worked out."""
    if (trail := _trail.get()) is not None and question not in trail:
        trail[question] = answer()
