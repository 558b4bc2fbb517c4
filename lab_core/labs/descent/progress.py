"""From the numerics' frequent shares of work done to the page's occasional reports."""

from collections.abc import Callable, Generator
from time import monotonic

from lab_core.kit import Progress
from lab_core.numerics.work import Work, quietly

REPORT_SECONDS = 0.025  # each report costs a trip to the page, and a slider step needs none
RESULT_SECONDS = 0.2  # each partial result costs a drawing, so it also has to be new


def reporting[T](
    work: Work[T], so_far: Callable[[], T | None] = lambda: None
) -> Generator[Progress, None, T]:
    """Each report is also a chance to give way to newer input."""
    work, shown = quietly(work), None
    reported = looked = monotonic()
    try:
        while True:
            done = next(work)
            if monotonic() - looked >= RESULT_SECONDS:
                before, shown = shown, so_far()
                yield Progress(done, None if shown == before else shown)
                reported = looked = monotonic()
            elif monotonic() - reported >= REPORT_SECONDS:
                yield Progress(done)
                reported = monotonic()
    except StopIteration as finished:
        return finished.value  # type: ignore[no-any-return]
