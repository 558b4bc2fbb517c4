"""Double descent: training and test error at every degree that matters, from 0 to 100,000."""

from lab_core.kit import Lab
from lab_core.labs.sweep.model import compute
from lab_core.labs.sweep.state import State
from lab_core.labs.sweep.view import view

lab = Lab(
    title="Double descent",
    state=State,
    compute=compute,
    view=view,
    tolerance=0,
    bake=[{"whole_peak": True}],
    goldens=[
        {"points": 12, "compare": True, "decay": 1.3, "max_degree": 3000, "picked": 200},
        {"points": 601},
    ],
)
