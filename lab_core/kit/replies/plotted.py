"""What each drawing was made from, so that a lab's tolerance can apply to that.

Drawings alone will not do: an automatic or logarithmic axis makes a whole picture of rounding
errors, such as the residuals of an exact fit, and a pixel hides a real difference.
"""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from lab_core.kit.display.panels import Panel
from lab_core.kit.plot.scales import floats
from lab_core.numerics.arrays import Array

STRETCHES = 50  # into which a long series is cut, each of which keeps three numbers
GOLDEN_RATIO = 0.6180339887498949


def plotted(panels: list[Panel]) -> dict[str, object]:
    return {panel.name: _plain(panel.content()) for panel in panels if panel.is_drawing}


def _plain(value: Any) -> object:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if value is None or isinstance(value, str) or callable(value):
        return getattr(value, "__name__", value)
    if isinstance(value, Mapping):
        return [_plain(part) for pair in value.items() for part in pair]
    try:
        return outline(floats(value).ravel())
    except (TypeError, ValueError):
        return list(map(_plain, value)) if isinstance(value, Iterable) else str(value)


def outline(values: Array) -> object:
    """The gaps, and the values. Of many, each stretch's least, greatest and a sum.

    The sum has irregular weights and signs, so errors of rounding cancel in it, while a change to
    any one value or to their order shows.
    """
    finite = np.isfinite(values)
    gaps = [len(values), int((~finite).sum()), sum(np.flatnonzero(~finite).tolist())]
    values = values[finite]
    if len(values) <= 3 * STRETCHES:
        return values.tolist() if finite.all() else {"gaps": gaps, "values": values.tolist()}
    turns = np.arange(len(values)) * GOLDEN_RATIO % 1
    terms = _compressed(values) * np.where(turns < 0.5, turns - 1, turns)
    starts = np.arange(STRETCHES, dtype=np.int64) * len(values) // STRETCHES
    least, greatest, sums = (
        how.reduceat(of, starts.astype(np.intp))
        for how, of in ((np.minimum, values), (np.maximum, values), (np.add, terms))
    )
    sums += _compressed(np.maximum(-least, greatest))  # to be judged by the size of its terms
    return {"gaps": gaps, "stretches": np.concatenate([least, greatest, sums]).tolist()}


def _compressed(values: Array) -> Array:
    """Beyond 1, a logarithm in straight pieces, so that no large value drowns a small one."""
    fraction, exponent = np.frexp(abs(values))
    return np.where(abs(values) > 1, np.sign(values) * (2 * fraction + exponent - 1), values)
