"""From values to positions along an axis, and the ticks that label it."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY
from functools import lru_cache
from math import ceil, floor
from sys import float_info
from typing import Literal, NamedTuple

import numpy as np

from lab_core.kit.display.numbers import rounded
from lab_core.kit.options import one_of
from lab_core.kit.plot.memory import remembered
from lab_core.kit.plot.paths import within
from lab_core.kit.record import record
from lab_core.numerics.arrays import Array, constant

type Values = np.typing.ArrayLike | Sequence[float | None]  # None, like NaN, leaves a gap
type Kind = Literal["linear", "log", "asinh"]

MOST_TICKS = 6
MARGIN = 0.04  # of the data's extent, left free at each end of an automatic range
WIDEST = 2  # times its height, for a plot with equal units
LARGEST = 1e308
SMALLEST = 1e-307


@record
class Axis:
    label: str = ""
    range: tuple[float, float] | None = None  # by default, that of the marks
    _: KW_ONLY
    scale: Kind = "linear"
    ticks: Sequence[float] | Mapping[float, str] | None = None

    def __post_init__(self) -> None:
        one_of(("linear", "log", "asinh"), "scale", self.scale)
        take_ends(self, "range")


def floats(values: Values) -> Array:
    """NumPy alone would drop imaginary parts, and show what a mask hides."""
    if type(values) is np.ndarray and values.dtype == np.float64:  # as most are
        return values
    array = np.asarray(values)
    if array.dtype.kind == "c":
        raise TypeError("complex numbers cannot be shown; take abs(z), z.real or z.imag")
    numbers: Array = np.asarray(array, dtype=np.float64)
    if hasattr(values, "filled"):  # it has a mask; numpy.ma is slow to load for those without
        numbers = np.ma.asarray(values, dtype=np.float64).filled(np.nan)
    return numbers


def take_ends(owner: object, *options: str) -> None:
    """Each of these options, if it is given, must be two numbers, and is kept as a tuple."""
    for option in options:
        if (given := getattr(owner, option)) is not None:
            ends = floats(given)
            if ends.shape != (2,) or np.isnan(ends).any():
                name = f"`{option}` of {type(owner).__name__}"
                raise ValueError(f"{name} is its two ends, such as (0, 1), not {given!r:.60}")
            object.__setattr__(owner, option, tuple(ends.tolist()))


def decade(value: float) -> int:
    """floor(log10 |value|), from its decimal digits, which are the same on every platform."""
    return int(f"{value:.15e}".split("e")[1])


def _warp(kind: Kind, values: Array) -> Array:
    if kind == "linear":
        return values * constant(0.25)  # so that the width of any finite range is finite
    return _log(values) if kind == "log" else _asinh(values)


@remembered
def _log(values: Array) -> Array:
    from lab_core.numerics.elementary import log  # linear plots start sooner without it

    return log(within(values, SMALLEST, LARGEST))


@remembered
def _asinh(values: Array) -> Array:
    from lab_core.numerics.elementary import log

    size = np.minimum(abs(values), constant(LARGEST / 2))
    # From 1e100 on, the 1 makes no difference, and the square might overflow.
    hypotenuse = np.sqrt(constant(1) + np.square(np.minimum(size, constant(1e100))))
    hypotenuse = np.where(size < constant(1e100), hypotenuse, size)
    return np.where(size < constant(1e-5), values, np.sign(values) * log(size + hypotenuse))


def _unwarp(kind: Kind, warped: Array) -> Array:
    if kind == "linear":
        return np.clip(warped, -LARGEST / 4, LARGEST / 4) * 4
    from lab_core.numerics.elementary import exp, expm1

    warped = np.clip(warped, -709, 709)
    return exp(warped) if kind == "log" else (expm1(warped) - expm1(-warped)) / 2


class Scale(NamedTuple):
    kind: Kind
    low: float
    high: float

    @np.errstate(all="ignore")
    def place(self, values: Values) -> Array:
        """Each value's share of the way from low to high. NaN and None give NaN."""
        low, width = _stretch(self)
        return (_warp(self.kind, floats(values)) - low) / width

    def place_one(self, value: float) -> float:
        return _place_one(self, float(value))

    def value_at(self, share: float) -> float:
        """The value under a pointer, to as many digits as a pointer can mean."""
        low, width = _stretch(self)
        shares = np.array([0.0, 0.001]) + min(max(share, 0), 1)
        value, neighbour = _unwarp(self.kind, low + shares * width).tolist()
        return float(round(value, -decade(neighbour - value)))

    def ticks(self) -> list[float]:
        low, high = sorted((self.low, self.high))
        ticks = [] if self.kind == "linear" else self._decade_ticks(low, high)
        inside = [tick for tick in ticks if low <= tick <= high]
        return inside if len(inside) > 1 else _even_ticks(low, high)

    def _decade_ticks(self, low: float, high: float) -> list[float]:
        if self.kind == "log":
            powers = range(decade(low), decade(high) + 1)
            stride = _stride(len(powers) - 1)
            leads = (1, 2, 5) if len(powers) <= 2 else (1, 3) if len(powers) == 3 else (1,)
            ticks = [float(f"{lead}e{p}") for p in powers if p % stride == 0 for lead in leads]
        else:
            top = decade(max(-low, high))
            stride = _stride(sum(decade(end) + 1 for end in (-low, high) if end >= 1))
            sizes = [
                float(f"1e{power}")
                for power in range(0 if stride == 1 else stride, top + 1, stride)
            ]
            ticks = [*(-size for size in reversed(sizes)), 0.0, *sizes]
        return ticks


@lru_cache(maxsize=16)
def _stretch(scale: Scale) -> tuple[Array, Array]:
    """Where the warped range begins, and its width."""
    low, high = _warp(scale.kind, np.array([scale.low + 0.0, scale.high + 0.0])).tolist()
    return np.array(low), np.array(high - low)


@lru_cache(maxsize=32)  # most edits leave a rule or a label where it was
def _place_one(scale: Scale, value: float) -> float:
    return float(scale.place(value))


def _stride(decades: int) -> int:
    return next(s for s in (1, 2, 3, 4, 5, 10, 20, 25, 50, 100, 200) if decades <= s * MOST_TICKS)


def _even_ticks(low: float, high: float) -> list[float]:
    least_step = high / MOST_TICKS - low / MOST_TICKS
    power = decade(least_step)
    lead = next(lead for lead in (1, 2, 5, 10) if float(f"{lead}e{power}") >= least_step)
    step = float(f"{lead}e{power}")
    counts = range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)
    return [float(f"{count * lead}e{power}") for count in counts]


def _finite(end: float) -> float:
    return min(max(float(end), -float_info.max), float_info.max)


def fit_scale(axis: Axis, values: Sequence[Values], snug: bool = False) -> Scale:
    if axis.range:
        low, high = map(_finite, axis.range)
        if axis.scale == "log" and min(low, high) <= 0:
            raise ValueError(f"the log axis {axis.label!r} needs a positive range")
    else:
        data = np.concatenate([[], *(floats(part).ravel() for part in values)])
        data = data[np.isfinite(data) & ((data > 0) | (axis.scale != "log"))]
        low, high = (float(data.min()), float(data.max())) if len(data) else (1.0, 1.0)
    if abs(high - low) <= 1e-13 * abs(low) + SMALLEST:
        spread = abs(low) / 2 if abs(low) > SMALLEST else 1
        low, high = _finite(low - spread), _finite(high + spread)
    elif not (axis.range or snug):
        ends = _warp(axis.scale, np.array([low, high]))
        padded = ends + np.array([-MARGIN, MARGIN]) * (ends[1] - ends[0])
        wide_low, wide_high = _unwarp(axis.scale, padded).tolist()
        if wide_low < wide_high:
            low, high = min(low, wide_low) if low else low, max(high, wide_high)
    return Scale(axis.scale, low, high)


def span_of(values: Values) -> Scale:
    """From the least finite value to the greatest, with no margin."""
    return fit_scale(Axis(), [values], snug=True)


def equal_scales(axes: Sequence[Axis], x: Scale, y: Scale) -> tuple[Scale, Scale, float]:
    """The scales, and the ratio of width to height that makes a unit as long on both.

    An automatic range grows if the plot would be a sliver.
    """
    width, height = (abs(scale.high / 2 - scale.low / 2) for scale in (x, y))
    if not axes[0].range and width < height:
        x, width = _widened(x, height - width), height
    if not axes[1].range and height < width / WIDEST:
        y, height = _widened(y, width / WIDEST - height), width / WIDEST
    return x, y, width / height


def _widened(scale: Scale, by: float) -> Scale:
    return scale._replace(low=_finite(scale.low - by), high=_finite(scale.high + by))


def tick_labels(scale: Scale, given: Sequence[float] | None = None) -> dict[float, str]:
    if given is not None:
        return {tick: rounded(tick, 6) for tick in given}
    ticks = scale.ticks()
    for digits in range(4, 18):  # as few as state every tick truly
        if all(float(f"{tick:.{digits}g}") == tick for tick in ticks):
            break
    return {tick: rounded(tick, digits) for tick in ticks}
