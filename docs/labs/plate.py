"""Heat spreads through a square plate whose edges are held at zero."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np

from lab_core import kit

X, K = (np.arange(61) + 0.5) / 61, np.pi * np.arange(1, 25)
SINES = np.sqrt(2) * np.sin(np.outer(X, K))  # a column for each mode
DECAY = K[:, None] ** 2 + K**2
DISTANCE = np.hypot(X - 0.45, X[:, None] - 0.5)
RING = 100 * np.exp(-(((DISTANCE - 0.22) / 0.07) ** 2))
MODES = SINES.T @ RING @ SINES / len(X) ** 2
SQUARE, AXES = {"x": (0, 1), "y": (0, 1)}, {"x": "$x$", "y": "$y$", "aspect": "equal"}


@dataclass(frozen=True)
class State:
    time: float = kit.number(2, 0, 20, step=0.1, label="Time $t$ in ms", play=True)


def temperature(time, modes=MODES):
    return SINES @ (modes * np.exp(-DECAY * time / 1000)) @ SINES.T


def compute(state):
    return {"u": temperature(state.time), "cooling": temperature(state.time, DECAY * MODES / 1000)}


def as_npy(array):
    np.save(file := BytesIO(), array.round(2) + 0.0)
    return file.getvalue()


def view(state, result):
    heat = kit.HeatMap(result["u"], "°C", colours="sequential", range=(0, 80), **SQUARE)
    yield kit.Plot([heat], title="Temperature $u$", **AXES)
    cooling = kit.HeatMap(result["cooling"], "°C/ms", **SQUARE)
    yield kit.Plot([cooling], title=r"Cooling $-\partial_t u$", half=True, name="cooling", **AXES)
    times = np.linspace(0, 20, 11)
    past = kit.Line(X, [temperature(time)[30] for time in times], "ms", shades=times, width=1)
    now = kit.Line(X, result["u"][30], colour="ink", width=3)
    yield kit.Plot([past, now], title=r"Along $y = \tfrac12$", x="$x$", y="$u$", half=True)
    yield kit.Download("Save the temperatures", "plate.npy", lambda: as_npy(result["u"]))


lab = kit.Lab(title="The heat equation", state=State, compute=compute, view=view)
