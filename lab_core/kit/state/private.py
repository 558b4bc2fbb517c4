"""A state's private values. They may be megabytes, so the page sends them once, under a number."""

from typing import Any

_newest: dict[str, tuple[int, dict[str, Any]]] = {}  # by lab


class NotKept(Exception):
    """The request gives only the number of values that are not here. It must be sent in full."""


def private_values(request: dict[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = request.get("private", {})
    if "private_number" not in request:
        return values
    if "private" in request:
        _newest[request["lab"]] = request["private_number"], values
    number, values = _newest.get(request["lab"], (None, values))
    if number != request["private_number"]:
        raise NotKept
    return values
