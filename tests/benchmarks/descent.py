"""The descent and sweep labs in the browser, beside the plain NumPy method.

Both sides run in the same worker, take turns, and are timed from the page. Each round has a new
seed, so no answer is remembered. Our time includes drawing the view; the plain method draws nothing
and sweeps only 35 degrees. Sweeps are timed once; its 600-point one takes about five minutes.
"""

import json
from itertools import product

import numpy as np

from tests.benchmarks.harness import page_beside, report, row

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
WARM_UP, SEEDS = range(3), range(3, 8)  # not the default, which the self-check has computed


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

        def ours(points, seed):
            return timed(page, "show", lab, points=points, seed=seed)[0]

        for points, seed in product(sizes, WARM_UP):  # also the heap, before the baseline grows it
            ours(points, seed)
        heap = page.evaluate("() => labpress.python.heapSize()") / 1e6
        subject = "`sweep`" if lab == "sweep" else "`descent` at degree 10,000"
        for points in sizes:
            seeds = SEEDS[:1] if lab == "sweep" else SEEDS
            pairs = [(ours(points, seed), plain(page, lab, points, seed)) for seed in seeds]
            report(f"{subject}, {points} points, against plain NumPy", pairs)
        plain_heap = page.evaluate("() => labpress.python.heapSize()") / 1e6
        row(f"Its heap at {sizes[-1]} points", heap, plain_heap, "MB")


def measure():
    race("descent", [50, 600])
    race("sweep", [50])


def measure_large_sweep():
    race("sweep", [600])
