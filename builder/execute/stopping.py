"""Work that runs side by side, and ends together."""

import os
from collections.abc import Callable, Iterable
from threading import Event


class Interrupted(BaseException):
    """The build is no longer wanted. Like Ctrl-C, this passes the handlers of authors' errors."""


class Stop:
    """Says that some work is no longer wanted, or that the larger work it belongs to is not."""

    def __init__(self, outer: "Stop | Event | None" = None) -> None:
        self._own, self._outer = Event(), outer

    def is_set(self) -> bool:
        return self._own.is_set() or bool(self._outer and self._outer.is_set())

    def side_by_side[T, R](self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """The first failure, or Ctrl-C, stops the rest."""
        from concurrent.futures import ThreadPoolExecutor, wait

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            try:
                runs, results = [pool.submit(work, item) for item in items], []
                for run in runs:
                    while wait([run], 0.2).not_done:  # on Windows, Ctrl-C cannot end a wait
                        pass
                    results.append(run.result())
                return results
            except BaseException:
                self._own.set()
                pool.shutdown(cancel_futures=True)
                raise
