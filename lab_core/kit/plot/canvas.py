"""The surface that marks draw on: its scales, and what has been drawn so far."""

from typing import Literal, NamedTuple

from lab_core.kit.markup import escape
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
LABEL_GAP = 0.085  # of the plot's height: one line of text on a small plot
LABEL_WIDTH = 0.024  # of the plot's width: one character on a phone
WIDE_LABEL_WIDTH = 0.016  # and on a wider screen


class Label(NamedTuple):
    up: float
    across: float
    text: str
    colour: str
    lean: int  # which way the text runs from its point: -1 left, 0 both ways, 1 right
    lift: int  # -1 below its point, 0 on it, 1 above

    def overlaps(self, other: "Label") -> bool:
        (left, right), (other_left, other_right) = self.extent(), other.extent()
        apart = abs(self.up - other.up + (self.lift - other.lift) * LABEL_GAP / 2)
        return apart < LABEL_GAP - 1e-9 and left < other_right and other_left < right

    def extent(self, character: float = LABEL_WIDTH) -> tuple[float, float]:
        width = len(self.text) * character
        left = self.across + width * (self.lean - 1) / 2
        return left, left + width

    def svg(self) -> str:
        anchor = ("end", "middle", "start")[self.lean + 1]
        drop = ("1.25em", ".35em", "-.55em")[self.lift + 1]
        return (
            f'<text x="{percent(self.across)}" y="{percent(1 - self.up)}" dx="{4 * self.lean}"'
            f' dy="{drop}" text-anchor="{anchor}" {ink(self.colour)} fill="currentColor">'
            f"{escape(self.text)}</text>"
        )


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


def stretched(shapes: str, overflow: str) -> str:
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
        self.labels: list[Label] = []  # where each would like to stand
        self.obstacles: list[tuple[Array, Array]] = []  # points that labels should not cover

    def _clear_of_obstacles(self, label: Label) -> Label:
        left, right = label.extent(WIDE_LABEL_WIDTH)
        heights = [
            height
            for across, up in self.obstacles
            for height in up[(left - 0.01 < across) & (across < right + 0.01)].tolist()
        ]
        rise = 0.0
        for gap in sorted(
            label.lift * (height - label.up) for height in heights if height == height
        ):
            if rise < gap < rise + LABEL_GAP:
                rise = gap
        return label._replace(up=label.up + label.lift * rise) if rise < 2 * LABEL_GAP else label

    def _placed(self, wanted: Label, others: list[Label]) -> Label:
        """Inside the plot, off its points, and at the nearest height that no other label has."""
        left, right = wanted.extent()
        if left < 0 or right > 1:
            wanted = wanted._replace(lean=-1 if wanted.across > 0.5 else 1)
        wanted = self._clear_of_obstacles(wanted)
        shift = wanted.lift * LABEL_GAP / 2
        heights = [min(max(wanted.up, LABEL_GAP / 2 - shift), 1 - LABEL_GAP / 2 - shift)] + [
            other.up + (other.lift / 2 + side) * LABEL_GAP - shift
            for other in others
            for side in (1, -1)
        ]
        for height in sorted(heights, key=lambda height: abs(height - wanted.up)):
            label = wanted._replace(up=height)
            if 0.02 < height + shift < 0.98 and not any(map(label.overlaps, others)):
                break
        return label

    def svg(self) -> str:
        placed: list[Label] = []
        for wanted in self.labels:
            placed.append(self._placed(wanted, placed))
        labels = "".join(label.svg() for label in placed)
        return (
            stretched("".join(self.shapes), "hidden")
            + f'<g class="labels">{labels}</g>'
            + stretched("".join(self.points), "visible")
        )
