"""A wave as a sum of its first harmonics, to see and to hear."""

from dataclasses import dataclass

import numpy as np

from lab_core import kit

TIME = (np.arange(600) + 0.5) / 600  # one period
WAVES = {"square": np.sign(0.5 - TIME), "sawtooth": 1 - 2 * TIME}


@dataclass(frozen=True)
class State:
    wave: str = kit.choice("square", ["square", "sawtooth"])
    top: int = kit.integer(5, 1, 25, label="Harmonics $N$", play="once")


def harmonics(time, top):
    return np.exp(2j * np.pi * np.outer(time, np.arange(-top, top + 1)))


def compute(state):
    basis = harmonics(TIME, state.top)
    c = np.linalg.lstsq(basis, WAVES[state.wave])[0]
    return {"c": c, "sum": (basis @ c).real}


def view(state, result):
    c, total = result["c"], result["sum"]
    curves = [
        kit.Line(TIME, WAVES[state.wave], "$f$", colour="grey", dash="dashed", label_at=0.4),
        kit.Line(TIME, total, f"$S_{{{state.top}}} f$", label_at=0.75),
        kit.Annotation(0.5 / (state.top + 1), total.max(), f"peak {total.max():.3f}"),
    ]
    time = kit.Axis("Time $t$", (0, 1), ticks={0: "0", 0.5: "$T/2$", 1: "$T$"})
    yield kit.Plot(curves, x=time, y=kit.Axis("Pressure", (-1.6, 1.6)))

    period = (harmonics(np.arange(100) / 100, state.top) @ c).real
    yield kit.Audio(0.2 * np.tile(period, 220), 22_000, "The sum at 220 Hz")

    k, positive = np.arange(1, state.top + 1), c[state.top + 1 :]
    yield kit.Plot([kit.Stem(k, abs(positive))], x=kit.Axis("$k$", (0, 26)), y="$|c_k|$")
    yield kit.Table("Coefficients", ["$k$", "$c_k$"], [*zip(k, positive.round(4), strict=True)])


BAKED = [{"top": top} for top in range(1, 26, 2)]
lab = kit.Lab(title="Fourier series", state=State, compute=compute, view=view, bake=BAKED)
