"""Min-max scaling: the map that takes the training inputs onto [-1, 1].

It is part of the model, so it is learned from training rows alone. Other rows go through the
same map, and may land outside [-1, 1].
"""

from dataclasses import dataclass
from math import ldexp

import numpy as np

from lab_core.numerics.arrays import Array
from lab_core.numerics.sizes import binary_size


@dataclass(frozen=True)
class Scaling:
    """t = (x / 2^exponent − centre) × stretch"""

    exponent: int
    centre: float
    stretch: float

    @classmethod
    def learned_from(cls, x: Array) -> "Scaling":
        exponent = binary_size(x)
        low, high = ldexp(x.min(), -exponent), ldexp(x.max(), -exponent)
        return cls(exponent, (low + high) / 2, 2 / (high - low) if low < high else 1.0)

    @np.errstate(over="ignore")
    def __call__(self, x: Array) -> Array:
        t: Array = (np.ldexp(x, -self.exponent) - self.centre) * self.stretch
        return t
