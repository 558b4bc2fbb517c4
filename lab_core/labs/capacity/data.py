"""Seventeen synthetic rows, and the ways to split them."""

from collections.abc import Iterator

from lab_core.numerics.data.congruential import shuffled
from lab_core.numerics.gram_schmidt import Row

IDS = [f"p{number}" for number in range(1, 18)]
INPUTS = [-1 + i / 8 for i in range(17)]
PARTITIONS = ("train", "validation", "test")


def signal(x: float) -> float:
    return 1 + 2 * x - x * x


def draw_rows(amplitude: float, draws: Iterator[float]) -> list[Row]:
    """Each target is the signal plus one of five equally likely steps of noise."""
    return [
        Row(name, x, signal(x) + amplitude * (int(5 * next(draws)) - 2) / 2)
        for name, x in zip(IDS, INPUTS, strict=True)
    ]


def split_rows(split: str, seed: int) -> dict[str, str]:
    """The partition of each row id."""
    if split == "interleaved":
        return {name: PARTITIONS[place % 2] for place, name in enumerate(IDS)}
    if split == "seeded":
        places = ["train"] * 10 + ["validation"] * 3 + ["test"] * 4
        return dict(zip(shuffled(IDS, seed), places, strict=True))
    return {
        name: "train" if x <= 0 else "validation" if x <= 0.5 else "test"
        for name, x in zip(IDS, INPUTS, strict=True)
    }
