"""The surface that marks draw on: its scales, and what has been drawn so far."""

from typing import Literal

from lab_core.kit.display.markup import escape
from lab_core.kit.plot.labels import Curve, Label, Spot, arrange
from lab_core.kit.plot.paths import GRID
from lab_core.kit.plot.scales import Scale
from lab_core.numerics.arrays import Array

type Colour = Literal["blue", "orange", "green", "purple", "red", "teal", "grey", "ink"]
type Shape = Literal["circle", "square", "ring", "box"]

# Written into the SVG so that it stands alone. A page's dark theme overrides them by class.
COLOURS: dict[str, str] = {
    "blue": "#1d5fa7",
    "orange": "#b4500a",
    "green": "#1d7446",
    "purple": "#7a45a8",
    "red": "#b3263a",
    "teal": "#0b6f7a",
    "grey": "#66625b",
    "ink": "#23211e",
    "grid": "#e7e3da",
    "paper": "#fff",
}
SWATCH = "M1 1h10v10H1z"  # a filled mark, in the legend


def percent(share: float) -> str:
    return f"{100 * share:.2f}".rstrip("0").rstrip(".") + "%"


def ink(colour: str) -> str:
    if colour not in COLOURS:
        raise ValueError(f"there is no colour {colour!r}; use one of {', '.join(COLOURS)}")
    return f'class="{colour}" color="{COLOURS[colour]}"'


def stroke(path: str, colour: str, width: float, extra: str = "") -> str:
    return (
        f'<path d="{path}" {ink(colour)} stroke="currentColor" stroke-width="{width:g}" fill="none"'
        f' vector-effect="non-scaling-stroke"{extra}/>'
    )


def fill(path: str, colour: str, opacity: float) -> str:
    return f'<path d="{path}" {ink(colour)} fill="currentColor" opacity="{opacity:.2f}"/>'


def markers(path: str, colour: str, shape: Shape, size: float, extra: str = "") -> str:
    if shape not in ("circle", "square", "ring", "box"):
        raise ValueError(f"there is no shape {shape!r}; use circle, square, ring or box")
    cap = f' stroke-linecap="{"round" if shape in ("circle", "ring") else "square"}"'
    width = size if shape in ("circle", "ring") else size - 1  # a square looks larger
    hole = stroke(path, "paper", width / 2, cap) if shape in ("ring", "box") else ""
    return stroke(path, colour, width, cap + extra) + hole


def _text(label: Label, spot: Spot) -> str:
    anchor = ("end", "middle", "start")[spot.lean + 1]
    return (
        f'<text x="{percent(spot.across)}" y="{percent(1 - spot.up)}" dx="{4 * spot.lean}"'
        f' dy="{"-.55em" if spot.lift > 0 else "1.25em"}" text-anchor="{anchor}"'
        f' {ink(label.colour)} fill="currentColor">{escape(label.text)}</text>'
    )


def _stretched(shapes: str, overflow: str) -> str:
    return (
        f'<svg viewBox="0 0 {GRID} {GRID}" preserveAspectRatio="none" overflow="{overflow}"'
        f' stroke-linejoin="round">{shapes}</svg>'
    )


class Canvas:
    def __init__(self, x: Scale, y: Scale) -> None:
        self.x, self.y = x, y
        self.shapes: list[str] = []  # on the path grid, clipped to the plot
        self.points: list[str] = []  # on the path grid, free to overhang the edge
        self.overlays: list[str] = []  # HTML that the reader can operate
        self.legend: list[tuple[str, str]] = []  # a swatch's SVG, and its text
        self.curves: list[Curve] = []  # lines and rules, with their labels
        self.dots: list[tuple[Array, Array]] = []  # markers, which labels must not cover
        self.on_curves: list[str] = []  # the labels that found room

    def svg(self) -> str:
        """The drawing. A label with no room beside its curve goes to the legend."""
        labels = ""
        for label, spot in arrange(self.curves, self.dots):
            if spot:
                labels += _text(label, spot)
                self.on_curves.append(label.text)
            else:
                self.legend.append((label.swatch, label.text))
        return (
            _stretched("".join(self.shapes), "hidden")
            + f'<g class="labels">{labels}</g>'
            + _stretched("".join(self.points), "visible")
        )
