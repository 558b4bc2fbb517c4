"""The surface that marks draw on: its scales, and what has been drawn so far."""

from lab_core.kit.display.markup import escape
from lab_core.kit.plot.colour_bar import ColourBar, draw_bar
from lab_core.kit.plot.labels import Curve, Spot, arrange
from lab_core.kit.plot.paint import ink, percent
from lab_core.kit.plot.paths import GRID
from lab_core.kit.plot.scales import Scale
from lab_core.numerics.arrays import Array

USUAL_RATIO = 1.7  # of a phone's plot, width to height


def _text(text: str, colour: str, spot: Spot) -> str:
    anchor = ("end", "middle", "start")[spot.lean + 1]
    gap = 4 if spot.lift else 9
    return (
        f'<text x="{percent(spot.across)}" y="{percent(1 - spot.up)}" dx="{gap * spot.lean}"'
        f' dy="{("1.25em", ".35em", "-.55em")[spot.lift + 1]}" text-anchor="{anchor}"'
        f' {ink(colour)} fill="currentColor">{escape(text)}</text>'
    )


def _stretched(shapes: str, overflow: str) -> str:
    return (
        f'<svg viewBox="0 0 {GRID} {GRID}" preserveAspectRatio="none" overflow="{overflow}"'
        f' stroke-linejoin="round">{shapes}</svg>'
    )


class Canvas:
    def __init__(self, x: Scale, y: Scale, ratio: float | None = None) -> None:
        self.x, self.y = x, y
        self.ratio = ratio  # of width to height, if that is fixed
        self.narrowing = max(USUAL_RATIO / ratio, 1) if ratio else 1  # which makes texts wider
        self.shapes: list[str] = []  # on the path grid, clipped to the plot
        self.points: list[str] = []  # on the path grid, free to overhang the edge
        self.overlays: list[str] = []  # HTML that the reader can operate
        self.legend: list[tuple[str, str]] = []  # a swatch's SVG, and its text
        self.curves: list[Curve] = []  # lines and rules, with their labels
        self.dots: list[tuple[Array, Array]] = []  # markers, which labels must not cover
        self.notes: list[tuple[str, str, Spot]] = []  # texts, with their colours and places
        self.bars: dict[ColourBar, None] = {}  # each once, in order
        self.on_curves: list[str] = []  # the labels that found room

    def svg(self) -> str:
        """The drawing. A label with no room beside its curve goes to the legend."""
        labels = "".join([_text(*note) for note in self.notes])
        for label, spot in arrange(self.curves, self.dots, self.narrowing):
            if spot:
                labels += _text(label.text, label.colour, spot)
                self.on_curves.append(label.text)
            else:
                self.legend.append((label.swatch, label.text))
        return (
            _stretched("".join(self.shapes), "hidden")
            + f'<g class="labels">{labels}</g>'
            + _stretched("".join(self.points), "visible")
            + "".join([draw_bar(bar, place) for place, bar in enumerate(self.bars)])
        )
