"""The descent and sweep labs in the browser, beside the plain NumPy method.

Both sides run in the same worker and are timed from the page. Each round has a new seed, so no
answer is remembered. Our time includes drawing the view; the plain method draws nothing, and sweeps
only 35 degrees. Its sweeps run once, and the 600-point one takes about five minutes.
"""

import json
from statistics import median

import numpy as np

from tests.benchmarks.harness import page_beside, row

PLAIN_LAB = """
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.legendre import legvander

from lab_core.kit import Lab, Note, integer, seed
from lab_core.labs.descent.data import sample, scoring_grid

MOST_VALUES = 137_000_000  # about 1 GB: a larger test matrix does not fit in wasm's memory


@dataclass(frozen=True)
class State:
    points: int = integer(50, 5, 600)
    degree: int = integer(1, 0, 100_000)
    seed: int = seed(0)


def compute(state):
    x, y = sample(state.points, state.seed, 0.1, 1)
    grid, signal = scoring_grid()
    coefficients = np.linalg.lstsq(legvander(x, state.degree), y)[0]
    pieces = np.array_split(grid.points, 1 + len(signal) * state.degree // MOST_VALUES)
    values = np.concatenate([legvander(piece, state.degree) @ coefficients for piece in pieces])
    return {"test_rmse": np.sqrt(np.mean((values - signal) ** 2))}


lab = Lab(title="Plain", state=State, compute=compute, view=lambda *_: [Note("Plain NumPy")])
"""
TIMED = """async request => {
  const start = performance.now();
  const reply = await labpress.ask(request);
  return [(performance.now() - start) / 1000, reply];
}"""
SEEDS = range(42, 49)


def timed(page, op, lab, **state):
    seconds, text = page.evaluate(TIMED, {"op": op, "lab": lab, "state": state})
    reply = json.loads(text)
    assert "error" not in reply, reply
    return seconds, reply


def plain(page, lab, points, seed):
    """The seconds it takes, once it is seen to agree with the lab at its highest degree."""
    degrees = [10_000]
    if lab == "sweep":
        spread = np.linspace(1, points - 1, 15), np.geomspace(points + 1, 100_000, 20)
        degrees = np.concatenate(spread).astype(int).tolist()
    runs = [timed(page, "run", "plain", points=points, seed=seed, degree=d) for d in degrees]
    ours = timed(page, "run", "descent", points=points, seed=seed, degree=degrees[-1])[1]
    np.testing.assert_allclose(
        runs[-1][1]["result"]["test_rmse"], ours["result"]["test_rmse"], 1e-6
    )
    return sum(seconds for seconds, _ in runs)


def race(lab, sizes):
    with page_beside(PLAIN_LAB, "descent", "sweep") as page:
        ours = [median(timed(page, "show", lab, points=n, seed=s)[0] for s in SEEDS) for n in sizes]
        heap = page.evaluate("() => labpress.python.heapSize()") / 1e6
        subject = "`sweep`" if lab == "sweep" else "`descent` at degree 10,000"
        for points, seconds in zip(sizes, ours, strict=True):
            seeds = SEEDS[:1] if lab == "sweep" else SEEDS[:3]
            theirs = median(plain(page, lab, points, seed) for seed in seeds)
            row(f"{subject}, {points} points, against plain NumPy", seconds, theirs)
        plain_heap = page.evaluate("() => labpress.python.heapSize()") / 1e6
        row(f"Its heap at {sizes[-1]} points", heap, plain_heap, "MB")


def measure():
    race("descent", [50, 600])
    race("sweep", [50])


def measure_large_sweep():
    race("sweep", [600])
