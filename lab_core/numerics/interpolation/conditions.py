"""The demand that a polynomial pass through the data, as linear conditions on its series.

The plain statement is Σₖ aₖ Rₖ(xᵢ) = yᵢ. Where points lie closer than the polynomials can resolve,
those rows are almost equal and rounding erases their difference. Any invertible mix of the rows
has the same solutions, and `divided_differences` and `anchors` each build a better one directly.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lab_core.numerics.arrays import Array


@dataclass(frozen=True)
class Conditions:
    """Σₖ rows[i, k] aₖ = targets[i]."""

    rows: Callable[[], Iterator[tuple[slice, Array]]]  # run by run: the degrees, and their columns
    targets: Array
    separation: Array  # [m]: the least gap in frequency between any two rows that are m apart
