"""The kinds of array that these methods take and give.

An alias is looked up only when asked for, so `numpy.typing` is not imported while a reader waits.
"""

import numpy as np

type Array = np.typing.NDArray[np.float64]
type Indices = np.typing.NDArray[np.intp]
type Mask = np.typing.NDArray[np.bool_]
type Numbers = np.typing.ArrayLike  # one number, a list or an array
