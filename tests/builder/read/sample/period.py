import math

GRAVITY = 9.81


def period(length: float) -> float:
    """The time of one small swing, there and back, of a pendulum of this length in metres."""
    return 2 * math.pi * math.sqrt(length / GRAVITY)  # no mass in it
