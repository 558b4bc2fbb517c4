"""A matrix as a map of the plane, and as the rule of a flow."""

from dataclasses import dataclass

import matplotlib.pyplot as plt
import numpy as np

from lab_core import kit

ANGLES, TICKS = np.linspace(0, 2 * np.pi, 121), np.linspace(-2, 2, 13)
CIRCLE = np.array([np.cos(ANGLES), np.sin(ANGLES)])
GRID = np.reshape(np.meshgrid(TICKS, TICKS), (2, -1))
PLANE = {"x": kit.Axis("$x_1$", (-3, 3)), "y": kit.Axis("$x_2$", (-3, 3)), "aspect": "equal"}


@dataclass(frozen=True)
class State:
    columns: tuple = kit.points([(1.5, 1), (-1.5, 0.5)], x=(-2, 2), y=(-2, 2))
    flow: bool = kit.toggle(True, label=r"Show the flow $\dot x = Ax$")


def compute(state):
    if len(state.columns) != 2:
        raise kit.Refused("The matrix has two columns.")
    A = np.transpose(state.columns)
    return {"A": A, "area": np.linalg.det(A), "eigenvalues": np.sort_complex(np.linalg.eigvals(A))}


def view(state, result):
    A, (first, second) = result["A"], result["eigenvalues"]
    marks = [
        kit.Line(*CIRCLE, colour="grey", dash="dashed"),
        kit.Line(*(A @ CIRCLE)),
        *(kit.Line([0, x], [0, y], colour="orange") for x, y in state.columns),
        *(kit.Annotation(*A[:, j], f"$Ae_{j + 1}$") for j in range(2)),
        kit.Draggable("columns", state.columns),
    ]
    yield kit.Plot(marks, title="The unit circle and its image", **PLANE)
    yield kit.Readout({r"$\det A$": result["area"], r"$\lambda_1$": first, r"$\lambda_2$": second})
    yield kit.Note(r"No line is kept: $\lambda \notin \R$.") if abs(first.imag) > 1e-6 else None
    if state.flow:
        figure, axes = plt.subplots(figsize=(4, 3.4), layout="constrained")
        axes.quiver(*GRID, *(A @ GRID), np.hypot(*(A @ GRID)), pivot="middle")
        axes.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
        yield kit.Figure(figure, description="Arrows show the velocity Ax at each point x.")


lab = kit.Lab(title=r"A $2 \times 2$ matrix", state=State, compute=compute, view=view)
