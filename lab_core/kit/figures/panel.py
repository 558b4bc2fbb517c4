"""A Matplotlib figure as a panel of a lab."""

import sys
from copy import copy
from typing import Any, Never

import numpy as np

from lab_core.kit.display.markup import escape, tag
from lab_core.kit.display.panels import Panel, so_far
from lab_core.kit.display.tex import label_text
from lab_core.kit.figures import content
from lab_core.kit.figures.apart import uncollected
from lab_core.kit.figures.picture import encoded, rendered, sharp_dpi
from lab_core.kit.options import only_options
from lab_core.kit.words import say

DPI = 100  # the page's pixels to an inch
MARGIN, WIDEST_MARGIN = 0.4, 4.0  # inches around a figure, for labels that stand out of it
GRAIN = 0.1  # inches by which a margin grows, so that it seldom changes between frames


class Figure(Panel):
    """The figure is drawn here and now, so a style that is in force holds for all of it."""

    def __init__(
        self,
        figure: Any,
        *,
        description: str = "",
        name: str = "figure",
        half: bool = False,
        **unknown: Never,
    ) -> None:
        only_options(("description", "name", "half"), "Figure", unknown)
        try:
            self.figure = figure.figure.canvas.figure  # from axes and subfigures too
        except AttributeError:
            raise TypeError("Figure takes a Matplotlib figure, such as plt.gcf()") from None
        self.description = description or content.description(self.figure)
        self.name, self.half, self._note = name, half, ""
        self._picture = _picture(self.figure)
        uncollected.add(id(self.figure))

    def html(self) -> str:
        width, height = (round(DPI * inches) for inches in self.figure.get_size_inches())
        source = f"data:image/png;base64,{self._picture}"
        # The box keeps its shape though a margin comes or goes.
        box = {"width": width, "height": height, "style": f"aspect-ratio: {width} / {height}"}
        picture = tag("img", alt=label_text(self.description), **box, src=source)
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

    It is drawn with a margin that is then cut off. To measure it first takes half as long again.
    """
    dpi, margin = sharp_dpi(figure, DPI), MARGIN
    pixels, reach = _drawn(figure, dpi, margin)
    blank = _blank_edges(pixels)
    if reach > margin or not blank.all():
        margin = min(max(reach, margin) + 2 * MARGIN, WIDEST_MARGIN)
        pixels, _ = _drawn(figure, dpi, margin)
        blank = _blank_edges(pixels)
    used = margin - blank / dpi
    kept = np.where(used > 1 / DPI, np.ceil(used / GRAIN + 0.25) * GRAIN, 0)
    top, bottom, left, right = ((margin - kept).clip(0) * dpi).round().astype(int)
    return encoded(pixels[top : len(pixels) - bottom, left : pixels.shape[1] - right])


def _drawn(figure: Any, dpi: float, margin: float) -> tuple[Any, float]:
    """The pixels, and the inches by which a text stands out, since it may miss them altogether."""
    boxes: list[Any] = []

    def measure(_: object) -> None:
        """Texts that were not drawn, such as ticks out of range, are still stale."""
        texts = figure.findobj(sys.modules["matplotlib.text"].Text)
        drawn = [each for each in texts if each.get_text() and not (each.stale or _clipped(each))]
        boxes[:] = [text.get_window_extent().get_points() for text in drawn]

    listener = figure.canvas.mpl_connect("draw_event", measure)
    pixels = rendered(figure, dpi=dpi, bbox_inches=figure.bbox_inches.padded(margin))
    figure.canvas.mpl_disconnect(listener)
    half = figure.get_size_inches() / 2
    beyond = abs(np.reshape(boxes, (-1, 2)) / dpi - margin - half) - half
    return pixels, float(np.nanmax(beyond, initial=0))


def _clipped(text: Any) -> bool:
    return bool(text.get_clip_on() and (text.get_clip_box() or text.get_clip_path()))


def _blank_edges(pixels: Any) -> Any:
    """How many rows or columns hold only background, at the top, bottom, left and right."""
    colours = pixels.view(np.uint32)[..., 0]
    ink = colours != colours[0, 0]
    lines = [way for line in (ink.any(1), ink.any(0)) for way in (line, line[::-1])]
    return np.array([line.argmax() if line.any() else len(line) for line in lines])
