"""`%timeit`, kept brief: IPython's own takes 2 to 20 seconds, and a reader waits for it."""

import random
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

UNSET = 10**9  # the loops that IPython asks for when none of its trials takes any time
SECONDS_A_RUN, SECONDS_IN_ALL = 0.01, 0.25


def keep_brief(execution: Any) -> None:
    """`execution` is IPython's module of that name."""
    plain_timer, plain_result = execution.Timer, execution.TimeitResult
    loops = 0  # in each run of the latest timing

    class Timer(plain_timer):  # type: ignore[misc, valid-type]
        def timeit(self, number: int) -> float:
            return 0.0

        def repeat(self, repeat: int, number: int) -> list[float]:
            nonlocal loops
            self.timer = lambda: time.perf_counter()  # so the build sees whose clock it is
            loops, first = 0, 0.0
            limit = SECONDS_A_RUN if number == UNSET else SECONDS_IN_ALL
            with _generators_put_back(self.inner.__globals__):
                while loops < number and first < limit:
                    more = min(max(1, 9 * loops), number - loops)
                    loops, first = loops + more, first + super().timeit(more)
                runs = [first]
                while len(runs) < repeat and sum(runs) < SECONDS_IN_ALL:
                    runs.append(super().timeit(loops))
            return [run / loops * number for run in runs]

    def result(number: int, _repeat: int, best: float, worst: float, runs: Any, *more: Any) -> Any:
        runs = [run / number * loops for run in runs]
        return plain_result(loops, len(runs), best, worst, runs, *more)

    execution.Timer, execution.TimeitResult = Timer, result


@contextmanager
def _generators_put_back(names: dict[str, Any]) -> Iterator[None]:
    """The number of loops depends on the machine, and later cells' random numbers must not."""
    generators = [each for each in names.values() if type(each).__module__[:12] == "numpy.random"]
    if numpy := sys.modules.get("numpy.random"):
        generators.append(numpy.mtrand._rand)
    bits = [each._bit_generator for each in generators if hasattr(each, "_bit_generator")]
    shared = vars(random)["_inst"]
    plain = random.Random.__mro__[1]  # past those methods that unseeded.py watches
    states, state = [each.state for each in bits], plain.getstate(shared)  # type: ignore[attr-defined]
    try:
        yield
    finally:
        plain.setstate(shared, state)  # type: ignore[attr-defined]
        for each, saved in zip(bits, states, strict=True):
            each.state = saved
