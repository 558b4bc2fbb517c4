"""What each plot was drawn from, so that a lab's tolerance can apply to that.

Drawings alone will not do: an automatic or logarithmic axis makes a whole picture of rounding
errors, such as the residuals of an exact fit.
"""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from lab_core.kit.display.panels import Panel
from lab_core.kit.plot.figure import Plot
from lab_core.kit.plot.scales import floats
from lab_core.numerics.arrays import Array

STRETCHES = 50  # into which a long series is cut, each of which keeps three numbers


def plotted(panels: list[Panel]) -> dict[str, object]:
    return {panel.name: _plain(panel) for panel in panels if isinstance(panel, Plot)}


def _plain(value: Any) -> object:
    if is_dataclass(value):
        return [_plain(getattr(value, field.name)) for field in fields(value)]
    if value is None or isinstance(value, str) or callable(value):
        return getattr(value, "__name__", value)
    if isinstance(value, Mapping):
        return [_plain(part) for pair in value.items() for part in pair]
    try:
        return _outline(floats(value).ravel())
    except (TypeError, ValueError):
        return list(map(_plain, value)) if isinstance(value, Iterable) else str(value)


def _outline(values: Array) -> list[object]:
    """The gaps, and the values. Of many, each stretch's least, greatest and mean size."""
    finite = np.isfinite(values)
    gaps = [len(values), int((~finite).sum()), sum(np.flatnonzero(~finite).tolist())]
    values = values[finite]
    if len(values) <= 3 * STRETCHES:
        return [gaps, values]
    parts = np.array_split(values, STRETCHES)
    return [gaps, [[part.min(), part.max(), (abs(part) / len(part)).sum()] for part in parts]]
