"""What the reader sets. The `sweep` lab shares the experiment and the bases."""

from dataclasses import dataclass

from lab_core.kit import choice, integer, log_stops, number, seed, toggle
from lab_core.labs.descent.data import fitter_for
from lab_core.numerics.any_degree import Fitter
from lab_core.numerics.basis import Basis

MOST_DEGREE = 100_000
BASES = {
    "monomial": "Monomial",
    "legendre": "Legendre",
    "chebyshev": "Chebyshev",
    "decay": "Decay s",
}
SCALES = {"auto": "To suit the fit", "linear": "Linear", "asinh": "Compressed (asinh)"}
POINT_STOPS = [*range(5, 60, 5), 60, 70, 80, 90, 100, 120, 150, 200, 250, 300, 400, 500, 600]
HIGH_DEGREE_STOPS = [*map(int, log_stops(20, MOST_DEGREE))]
TRUNCATE_STOPS = [*range(10), *map(int, log_stops(10, MOST_DEGREE))]


@dataclass(frozen=True)
class Experiment:
    basis: str = choice("legendre", BASES, label="Basis")
    decay: float = number(
        1,
        0,
        2,
        step=0.05,
        label="Decay s",
        help="0 is orthonormal, and 0.5 is ordinary Legendre.",
        when=lambda state: state.basis == "decay",
    )
    points: int = integer(50, 5, 600, stops=lambda _: POINT_STOPS, label="Points")
    noise: float = number(0.1, 0, 2, step=0.05, label="Noise", folded=True)
    span: float = number(
        1, 0.01, 1, step=0.01, label="Training span", help="Points lie within ± this.", folded=True
    )
    seed: int = seed(42, label="Seed", folded=True)

    def fitter(self) -> Fitter:
        return fitter_for(self.points, self.seed, self.noise, self.span)

    def features(self) -> Basis:
        if self.basis == "monomial":
            return Basis("monomial")
        if self.basis == "chebyshev":
            return Basis("chebyshev")
        return Basis("legendre", self.decay if self.basis == "decay" else 0.5)


def degree_stops(state: Experiment) -> list[int]:
    """Logarithmic, but with every low degree and every degree close to the threshold."""
    near = range(max(0, state.points - 9), state.points + 8)
    return sorted({*range(21), *near, *HIGH_DEGREE_STOPS})


@dataclass(frozen=True)
class Degree:
    """A base of its own, so that its control comes first."""

    degree: int = integer(10_000, 0, MOST_DEGREE, stops=degree_stops, label="Degree")


@dataclass(frozen=True)
class State(Experiment, Degree):
    truncate: int = integer(
        MOST_DEGREE,
        0,
        MOST_DEGREE,
        stops=lambda _: TRUNCATE_STOPS,
        label="Keep terms up to degree",
    )
    scale: str = choice("auto", SCALES, label="Vertical scale", folded=True)
    edge: bool = toggle(label="Look just past x = 1")
