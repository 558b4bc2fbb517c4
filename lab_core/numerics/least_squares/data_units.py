"""A series of scaled polynomials, rewritten as powers of x in the data's own units.

The recurrence is run on lists of coefficients instead of values. Terms of opposite sign cancel
here, and units such as 1e-30 overflow a double by degree 11, so the work is done in decimals.
"""

from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from sys import float_info

from lab_core.numerics.data.scaling import Scaling
from lab_core.numerics.double_double import DoubleDouble
from lab_core.numerics.least_squares.forsythe import Step

DIGITS = 80


def powers_of_x(
    steps: Sequence[Step], weights: DoubleDouble, scaling: Scaling, y_exponent: int
) -> list[Decimal]:
    """The coefficients of 2^y_exponent Σ weightₖ qₖ(scaling(x)), lowest power first."""
    with localcontext(Context(prec=DIGITS)):
        slope = Decimal(scaling.stretch) * Decimal(2) ** -scaling.exponent
        offset = -Decimal(scaling.stretch) * Decimal(scaling.centre)
        zero, unit = Decimal(0), Decimal(2) ** y_exponent
        pairs = zip(weights.high.tolist(), weights.low.tolist(), strict=True)
        first, *later = ((Decimal(high) + Decimal(low)) * unit for high, low in pairs)
        before, current, total = [zero], [Decimal(1)], [first]
        for step, weight in zip(steps, later, strict=True):
            shift = offset - Decimal(step.alpha)
            beta, shrink = Decimal(step.beta), Decimal(step.shrink)
            terms = zip([zero, *current], [*current, zero], [*before, zero, zero], strict=False)
            following = [(slope * a + shift * b - beta * c) * shrink for a, b, c in terms]
            before, current = current, following
            total = [old + weight * new for old, new in zip([*total, zero], current, strict=True)]
        return total


def nearest_double(value: Decimal) -> float | None:
    """None if the value is too large or too small for a double to hold all its digits."""
    nearest = float(value) + 0.0
    return nearest if not value or float_info.min <= abs(nearest) <= float_info.max else None
