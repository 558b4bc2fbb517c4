"""Up to 100,000 coefficients, summed up in the few hundred that a plot can show."""

from itertools import pairwise
from typing import NamedTuple

from lab_core.numerics.arrays import Array
from lab_core.numerics.sizes import length

BANDS_AN_OCTAVE = 16
MOST_CANCELLATION = 1e4


class Spectrum(NamedTuple):
    """Coefficients in the fit's own basis: one for each band of degrees, and two totals of all."""

    degrees: list[int]
    values: Array
    norm: float
    sum: float | None  # None where it is lost in the rounding of its terms

    @classmethod
    def of(cls, coefficients: Array) -> "Spectrum":
        """With the largest coefficient of each band."""
        sizes, count = abs(coefficients), len(coefficients)
        bands = pairwise([*band_starts(count), count])
        degrees = [
            start + int(sizes[start:stop].argmax()) if stop > start + 1 else start
            for start, stop in bands
        ]
        norm, total = length(coefficients), float(coefficients.sum())
        resolved = norm <= MOST_CANCELLATION * abs(total)
        return cls(degrees, coefficients[degrees], norm, total if resolved else None)


def band_starts(count: int) -> list[int]:
    """Each low degree by itself, then bands that double in width with each octave."""
    starts, width = [*range(min(BANDS_AN_OCTAVE, count))], 1
    while (octave := BANDS_AN_OCTAVE * width) < count:
        starts += range(octave, min(2 * octave, count), width)
        width *= 2
    return starts
