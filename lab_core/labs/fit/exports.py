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
    size = 2.0 ** (np.frexp(abs(x).max())[1] - 1)  # so that no range of x overflows
    low, high = x.min() / size, x.max() / size
    centre, stretch = (low + high) / 2, 2 / (high - low) if low < high else 1.0
    t = (x / size - centre) * stretch
$method
    scaled_x = np.polynomial.Polynomial([-centre * stretch, stretch / size])
    return series(scaled_x).coef, lambda new: series((np.asarray(new) / size - centre) * stretch)


# x and y of the $count training rows, in the page's order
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
    # Forsythe's polynomials, which are orthonormal on the rows. Where x is skewed their values
    # hang on the rounding, so these are the page's own operations, in fitting and in predicting.
    q, steps, beta, witness = [np.ones_like(t)], [], 0.0, np.ones_like(t)
    weights, residual = [y.mean()], y - y.mean()
    for k in range(DEGREE):
        column = t * q[k] - beta * q[max(k - 1, 0)]
        parts = [(k, (column * q[k]).mean())]
        column = column - parts[0][1] * q[k]
        limit = 1e-14 * np.sqrt((column * column).mean()) * np.sqrt((k + 1) * (k + 2) / 2)
        if abs((column * witness).mean()) > limit:  # rounding has spoiled the right angles
            for j in [*range(k + 1)] * 2:
                parts.append((j, (column * q[j]).mean()))
                column = column - parts[-1][1] * q[j]
        length = np.sqrt((column * column).mean())
        steps.append((beta, parts, 1 / length))
        q.append(column * (1 / length))
        weights.append((q[-1] * residual).mean())
        residual = residual - weights[-1] * q[-1]
        beta, witness = length, witness + np.sqrt(k + 2) * q[-1]

    def series(t):
        q = [0 * t + 1]
        for beta, parts, shrink in steps:
            column = t * q[-1] - beta * q[max(len(q) - 2, 0)]
            for j, part in parts:
                column = column - part * q[j]
            q.append(column * shrink)
        return sum(term * weight for term, weight in zip(q, weights))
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
    pairs, rows = analysis.pairs, analysis.split.train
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
