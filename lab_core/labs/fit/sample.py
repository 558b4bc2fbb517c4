"""The synthetic table that the lab shows until a reader brings one."""

from functools import cache
from itertools import islice

from lab_core.numerics.data.congruential import uniforms

ROWS = 120
SEED = 10
NOISE = 1.5  # its standard deviation
GAPS = (17, 58)


@cache
def sample() -> str:
    """A pulse of heat that passes a thermometer. It is no polynomial, and two readings are lost."""
    draws, lines = uniforms(SEED), ["time (min),temperature (°C)"]
    for row in range(ROWS):
        time = row / 10
        noise = NOISE * (sum(islice(draws, 12)) - 6)  # nearly normal
        temperature = 20 + 9 * time * time / (1 + time * time * time / 16) + noise
        lines.append(f"{time:.1f},{'NA' if row in GAPS else f'{temperature:.1f}'}")
    return "\n".join(lines)
