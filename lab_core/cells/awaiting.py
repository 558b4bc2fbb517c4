"""An event loop that lives wholly in Python's memory, so that the page can undo a cell.

It has timers and tasks, and no sockets. As in IPython's terminal, it runs only while a cell awaits.
"""

import time
from collections.abc import Coroutine
from functools import cache
from typing import Any

from lab_core.cells.obstacles import Unavailable
from lab_core.kit.words import say

LONGEST_SLEEP = 0.05  # seconds; the page cannot interrupt a sleep


def use_plain_loop(asyncio: Any) -> None:
    class EventLoop(asyncio.BaseEventLoop):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self._selector = self

        def select(self, seconds: float | None) -> None:
            time.sleep(LONGEST_SLEEP if seconds is None else min(seconds, LONGEST_SLEEP))

        def _process_events(self, events: None) -> None:
            pass

        def _write_to_self(self) -> None:
            pass

        def _make_subprocess_transport(self, *_: object, **__: object) -> None:
            raise Unavailable(say("cell.no_shell"))

    EventLoop.__module__, EventLoop.__qualname__ = "asyncio", "EventLoop"
    asyncio.new_event_loop = asyncio.events.new_event_loop = EventLoop
    asyncio.set_event_loop(_shared_loop())


@cache
def _shared_loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


def run_awaiting(cell: Coroutine[Any, Any, Any]) -> Any:
    import asyncio  # noqa: F401 - its first import makes the loop

    task = _shared_loop().create_task(cell)
    try:
        return _shared_loop().run_until_complete(task)
    finally:
        # A task has its own copy of the context, where NumPy and decimal keep their settings.
        for variable, value in task.get_context().items():
            variable.set(value)
