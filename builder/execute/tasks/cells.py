"""Run a page's cells in order."""

import json
from collections.abc import Iterator

from builder.execute.tasks.requests import ask
from lab_core.kit.replies.frames import Message


def run(requests: list[Message]) -> Iterator[Message]:
    for request in requests:
        yield json.loads(ask(request))
