"""One polynomial of degree 0 to 100,000 through noisy points: before the threshold and far past."""

from lab_core.kit import Lab
from lab_core.labs.descent.model import study
from lab_core.labs.descent.progress import reporting
from lab_core.labs.descent.state import State
from lab_core.labs.descent.view import view

lab = Lab(
    title="Past the threshold",
    state=State,
    compute=lambda state: reporting(study(state, state.degree, state.truncate, state.edge)),
    view=view,
    tolerance=0,
    bake=[{"degree": degree} for degree in (5, 18, 49)]
    + [{"basis": basis} for basis in ("monomial", "chebyshev", "decay")],
    goldens=[
        {"degree": 50},
        {"degree": 60, "points": 60, "seed": 1, "truncate": 59},
        {"degree": 76, "basis": "decay", "decay": 1.7, "truncate": 30},
        {"degree": 40, "basis": "monomial", "truncate": 35},
        {"degree": 300, "basis": "monomial", "truncate": 100, "edge": True},
        {"degree": 100_000, "points": 25, "span": 0.5, "edge": True},
        {"degree": 59, "points": 60, "noise": 0, "span": 0.1},
        {"degree": 786, "points": 600},
        {"degree": 599, "points": 600, "span": 0.05},
        {"degree": 100_001},
    ],
)
