"""The surface that marks draw on: its scales, and what has been drawn so far."""

from lab_core.kit.display.markup import escape, label_html
from lab_core.kit.display.tex import has_formula, label_text
from lab_core.kit.plot.colour_bar import ColourBar, draw_bar, room_for
from lab_core.kit.plot.labels import Curve, Spot, arrange
from lab_core.kit.plot.paint import COLOURS, ink, percent
from lab_core.kit.plot.paths import GRID
from lab_core.kit.plot.scales import Scale
from lab_core.numerics.arrays import Array

TEXT_SIZE = 13  # pixels
USUAL_RATIO = 1.7  # of a phone's plot, width to height


def _text(text: str, colour: str, spot: Spot) -> str:
    anchor = ("end", "middle", "start")[spot.lean + 1]
    gap = 4 if spot.lift else 9
    ems = (1.25, 0.35, -0.55)[spot.lift + 1] - spot.lift * spot.clearance / TEXT_SIZE
    drop = f"{ems:.2f}em".replace("0.", ".")
    return (
        f'<text x="{percent(spot.across)}" y="{percent(1 - spot.up)}" dx="{gap * spot.lean}"'
        f' dy="{drop}" text-anchor="{anchor}"'
        f' {ink(colour)} fill="currentColor">{escape(label_text(text))}</text>'
    )


def formula_over(text: str, colour: str, spot: Spot, kind: str = "label") -> str:
    """The same as HTML that lies over the drawing, since an SVG text cannot hold a formula."""
    gap = 4 if spot.lift else 9
    shift = f"calc({50 * spot.lean - 50}% + {gap * spot.lean}px)"
    lift = f"calc({-50 * spot.lift - 50}% + {-(4 + spot.clearance) * spot.lift}px)"
    place = f"left:{percent(spot.across)};top:{percent(1 - spot.up)};translate:{shift} {lift}"
    look = f'class="plot-{kind} {colour}" style="{place};--own:{COLOURS[colour]}"'
    return f"<span {look}>{label_html(text)}</span>"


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
        self.typeset = True  # or else, as in a file, formulas are plain text
        self.formulas: list[str] = []  # HTML over the drawing
        self.overlays: list[str] = []  # HTML that the reader can operate
        self.legend: list[tuple[str, str]] = []  # a swatch's SVG, and its text
        self.curves: list[Curve] = []  # lines and rules, with their labels
        self.dots: list[tuple[Array, Array]] = []  # markers, which labels must not cover
        self.notes: list[tuple[str, str, Spot]] = []  # texts, with their colours and places
        self.bars: dict[ColourBar, None] = {}  # each once, in order
        self.on_curves: list[str] = []  # the labels that found room

    def _write(self, text: str, colour: str, spot: Spot) -> str:
        if not (self.typeset and has_formula(text)):
            return _text(text, colour, spot)
        self.formulas.append(formula_over(text, colour, spot))
        return ""

    def svg(self) -> str:
        """The drawing. A label with no room beside its curve goes to the legend."""
        labels = "".join([self._write(*note) for note in self.notes])
        for label, spot in arrange(self.curves, self.dots, self.narrowing):
            if spot:
                labels += self._write(label.text, label.colour, spot)
                self.on_curves.append(label.text)
            else:
                self.legend.append((label.swatch, label.text))
        return (
            _stretched("".join(self.shapes), "hidden")
            + f'<g class="labels">{labels}</g>'
            + _stretched("".join(self.points), "visible")
            + "".join([draw_bar(bar, n * room_for(*self.bars)) for n, bar in enumerate(self.bars)])
        )
