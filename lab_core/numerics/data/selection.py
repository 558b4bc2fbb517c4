"""Choosing a degree by its error on held-out rows."""

from collections.abc import Sequence
from math import inf


def select_degree(errors: Sequence[float | None], margin: float) -> int | None:
    """Try the degrees upward. A later one must be better by a margin, so ties go to the simpler."""
    selected, best = None, inf
    for degree, error in enumerate(errors):
        if error is not None and error < best - margin:
            selected, best = degree, error
    return selected
