"""Fresh random numbers for a cell that runs again.

The page reruns a cell from a copy of Python's memory, where every generator stands just as it did
the last time. Those that nobody seeded get new entropy, as a fresh Python would have given them.
One whose state the code has read or set is left alone, since the code may count on that state.
"""

import gc
import random
import sys
from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

from lab_core.kit.importing import after_import


class Unseeded:
    """Watches the generators of this Python from now on."""

    def __init__(self) -> None:
        self._made = False  # whether any but the two shared generators took entropy
        self._entropies: set[int] = set()  # of what `default_rng()` made
        self._numpy_start: object = None  # while np.random.* is unseeded
        self._watch_python()
        after_import("numpy.random", self._watch_numpy)

    def drawn(self) -> bool:
        """Whether chance may have had a part in what the cells did."""
        python = self._is_loose(self._shared) and self._python_state() != self._python_start
        numpy = self._numpy_start is not None and self._numpy_start != self._numpy_place()
        self._made |= python or numpy
        return self._made

    def renew(self) -> None:
        self.drawn()
        if self._is_loose(self._shared):
            self._shared.seed()
        if self._numpy_start is not None:
            made = self._made
            sys.modules["numpy.random"].seed()
            self._made = made
        if self._made:
            self._renew_others(gc.get_objects())

    def _renew_others(self, everything: list[Any]) -> None:
        bits = getattr(sys.modules.get("numpy.random"), "PCG64", None)
        found = [each for each in everything if type(each) in (bits, random.Random, dict)]
        for generator in found:
            if type(generator) is random.Random and self._is_loose(generator):
                generator.seed()
        if any(type(each) is dict and "has_uint32" in each for each in found):
            return  # the saved state of some generator
        streams = {each: _stream_of(each) for each in found if type(each) is bits}
        copies = Counter(streams.values())
        for generator, stream in streams.items():
            if stream[0] in self._entropies and copies[stream] == 1:
                fresh = type(generator)(generator.seed_seq).state
                # The increment lasts for life, unless the code has set another state.
                if fresh["state"]["inc"] == generator.state["state"]["inc"]:
                    fresh["state"]["state"] = random.SystemRandom().getrandbits(128)
                    generator.state = fresh

    def _watch_python(self) -> None:
        self._shared: Any = vars(random)["_inst"]
        getstate = random.Random.getstate
        self._python_state: Callable[[], object] = lambda: getstate(self._shared)

        def note(loose: bool, generator: Any) -> None:
            generator._unseeded = loose
            self._made |= loose and generator is not self._shared
            if loose and generator is self._shared:
                self._python_start = self._python_state()

        for name in ("seed", "getstate", "setstate"):
            setattr(random.Random, name, _noting(getattr(random.Random, name), note, skip=1))
            setattr(random, name, getattr(self._shared, name))
        note(True, self._shared)

    def _watch_numpy(self, module: Any) -> None:
        get_state, randbits = module.get_state, module.bit_generator.randbits
        default_rng = module.default_rng
        self._numpy_place: Callable[[], object] = lambda: (get_state()[1][1], get_state()[2])

        def note(loose: bool) -> None:
            self._numpy_start = self._numpy_place() if loose else None

        def entropy(count: int) -> int:
            self._made = True
            return int(randbits(count))

        @wraps(default_rng)
        def watched_rng(seed: Any = None) -> Any:
            generator = default_rng(seed)
            if seed is None:
                self._entropies.add(generator.bit_generator.seed_seq.entropy)
            return generator

        for name in ("seed", "get_state", "set_state", "set_bit_generator"):
            setattr(module, name, _noting(getattr(module, name), note, skip=0))
        module.bit_generator.randbits, module.default_rng = entropy, watched_rng
        note(True)

    @staticmethod
    def _is_loose(generator: object) -> bool:
        return bool(getattr(generator, "_unseeded", False))


def _noting(function: Callable[..., Any], note: Callable[..., None], skip: int) -> Any:
    """After each call, `note` learns whether it was a `seed()` with no seed, and on what."""

    @wraps(function)
    def call(*values: Any, **named: Any) -> Any:
        result = function(*values, **named)
        bare = all(value is None for value in (*values[skip:], *named.values()))
        note(bare and function.__name__ == "seed", *values[:skip])
        return result

    return call


def _stream_of(bits: Any) -> tuple[object, object]:
    seeds = bits.seed_seq
    entropy = getattr(seeds, "entropy", None)
    return (entropy, seeds.spawn_key) if type(entropy) is int else (None, None)
