"""The seventeen points with their noise redrawn many times: where does the error come from?"""

from lab_core.kit import Lab
from lab_core.labs.capacity.state import DEGREES
from lab_core.labs.resample.model import State, compute
from lab_core.labs.resample.view import view

lab = Lab(
    title="Bias and variance",
    state=State,
    compute=compute,
    view=view,
    tolerance=0,
    replay={f"Degree {degree}": {"degree": degree} for degree in (0, 2, 8)},
    bake=[{"degree": degree} for degree in DEGREES],
    goldens=[
        {"degree": 8, "noise": 0},
        {"degree": 0, "draws": 1},
        {"degree": 5, "noise": 2, "draws": 2000, "noise_seed": 0xFFFFFFFF},
        {"degree": 1, "noise": 0.35, "draws": 137, "noise_seed": 0},
        {"degree": 9},
        {"draws": 0},
    ],
)
