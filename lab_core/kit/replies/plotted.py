"""What each drawing was made from, so that a lab's tolerance can apply to that.

Drawings alone will not do: an automatic or logarithmic axis makes a whole picture of rounding
errors, such as the residuals of an exact fit, and a pixel hides a real difference.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from math import isfinite
from typing import Any

import numpy as np

from lab_core.kit.display.panels import Panel
from lab_core.kit.plot.scales import floats
from lab_core.numerics.arrays import Array

STRETCHES = 50  # into which a long series is cut, each of which keeps three numbers
GOLDEN_RATIO = 0.6180339887498949
SERIES = "all values"  # the key of a long series, which no field of a panel can have
OUTLINE = '"stretches":'  # in the text of a reply that has only the outline of one


def plotted(panels: list[Panel], every_value: bool = False) -> dict[str, object]:
    """`verify` asks for every value. A page, which must download the reference, has outlines."""
    numbers = _every_value if every_value else outline
    return {panel.name: _plain(panel.content(), numbers) for panel in panels if panel.is_drawing}


def outlined(content: Any) -> object:
    """What `plotted` gives in outline, from what it gives of every value."""
    if isinstance(content, list):
        return list(map(outlined, content))
    if not isinstance(content, dict):
        return content
    if [*content] == [SERIES]:
        return outline(np.array(content[SERIES], dtype=float))
    return {key: outlined(part) for key, part in content.items()}


def _plain(value: Any, numbers: Callable[[Array], object]) -> object:
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name), numbers) for each in fields(value)}
    if value is None or isinstance(value, str) or callable(value):
        return getattr(value, "__name__", value)
    if isinstance(value, Mapping):
        return [_plain(part, numbers) for pair in value.items() for part in pair]
    try:
        return numbers(floats(value).ravel())
    except (TypeError, ValueError):
        if not isinstance(value, Iterable):
            return str(value)
        return [_plain(part, numbers) for part in value]


def _every_value(values: Array) -> object:
    if len(values) <= 3 * STRETCHES:
        return outline(values)
    return {SERIES: [value if isfinite(value) else None for value in values.tolist()]}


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
