"""A link's text: a version, name=value pairs, and an end that shows that none were cut off.

Few links hold anything to escape, so `urllib.parse`, which is slow to import, waits for one.
"""

from collections.abc import Mapping

from lab_core.kit.state.fields import Refused, quoted
from lab_core.kit.words import say

VERSION = "v2"
VERSIONS = ("v1", VERSION)  # the first had no end
END = "&.end"  # no field's name begins with a point, so no cut can end like this
LIMIT = 20_000
UNESCAPED = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-~:,")


def write_link(texts: Mapping[str, str]) -> str:
    link = f"{VERSION}&{write_query(texts)}{END}"
    if len(link) > LIMIT:  # no later edit could open it
        raise Refused(say("link.too_full", limit=f"{LIMIT:,}"))
    return link


def read_link(link: str) -> dict[str, str]:
    if len(link) > LIMIT:
        raise Refused(say("link.too_long", limit=f"{LIMIT:,}"))
    version = link.partition("&")[0]
    pairs, end, rest = link.removeprefix(version).partition(END)
    # A mail program may take in the punctuation after a link. That does no harm, unlike a setting.
    if "=" in rest or (VERSION.startswith(version) and not end):
        raise Refused(say("link.damaged", end=END))
    if version not in VERSIONS:
        raise Refused(say("link.version", version=quoted(version), known=", ".join(VERSIONS)))
    return read_query(pairs)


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
