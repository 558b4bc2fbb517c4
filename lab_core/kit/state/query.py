"""A link's name=value pairs.

Few links hold anything to escape, so `urllib.parse`, which is slow to import, waits for one.
"""

from collections.abc import Mapping

UNESCAPED = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-~:,")


def write_query(texts: Mapping[str, str]) -> str:
    return "&".join(f"{_escaped(name)}={_escaped(text)}" for name, text in texts.items())


def read_query(query: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    return {_unescaped(name): _unescaped(text) for name, _, text in pairs}


def _escaped(text: str) -> str:
    if UNESCAPED.issuperset(text):
        return text
    from urllib.parse import quote_plus

    return quote_plus(text, safe=":,")


def _unescaped(text: str) -> str:
    if UNESCAPED.issuperset(text):
        return text
    from urllib.parse import unquote_plus

    return unquote_plus(text)
