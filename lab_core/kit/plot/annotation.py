"""A mark that writes a few words at a point."""

from dataclasses import KW_ONLY, field
from typing import Literal

import numpy as np

from lab_core.kit.options import one_of
from lab_core.kit.plot.canvas import Canvas
from lab_core.kit.plot.cells import CELLS
from lab_core.kit.plot.labels import LINE, Spot, width_of
from lab_core.kit.plot.marks import Mark
from lab_core.kit.plot.paint import COLOUR_NAMES, Colour
from lab_core.kit.plot.scales import floats
from lab_core.kit.record import record
from lab_core.numerics.arrays import Array

MARKER = 6  # pixels
SIDES = {"above": (0, 1), "below": (0, -1), "left": (-1, 0), "right": (1, 0)}  # lean and lift


@record
class Annotation(Mark):
    """It turns inward at the plot's edge, and the labels of curves keep clear of it."""

    x: float
    y: float
    label: str = field()  # with no default
    _: KW_ONLY
    side: Literal["above", "below", "left", "right"] = "above"  # of the point
    colour: Colour = "ink"

    def __post_init__(self) -> None:
        one_of(SIDES, "side", self.side)
        one_of(COLOUR_NAMES, "colour", self.colour)

    def data(self) -> list[Array]:
        return [floats([self.x]), floats([self.y])]

    def extent(self) -> tuple[list[Array], list[Array]]:
        x, y = self.data()
        return [x], [y]

    def draw(self, canvas: Canvas) -> None:
        across, up = float(canvas.x.place(self.x)), float(canvas.y.place(self.y))
        if not (0 <= across <= 1 and 0 <= up <= 1):
            return
        lean, lift = SIDES[self.side]
        width, height = width_of(self.label) * canvas.narrowing / CELLS, LINE / CELLS
        left = across + width * (lean - 1) / 2
        if left < 0 or left + width > 1:
            lean = 1 if across < 0.5 else -1
        if not 0 <= up + lift * height <= 1:
            lift = -lift
        canvas.notes.append((self.label, self.colour, Spot(across, up, lean, lift, MARKER)))
        run = across + width * (np.linspace(0, 1, CELLS) + (lean - 1) / 2)
        for rise in (-0.4, 0, 0.4):
            canvas.dots.append((run, np.full(CELLS, up + height * (lift / 2 + rise))))
