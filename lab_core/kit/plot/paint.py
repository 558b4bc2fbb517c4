"""The colours and shapes of marks, as pieces of SVG."""

from functools import lru_cache
from typing import Literal

from lab_core.kit.options import one_of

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
COLOUR_NAMES = tuple(COLOURS)[:-2]  # those for authors
SHAPES = ("circle", "square", "ring", "box")
SWATCH = "M1 1h10v10H1z"  # a filled mark, in the legend


def percent(share: float) -> str:
    return f"{100 * share:.2f}".rstrip("0").rstrip(".") + "%"


@lru_cache(maxsize=64)
def ink(colour: str) -> str:
    """For one of our names, or for a colour map's "#rrggbb", which no theme changes."""
    if colour.startswith("#"):
        return f'color="{colour}"'
    one_of(COLOURS, "colour", colour)
    return f'class="{colour}" color="{COLOURS[colour]}"'


def stroke(path: str, colour: str, width: float, extra: str = "") -> str:
    return (
        f'<path d="{path}" {ink(colour)} stroke="currentColor" stroke-width="{width:g}" fill="none"'
        f' vector-effect="non-scaling-stroke"{extra}/>'
    )


def fill(path: str, colour: str, opacity: float) -> str:
    return f'<path d="{path}" {ink(colour)} fill="currentColor" opacity="{opacity:.2f}"/>'


def markers(path: str, colour: str, shape: Shape, size: float, extra: str = "") -> str:
    cap = f' stroke-linecap="{"round" if shape in ("circle", "ring") else "square"}"'
    width = size if shape in ("circle", "ring") else size - 1  # a square looks larger
    hole = stroke(path, "paper", width / 2, cap) if shape in ("ring", "box") else ""
    return stroke(path, colour, width, cap + extra) + hole
