"""Random numbers that repeat, as those that a build prints must."""

import random

import numpy as np


def seed() -> None:
    """Fix every generator, and those that are made later with no seed of their own."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
