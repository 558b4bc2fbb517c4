"""Figures in a frame that is compared. Pixels differ between machines, so what they draw counts."""

from collections.abc import Generator
from functools import partial
from itertools import zip_longest
from typing import Any

from lab_core.kit.display.panels import Panel
from lab_core.kit.replies.allowance import Declared, Rounding
from lab_core.kit.replies.likeness import unlike_parts

type Message = dict[str, Any]


def by_content(
    drawn: Message, shown: list[Panel], request: Message
) -> Generator[Message, None, Message]:
    """If the request is for a comparison, "figures" takes the place of the pictures."""
    contents = [panel.sketched() for panel in shown] if request.get("result") else []
    if not any(contents):
        return drawn
    figures = [id(panel.figure) for panel in shown if hasattr(panel, "figure")]
    if len({*figures}) < len(figures):  # only what it drew last could be compared
        raise ValueError("each Figure of a view needs a new Matplotlib figure")
    if request.get("baking"):
        yield {"pictured": drawn["panels"]}
    pairs = zip(drawn["panels"], contents, strict=True)
    panels = [[name, "" if content else html] for (name, html), content in pairs]
    return drawn | {"panels": panels, "figures": [*filter(None, contents)]}


def unlike_figures(
    expected: list[str], actual: list[str], allowed: Declared | Rounding
) -> tuple[str, str] | None:
    """The first text or series in two frames' figures that differs by more than rounding."""
    from lab_core.kit.figures.sketches import SKETCH, reconciled

    tolerance = allowed.tolerance if isinstance(allowed, Declared) else 0
    near = partial(allowed.accepts_printed, "figures")
    lines = ("\n\n".join(figures).split("\n") for figures in (expected, actual))
    for wanted, found in zip_longest(*lines, fillvalue=""):
        if SKETCH.search(wanted):
            if wanted != reconciled(wanted, found, tolerance):
                return wanted, found
        elif unlike_parts(wanted, found, near, pixels=False):
            return wanted, found
    return None
