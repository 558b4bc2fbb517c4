"""Requests of the protocol, just as the page would make them."""

import json
from collections.abc import Iterator

from lab_core.kit.lab import finish
from lab_core.kit.protocol import respond
from lab_core.kit.replies.frames import Message


def ask(request: Message) -> str:
    return finish(respond(json.dumps(request)))


def answer(request: Message) -> Iterator[Message]:
    yield json.loads(ask(request))
