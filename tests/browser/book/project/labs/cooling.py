from dataclasses import dataclass

from lab_core.kit import Lab, Readout, integer


@dataclass(frozen=True)
class State:
    minutes: int = integer(2, 0, 10)


def compute(state):
    return {"excess": 80 / 2**state.minutes}


def view(state, result):
    yield Readout({"Degrees above the room": result["excess"]})


lab = Lab(title="Cooling", state=State, compute=compute, view=view)
