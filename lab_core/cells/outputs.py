"""What a run shows, in order and within limits. Each output holds one of Jupyter's MIME bundles."""

import codecs
import io
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from lab_core.cells.inert import HTML, with_own_pictures, without_scripts
from lab_core.cells.steady import as_on_a_terminal, steady
from lab_core.kit.figures.saved import content_of
from lab_core.kit.words import say

MOST_CHARACTERS = 100_000
MOST_LINES = 2_000
MOST_PIECES = 200
MOST_MARKUP = 5_000_000
TAG_COST = 100  # an element slows the page about as much as this many characters of a path
LONGEST_VALUE = 10_000

PLAIN = "text/plain"
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")  # as base 64
CONTROLS = "application/vnd.labpress.controls+json"  # see widgets/interacting.py
RICH = (CONTROLS, "text/html", "text/markdown", "text/latex", "image/svg+xml", *PICTURES)  # by rank
DRAWN = "drawn"  # in a figure's metadata: its numbers and words
PNG = re.compile(r"(?<=data:image/png;base64,)[\w+/=]+")
STREAMS = ("stdout", "stderr")

# Its "kind" is a stream, "value", "warning" or "error". It has "data", and perhaps "metadata".
type Output = dict[str, Any]


class Flood(BaseException):
    """Too much output. It is no Exception, so that `except Exception` does not swallow it."""


def text_output(kind: str, text: str) -> Output:
    return {"kind": kind, "data": {PLAIN: text}}


class Outputs:
    def __init__(self, muted: bool = False, listener: Callable[[str, str], None] | None = None):
        self._muted, self._listener = muted, listener
        self.clear()

    def clear(self, wait: bool = False) -> None:
        """With `wait`, the outputs stay until the next one comes."""
        self._doomed = wait
        if not wait:
            self._outputs: list[Output] = []
            self._named: dict[str, list[Output]] = {}
            self._characters = self._lines = self._markup = 0

    def write(self, kind: str, text: str) -> None:
        if self._muted or not text:
            return
        if self._doomed:
            self.clear()
        continues = kind in STREAMS and bool(self._outputs) and self._outputs[-1]["kind"] == kind
        try:
            self._count({PLAIN: text}, pieces=not continues)
        except Flood:
            self._outputs = self._outputs or [text_output(kind, _shortened(text))]
            raise
        if not continues:
            self._outputs.append(text_output(kind, ""))
        self._outputs[-1]["data"][PLAIN] += text
        if self._listener and kind in STREAMS:
            self._listener(kind, text)

    def show(self, data: Mapping[str, Any], metadata: Any = None, name: str | None = None) -> None:
        """A later `update` may replace an output that has a name."""
        if self._muted or not (output := _value(data, metadata))["data"]:
            return
        if self._doomed:
            self.clear()
        self._count(output["data"], pieces=1)
        self._outputs.append(output)
        self._named.setdefault(name or "", []).append(output)

    def update(self, data: Mapping[str, Any], metadata: Any, name: str) -> None:
        for output in self._named.get(name, ()):
            self._count(output["data"], pieces=0, sign=-1)
            self._count((fresh := _value(data, metadata))["data"], pieces=0)
            output.clear()
            output.update(fresh)

    def include(self, other: "Outputs") -> None:
        for output in other._outputs:
            if output["kind"] == "value":
                self.show(output["data"], output.get("metadata"))
            else:
                self.write(output["kind"], output["data"][PLAIN])

    def finished(self) -> list[Output]:
        return [
            output | {"data": {kind: _tidied(kind, text) for kind, text in output["data"].items()}}
            for output in self._outputs
        ]

    def _count(self, data: dict[str, str], pieces: int, sign: int = 1) -> None:
        for kind, text in data.items():
            if len(data) == 1 and kind == PLAIN:
                self._characters += sign * len(text)
                self._lines += sign * text.count("\n")
            else:
                self._markup += sign * (len(text) + TAG_COST * text.count("<"))
        too_much_text = self._characters > MOST_CHARACTERS or self._lines > MOST_LINES
        if too_much_text or self._markup > MOST_MARKUP or len(self._outputs) + pieces > MOST_PIECES:
            raise Flood


def text_stream(write: Callable[[str], None], name: str) -> io.TextIOWrapper:
    """A stream like sys.stdout, with its `buffer`, that hands on all that is written to it."""
    decode = codecs.getincrementaldecoder("utf-8")("replace").decode

    class Sink(io.RawIOBase):
        def writable(self) -> bool:
            return True

        def write(self, data: Any) -> int:
            write(decode(bytes(data)))
            return len(data)

        def close(self) -> None:
            """Later cells need it."""

    Sink.__module__, Sink.__qualname__ = "_io", "BufferedWriter"
    sink: Any = Sink()
    sink.name = f"<{name}>"
    return io.TextIOWrapper(sink, "utf-8", "replace", newline="\n", write_through=True)


def _value(data: Mapping[str, Any], metadata: Any) -> Output:
    """Only what a page can show, so that nothing is published unseen."""
    kinds = [kind for kind in (*RICH, PLAIN) if isinstance(data.get(kind), str | bytes)]
    texts = {kind: _text(kind, data[kind]) for kind in kinds}
    output: Output = {"kind": "value", "data": without_scripts(texts, data)}
    for kind in {*PICTURES, "image/svg+xml"}.intersection(kinds):
        facts = (metadata or {}).get(kind) or metadata or {}
        if DRAWN not in facts and kind == kinds[0]:
            with suppress(ValueError):
                drawn = content_of(b64decode(texts[kind]) if kind in PICTURES else texts[kind])
                facts = {**facts, DRAWN: drawn} if drawn is not None else facts
        keys = ("width", "height", "alt", DRAWN)
        if kept := {key: str(facts[key]) for key in keys if key in facts}:
            output.setdefault("metadata", {})[kind] = kept
    html = output["data"].get(HTML, "")
    with suppress(ValueError):  # its pictures are known by content too, as an animation's frame is
        if (drawn := PNG.sub(lambda png: content_of(b64decode(png[0])) or png[0], html)) != html:
            output.setdefault("metadata", {})[HTML] = {DRAWN: drawn}
    return output


def _text(kind: str, content: str | bytes) -> str:
    if isinstance(content, bytes):
        return (b64encode(content) if kind in PICTURES else content).decode(errors="replace")
    if kind == HTML:
        return with_own_pictures(content)
    return _shortened(content) if kind == PLAIN else content


def _tidied(kind: str, text: str) -> str:
    return as_on_a_terminal(text) if kind == PLAIN else text if kind in PICTURES else steady(text)


def _shortened(text: str) -> str:
    kept = "\n".join(text[:LONGEST_VALUE].split("\n")[: MOST_LINES // 10])
    left_out = len(text) - len(kept)
    return f"{kept}\n{say('cell.shortened', count=f'{left_out:,}')}" if left_out else text
