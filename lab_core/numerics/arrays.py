"""The kinds of array that these methods take and give, and constants that are quick to use.

An alias is looked up only when asked for, so `numpy.typing` is not imported while a reader waits.
"""

from functools import lru_cache

import numpy as np

type Array = np.typing.NDArray[np.float64]
type Indices = np.typing.NDArray[np.intp]
type Mask = np.typing.NDArray[np.bool_]
type Numbers = np.typing.ArrayLike  # one number, a list or an array


@lru_cache(maxsize=256)
def constant(number: float) -> Array:
    """The number as an array of no dimensions, for code that works on many short arrays.

    NumPy converts a plain number anew each time, which in the page takes longer than the sum does.
    """
    array = np.array(number + 0.0)  # the cache cannot tell −0 from 0
    array.flags.writeable = False
    return array
