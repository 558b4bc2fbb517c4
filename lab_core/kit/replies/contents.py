"""Figures in a frame that is compared. Pixels differ between machines, so what they draw counts."""

from collections.abc import Generator
from typing import Any

from lab_core.kit.display.panels import Panel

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
