"""How smoothly a lab plays."""

from tests.benchmarks.harness import page_beside, row

SECONDS = 4
LAB = r"""
from dataclasses import dataclass

import numpy as np

from lab_core.kit import Axis, Lab, Line, Plot, Readout, number

X = np.linspace(0, 1, 1000)


@dataclass(frozen=True)
class State:
    time: float = number(0, 0, 1, step=0.0001, label="Time $t$", play=True, seconds=10)


def compute(state):
    return np.sin(40 * (X - state.time)) * np.exp(-20 * (X - state.time) ** 2)


def view(state, wave):
    yield Plot([Line(X, wave, "$u$")], x="$x$", y=Axis("Height", (-1.2, 1.2)))
    yield Readout({"Energy": np.mean(wave**2)})


lab = Lab(title="A wave packet", state=State, compute=compute, view=view)
"""
# A frame counts if the curve has changed by the time that the browser paints.
COUNT_FRAMES = """async (seconds) => {
  const lab = document.querySelector(".lab"), button = lab.querySelector("[data-play]");
  const curve = () => lab.querySelector(".plot-area path").getAttribute("d");
  button.click();
  let frames = 0, last = curve();
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
    await new Promise(requestAnimationFrame);
    frames += last !== (last = curve());
  }
  button.click();
  return frames / seconds;
}"""


def measure():
    with page_beside(LAB) as page:
        rate = page.evaluate(COUNT_FRAMES, SECONDS)
    row("A played lab of 1,000 points (must 30, goal 60)", rate, unit="frames a second")
