"""A link's text: a version, name=value pairs, and an end that shows that none were cut off.

Few links hold anything to escape, so `urllib.parse`, which is slow to import, waits for one.
"""

from collections.abc import Mapping

from lab_core.kit.state.fields import Refused, quoted
from lab_core.kit.words import say

VERSION = "v2"
ENDS = {"v1": "", "v2": "&.end"}  # no field's name begins with a point, so no cut can end like this
LIMIT = 20_000
UNESCAPED = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-~:,")


def write_link(texts: Mapping[str, str]) -> str:
    link = f"{VERSION}&{write_query(texts)}{ENDS[VERSION]}"
    if len(link) > LIMIT:  # no later edit could open it
        raise Refused(say("link.too_full", limit=f"{LIMIT:,}"))
    return link


def read_link(link: str) -> dict[str, str]:
    if len(link) > LIMIT:
        raise Refused(say("link.too_long", limit=f"{LIMIT:,}"))
    version = link.partition("&")[0]
    if VERSION.startswith(version) and not link.endswith(ENDS[VERSION]):
        raise Refused(say("link.damaged", end=ENDS[VERSION]))
    if version not in ENDS:
        raise Refused(say("link.version", version=quoted(version), known=", ".join(ENDS)))
    return read_query(link.removeprefix(version).removesuffix(ENDS[version]))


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
