"""What the reader takes away: the predictions, and a script that makes the fit again."""

from string import Template

import numpy as np

from lab_core.kit import csv_text
from lab_core.labs._partitions import NAMES
from lab_core.labs.fit.analysis import Analysis, Fit
from lab_core.labs.fit.state import State

SCRIPT = Template('''\
"""A polynomial fit, made again from its training rows. It needs only NumPy."""

import numpy as np

X_NAME, Y_NAME = $x_name, $y_name
$settings


def fit(x, y):
    """Returns the coefficients (powers of x, lowest first), and a function that predicts."""
    centre, radius = x.min() / 2 + x.max() / 2, x.max() / 2 - x.min() / 2 or 1.0
    t = (x - centre) / radius
$method
    scaled_x = np.polynomial.Polynomial([-centre / radius, 1 / radius])
    return series(scaled_x).coef, lambda new: series((np.asarray(new) - centre) / radius)


# x and y of the $count training rows
ROWS = """
$rows
"""

x, y = np.array(ROWS.split(), dtype=float).reshape(-1, 2).T
coefficients, predict = fit(x, y)

if __name__ == "__main__":
    print(f"{Y_NAME!a} as a polynomial in {X_NAME!a}, lowest power first:")
    print(coefficients.tolist())
''')

LEAST_SQUARES = """\
    # Arnoldi: polynomials that are orthonormal on the rows stay accurate at any degree.
    q, steps = np.ones((len(t), DEGREE + 1)), []
    for k in range(1, DEGREE + 1):
        column, parts = t * q[:, k - 1], 0
        for _ in range(2):
            part = column @ q[:, :k] / len(t)
            column, parts = column - q[:, :k] @ part, parts + part
        steps.append((parts, np.sqrt(np.mean(column**2))))
        q[:, k] = column / steps[-1][1]
    weights = y @ q / len(t)

    def series(t):
        terms = [0 * t + 1]
        for parts, length in steps:
            terms.append((t * terms[-1] - sum(a * b for a, b in zip(terms, parts))) / length)
        return sum(term * weight for term, weight in zip(terms, weights))
"""

RIDGE = """\
    # Minimise the mean squared error + RIDGE * (theta[1]**2 + theta[2]**2 + ...).
    sizes = (np.arange(DEGREE + 1) + 0.5) ** (0.5 - DECAY)
    design = np.polynomial.legendre.legvander(t, DEGREE) * sizes
    penalty = np.sqrt(RIDGE * len(t)) * np.eye(DEGREE + 1)[1:]
    theta = np.linalg.lstsq(np.vstack([design, penalty]), np.append(y, np.zeros(DEGREE)))[0]
    series = np.polynomial.Legendre(theta * sizes)
"""


def script(state: State, analysis: Analysis, fit: Fit) -> str:
    pairs, rows = analysis.pairs, np.sort(analysis.split.train)
    points = zip(pairs.x[rows].tolist(), pairs.y[rows].tolist(), strict=True)
    penalty = f"\nRIDGE, DECAY = {state.ridge!r}, {state.decay!r}" if state.ridge else ""
    return SCRIPT.substitute(
        x_name=ascii(pairs.names[0]),
        y_name=ascii(pairs.names[1]),
        settings=f"DEGREE = {fit.degree}{penalty}",
        method=RIDGE if state.ridge else LEAST_SQUARES,
        count=len(rows),
        rows="\n".join(f"{x!r} {y!r}" for x, y in points),
    )


def predictions_csv(state: State, analysis: Analysis, fit: Fit) -> str:
    """One line for each row used, in the file's order. Hidden targets stay hidden."""
    pairs, targets = analysis.pairs, analysis.pairs.y.copy()
    partitions = np.empty(len(targets), dtype=object)
    for name, rows in analysis.split._asdict().items():
        partitions[rows] = NAMES[name]
    if not state.reveal:
        targets[analysis.split.test] = np.nan
    with np.errstate(all="ignore"):
        computed = np.array([fit.predictions, fit.predictions - targets])
    computed[~np.isfinite(computed)] = np.nan
    outside = np.where(analysis.is_outside(pairs.x), "yes", "no")
    columns = pairs.rows, partitions, pairs.x, targets, *computed, outside
    head = ["row", "partition", *pairs.names, "prediction", "residual", "outside training range"]
    return csv_text([head, *zip(*(column.tolist() for column in columns), strict=True)])
