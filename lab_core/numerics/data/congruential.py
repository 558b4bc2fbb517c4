"""Random numbers simple enough to check by hand.

A linear congruential generator keeps one 32-bit number s and steps it before each draw:

    s ← (1664525 s + 1013904223) mod 2³²,    u = s / 2³².
"""

from collections.abc import Iterator, Sequence

MULTIPLIER = 1664525
INCREMENT = 1013904223
MODULUS = 1 << 32


def uniforms(seed: int) -> Iterator[float]:
    """An endless stream of draws from [0, 1)."""
    while True:
        seed = (MULTIPLIER * seed + INCREMENT) % MODULUS
        yield seed / MODULUS


def shuffled[T](items: Sequence[T], seed: int) -> list[T]:
    """Fisher and Yates: from the last place down, swap each with one drawn from those up to it."""
    order = list(items)
    for last, u in zip(range(len(order) - 1, 0, -1), uniforms(seed), strict=False):
        drawn = int(u * (last + 1))
        order[last], order[drawn] = order[drawn], order[last]
    return order
