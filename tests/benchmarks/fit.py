"""The fit lab in the browser, beside a np.polynomial fit for each degree and fold.

Both sides run in the same worker, take turns, and are timed from the page. Selection is the
cross-validation of degrees 0 to 20 on the same five folds. The whole lab starts from the text of a
table that is new to it, and ends with the best degree's coefficients.
"""

import json
from itertools import product

import numpy as np

from tests.benchmarks.harness import page_beside, report

PLAIN_LAB = """
import io
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.polynomial import Polynomial

from lab_core.kit import Lab, Note, file, finish, integer, toggle
from lab_core.numerics.regression import Penalty
from lab_core.numerics.data.splits import cut, folds, seeded_order
from lab_core.numerics.validation import validation_curve


@dataclass(frozen=True)
class State:
    table: str = file()
    rows: int = integer(100, 100, 200_000)
    ours: bool = toggle()


def plain_selection(x, y, trials):
    squares = np.zeros(21)
    for rows, held in trials:
        xs, ys, held_x, held_y = x[rows], y[rows], x[held], y[held]
        for degree in range(21):
            squares[degree] += ((Polynomial.fit(xs, ys, degree)(held_x) - held_y) ** 2).sum()
    count = sum(len(held) for _, held in trials)
    return {"degree": int(squares.argmin()), "curve": {"rmse": np.sqrt(squares / count)}}


@cache
def made_up(rows):
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, rows)
    return x, np.sin(x) + random.normal(0, 0.3, rows), folds(seeded_order(rows, 42), 5)


def compute(state):
    if state.ours:
        curve = finish(validation_curve(*made_up(state.rows), 20, Penalty()))
        return {"degree": curve.best, "curve": {"rmse": curve.rmse}}
    if not state.table:
        return plain_selection(*made_up(state.rows))
    x, y = np.loadtxt(io.StringIO(state.table), delimiter=",", skiprows=1).T
    train = cut(seeded_order(len(x), 42), 0, 20).train
    result = plain_selection(x, y, folds(train, 5))
    best = Polynomial.fit(x[train], y[train], result["degree"])
    return result | {"coefficients": best.convert().coef}


lab = Lab(title="Plain", state=State, compute=compute, view=lambda *_: [Note("Plain NumPy")])
"""
TIMED = """async ([lab, state]) => {
  const start = performance.now();
  const reply = await labpress.run(lab, state);
  return [(performance.now() - start) / 1000, reply];
}"""


def table(rows, seed):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, rows)
    y = np.sin(x) + random.normal(0, 0.3, rows)
    return "x,y\n" + "\n".join(f"{a:.6f},{b:.6f}" for a, b in zip(x, y, strict=True))


def selection(rows, _):
    return ["plain", {"rows": rows, "ours": True}], ["plain", {"rows": rows}]


def whole_lab(rows, seed):
    text = table(rows, seed)
    return ["fit", {"table": text, "select": "cv"}], ["plain", {"table": text}]


JOBS = {"selection": selection, "from text to coefficients": whole_lab}


def race(page, our_request, their_request):
    """The seconds that each side takes, once they are seen to agree."""
    ours, our_reply = page.evaluate(TIMED, our_request)
    theirs, their_reply = page.evaluate(TIMED, their_request)
    found, expected = json.loads(our_reply), json.loads(their_reply)
    assert found["degree"] == expected["degree"]
    np.testing.assert_allclose(found["curve"]["rmse"], expected["curve"]["rmse"], rtol=1e-8)
    return ours, theirs


def measure():
    with page_beside(PLAIN_LAB, "fit") as page:
        for (name, job), rows in product(JOBS.items(), (10_000, 100_000)):
            race(page, *job(2000, 0))  # the imports are not measured
            times = [race(page, *job(rows, seed)) for seed in range(3)]
            report(f"`fit`, {name}, {rows:,} rows, against `np.polynomial`", times)
