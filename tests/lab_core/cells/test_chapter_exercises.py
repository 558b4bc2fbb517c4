"""The chapter's coding checkpoints, given the answers that students give."""

import re
from pathlib import Path

import pytest

CONTENT = Path(__file__).parents[3] / "content"
EXERCISE = re.compile(
    r"^:label: (\S+)\n(?:(?!^:::).)*?^```\{check:tests\}\n(.*?)^```", re.DOTALL | re.MULTILINE
)
TESTS = {
    label: tests
    for page in CONTENT.glob("*.md")
    for label, tests in EXERCISE.findall(page.read_text(encoding="utf-8"))
}
RIGHT = ""

# For each exercise, how its function starts. Then bodies, each with a part of its verdict.
OPENINGS = {
    "write-fit": """
def fit(x, y, degree):
    X = np.vander(x, degree + 1, increasing=True)
    Q, R = np.linalg.qr(X)
    """,
    "write-scaling": """
def scale(train, held):
    low, high, both = train.min(), train.max(), (train, held)
    def onto(x, low=low, high=high): return 2 * (x - low) / (high - low) - 1
    """,
    "write-minimum-norm": """
from numpy.linalg import inv as flip
def shortest(X, y):
    G, (rows, columns) = X @ X.T, X.shape
    """,
}
BACK_SUBSTITUTION = """c, theta = Q.T @ y, [0.0] * len(R)
    for k in reversed(range(len(R))):
        theta[k] = (c[k] - R[k] @ theta) / R[k, k]
    return theta"""
ROW_BY_ROW = """theta = np.zeros(columns)
    for _ in range(200):
        for row, target in zip(X, y):
            theta += (target - row @ theta) / (row @ row) * row
    return theta"""
ANSWERS = {
    "write-fit": {
        "print(np.linalg.solve(R, Q.T @ y))": "Return an array",
        "return np.linalg.solve(R, Q.T @ y)[:, None]": "Return an array",
        "return np.linalg.solve(R, Q.T @ y)[::-1]": "Noiseless",
        "return Q.T @ y": "Noiseless",
        "return np.linalg.solve(R.T, Q.T @ y)": "Noiseless",
        "return Q.T @ y / np.diag(R)": "Noiseless",
        "return np.linalg.solve(X[: degree + 1], y[: degree + 1])": "Degree 0",
        "return np.linalg.solve(X.T @ X, X.T @ y)": "loses digits",
        "return np.linalg.solve(R.T @ R, X.T @ y)": "loses digits",
        "return np.linalg.lstsq(X, y)[0]": "NumPy did the fit",
        "return np.linalg.pinv(X) @ y": "NumPy did the fit",
        "return np.polyfit(x, y, degree)[::-1]": "NumPy did the fit",
        BACK_SUBSTITUTION: RIGHT,
        "return tuple(np.linalg.solve(R, Q.T) @ y)": RIGHT,
        "T = np.linalg.qr(np.c_[X, y], 'r')[: degree + 1]; "
        "return np.linalg.solve(T[:, :-1], T[:, -1])": RIGHT,
    },
    "write-scaling": {
        "return [2 * (x - train.mean()) / (high - low) for x in both]": "should span",
        "return [2 * (x - np.median(train)) / (high - low) for x in both]": "should span",
        "return [(x - train.mean()) / train.std() for x in both]": "should span",
        "return [(x - low) / (high - low) for x in both]": "should span",
        "return [x / abs(train).max() for x in both]": "should span",
        "return [onto(x, train[0], train[-1]) for x in both]": "should span",
        "return [onto(np.sort(x)) for x in both]": "keep their order",
        "return [-onto(x) for x in both]": "keep their order",
        "return [onto(x, x.min(), x.max()) for x in both]": "Use the training map",
        "return [onto(x).clip(-1, 1) for x in both]": "Use the training map",
        "return onto(train), held": "Use the training map",
        "return onto(held), onto(train)": "its own shape",
        "return [onto(x, min(low, held.min())) for x in both]": "The low end",
        "return [onto(x, low, abs(train).max()) for x in both]": "may be negative",
        "return [(x - (low + high) / 2) / (np.ptp(train) / 2) for x in both]": RIGHT,
        "return map(np.poly1d(np.polyfit([low, high], [-1, 1], 1)), both)": RIGHT,
        "return [[onto(value) for value in x] for x in both]": RIGHT,
    },
    "write-minimum-norm": {
        "return X.T @ np.linalg.inv(G) @ y": "forms an inverse",
        "return X.T @ flip(G) @ y": "forms an inverse",
        "return np.linalg.pinv(X) @ y": "forms an inverse",
        "return X.T @ np.linalg.matrix_power(G, -1) @ y": "forms an inverse",
        "return X.T @ np.linalg.solve(G, np.eye(rows)) @ y": "forms an inverse",
        "return np.linalg.solve(G, y)": "one coefficient for each column",
        "return X.T @ y": "shortest solution of a + 2b",
        "return np.r_[np.linalg.solve(X[:, :rows], y), [0] * (columns - rows)]": "a + 2b",
        "return X.T @ np.linalg.solve(G + 0.01 * np.eye(rows), y)": "a + 2b",
        "return X.T @ (y / np.diag(G))": "misses the targets",
        "return X.T @ G**-1 @ y": "misses the targets",
        "return np.linalg.solve(X.T @ X, X.T @ y)": "An error stopped this check",
        "Q, R = np.linalg.qr(X.T); return Q @ np.linalg.solve(R.T, y)": RIGHT,
        "U, s, Vt = np.linalg.svd(X, full_matrices=False); return (y @ U / s) @ Vt": RIGHT,
        "return list(np.linalg.lstsq(X, y)[0])": RIGHT,
        ROW_BY_ROW: RIGHT,
    },
}


def test_every_exercise_is_tried_with_enough_answers():
    assert ANSWERS.keys() == TESTS.keys()
    for answers in ANSWERS.values():
        right = list(answers.values()).count(RIGHT)
        assert right >= 2 and len(answers) - right >= 5


@pytest.mark.parametrize(
    ("label", "body"), [(label, body) for label in ANSWERS for body in ANSWERS[label]]
)
def test_an_answer_gets_its_verdict(run, label, body):
    code = f"import numpy as np{OPENINGS[label]}{body}"
    reply = run(code, tests=TESTS[label])
    assert reply["passed"] == (ANSWERS[label][body] == RIGHT), reply
    assert ANSWERS[label][body] in reply.get("verdict", "")
