"""Random numbers that repeat, as those that a build prints must."""

import random
from typing import Any

import numpy as np

_seed_generator = random.Random.seed


def seed() -> None:
    """Fix every generator, and those that are made later with no seed of their own."""
    entropy = random.Random(0).getrandbits

    def seed_generator(generator: random.Random, a: Any = None, version: int = 2) -> None:
        _seed_generator(generator, entropy(64) if a is None else a, version)

    random.Random.seed = seed_generator  # type: ignore[assignment]
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
