"""Most edits leave some of a plot's series as they were, so what was made of them is kept."""

from collections.abc import Callable
from functools import lru_cache, wraps

import numpy as np

from lab_core.numerics.arrays import Array

LONGEST = 1000  # longer arrays are seldom the same, and would fill the memory


def remembered[T](function: Callable[..., T]) -> Callable[..., T]:
    """For a function of arrays of floats, all of one shape. Callers must not alter its result."""

    @lru_cache(maxsize=32)
    def of_bytes(*contents: bytes) -> T:
        return function(*map(np.frombuffer, contents))

    @wraps(function)
    def recall(*arrays: Array) -> T:
        if arrays[0].ndim != 1 or len(arrays[0]) > LONGEST:
            return function(*arrays)
        return of_bytes(*map(np.ndarray.tobytes, arrays))

    return recall
