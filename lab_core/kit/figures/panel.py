"""A Matplotlib figure as a panel of a lab."""

import sys
from copy import copy
from typing import Any

from lab_core.kit.display.markup import escape, tag
from lab_core.kit.display.panels import Panel, so_far
from lab_core.kit.display.tex import label_text
from lab_core.kit.figures import content
from lab_core.kit.figures.picture import png
from lab_core.kit.words import say

MARGIN = 0.05  # inches around labels that stand out of their figure


class Figure(Panel):
    """The figure is drawn here and now, so a style that is in force holds for all of it."""

    def __init__(
        self, figure: Any, *, description: str = "", name: str = "figure", half: bool = False
    ) -> None:
        self.figure = getattr(figure, "figure", figure)  # axes, too, lead to theirs
        if not isinstance(self.figure, getattr(sys.modules.get("matplotlib.figure"), "Figure", ())):
            raise TypeError("Figure takes a Matplotlib figure, such as plt.subplots()[0]")
        self.description = description or content.description(self.figure)
        self.name, self.half, self._note = name, half, ""
        self._picture = _picture(self.figure)

    def html(self) -> str:
        width, height = (round(100 * inches) for inches in self.figure.get_size_inches())
        source = f"data:image/png;base64,{self._picture}"
        picture = tag(
            "img", alt=label_text(self.description), width=width, height=height, src=source
        )
        return tag("div", picture + self._note, class_="drawn half" if self.half else "drawn")

    def sketched(self) -> str:
        return f"{self.description!r}\n{content.content(self.figure)}"

    def unfinished(self) -> Panel:
        marked = copy(self)
        marked.description = so_far(self.description)
        marked._note = tag("p", escape(say("lab.unfinished")), class_="lab-note")
        return marked


def _picture(figure: Any) -> str:
    """All of the figure, so that its axes hold still from frame to frame, and what stands out.

    Cropping, as a notebook does, would also take half as long again.
    """
    overflows: list[bool] = []
    listener = figure.canvas.mpl_connect("draw_event", lambda _: overflows.append(_spills(figure)))
    picture, *_ = png(figure, dpi=100, bbox_inches=False)
    figure.canvas.mpl_disconnect(listener)
    if overflows[-1]:
        box = figure.bbox_inches.union([figure.bbox_inches, figure.get_tightbbox().padded(MARGIN)])
        picture, *_ = png(figure, dpi=100, bbox_inches=box)
    return picture


def _spills(figure: Any) -> bool:
    """Whether a text reaches past the figure's edge. Those that were not drawn are still stale."""
    texts = figure.findobj(sys.modules["matplotlib.text"].Text)
    boxes = [text.get_window_extent() for text in texts if text.get_text() and not text.stale]
    return any((box.min < -1).any() or (box.max > figure.bbox.max + 1).any() for box in boxes)
