"""After a seed, each random number has its turn, and a skipped cell's would go to the next cell."""

import random
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import numpy as np

SHARED: tuple[Any, ...] = (random, np.random)


class Turns:
    """Watches the shared generators from now on."""

    def __init__(self) -> None:
        self._chosen = set[Any]()  # without the code's own seed, one number is as good as another
        self._behind: dict[Any, object] = {}  # where each stood when draws were skipped
        self._early = self._by_chance = False
        self._unchosen = {module: _place(module) for module in SHARED}
        for module in SHARED:
            module.seed = self._watched(module, module.seed)
        generators = vars(np.random.bit_generator)
        generators["randbits"] = partial(self._entropy, generators["randbits"])

    def skip(self, seeding: bool) -> None:
        """Code that might have drawn, or with `seeding` chosen a seed, has not run."""
        self._behind |= {module: _place(module) for module in (SHARED if seeding else self._chosen)}

    def drew_early(self) -> bool:
        """Whether numbers that were meant for skipped code were drawn since this was last asked."""
        self._look()
        early, self._early = self._early, False
        return early

    def drew_unseeded(self) -> bool:
        """Whether any numbers so far would have been others in Jupyter."""
        self._look()
        return self._by_chance

    def _entropy(self, plain: Callable[[int], int], bits: int) -> int:
        self._by_chance = True
        return plain(bits)

    def _look(self) -> None:
        self._by_chance |= any(_place(module) != at for module, at in self._unchosen.items())
        places = {module: _place(module) for module in self._behind}
        self._early |= places != self._behind
        self._behind = places

    def _watched(self, module: Any, plain: Callable[..., None]) -> Callable[..., None]:
        @wraps(plain)
        def seed(*values: Any, **named: Any) -> None:
            self._look()
            plain(*values, **named)
            self._behind.pop(module, None)
            bare = all(value is None for value in (*values, *named.values()))
            self._unchosen.pop(module, None)
            self._by_chance |= bare
            (self._chosen.discard if bare else self._chosen.add)(module)

        return seed


def _place(module: Any) -> object:
    if module is random:
        return random.getstate()
    _, key, *position = module.get_state()
    return key.tobytes(), position
