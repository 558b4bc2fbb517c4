"""The smallest lab that is worth building, for tests that need any one."""

SHARE_LAB = """\
from dataclasses import dataclass
from lab_core.kit import Lab, Readout, integer

@dataclass(frozen=True)
class State:
    n: int = integer(2, 0, 9)

def compute(state):
    return {"share": 6 / state.n}

lab = Lab(title="Share", state=State, compute=compute, view=lambda s, r: [Readout(r)])
"""
