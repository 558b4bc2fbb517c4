"""What a run shows: its text and its panels, in order and within limits."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lab_core.kit.display.panels import Download, Panel
from lab_core.kit.words import say

MOST_CHARACTERS = 100_000
MOST_LINES = 2_000
MOST_PIECES = 200
MOST_MARKUP = 5_000_000
TAG_COST = 100  # an element slows the page about as much as this many characters of a path
LONGEST_VALUE = 10_000

ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]{5,}")
OVERWRITTEN = re.compile(r"^.*\r(?=.)", re.MULTILINE)  # as by a progress bar
TERMINAL_CODES = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]")
FOLDER, PAGE_FOLDER = str(Path.cwd()), "/project"
STREAMS = ("stdout", "stderr")

type Output = dict[str, str]  # its "kind" and its "text"


class Flood(BaseException):
    """Too much output. It is no Exception, so that `except Exception` does not swallow it."""


class Outputs:
    def __init__(self, listener: Callable[[Output], object] | None = None) -> None:
        self.muted = False
        self._listener = listener
        self._pieces: list[tuple[str, list[str]]] = []
        self._characters = self._lines = self._markup = 0

    def add(self, kind: str, text: str) -> None:
        if self.muted or not text:
            return
        continues = kind in STREAMS and bool(self._pieces) and self._pieces[-1][0] == kind
        if kind == "panel":
            self._markup += len(text) + TAG_COST * text.count("<")
        else:
            self._characters += len(text)
            self._lines += text.count("\n")
        room = MOST_PIECES + continues > len(self._pieces) and self._markup <= MOST_MARKUP
        if not room or self._characters > MOST_CHARACTERS or self._lines > MOST_LINES:
            if room and kind in STREAMS and not self._pieces:
                self._pieces.append((kind, [_shortened(text)]))
            raise Flood
        if not continues:
            self._pieces.append((kind, []))
        self._pieces[-1][1].append(text)
        if self._listener and kind in STREAMS:
            self._listener({"kind": kind, "text": text})

    def display(self, *values: object) -> None:
        """Draw each panel of the kit, and print any other value."""
        for value in () if self.muted else values:
            several = isinstance(value, list | tuple) and value and all(map(_is_panel, value[:50]))
            if several:
                self.display(*value)  # type: ignore[misc]
            elif _is_panel(value):
                self.add("panel", _drawing(value))
            else:
                self.add("value", _shortened(repr(value)))

    def finished(self) -> list[Output]:
        return [
            {"kind": kind, "text": "".join(texts) if kind == "panel" else steady("".join(texts))}
            for kind, texts in self._pieces
        ]


class Stream(io.TextIOBase):
    """Stands in for sys.stdout or sys.stderr. Code that keeps it still reaches the current run."""

    encoding = "utf-8"
    outputs = Outputs()

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        Stream.outputs.add(self._kind, text)
        return len(text)

    def close(self) -> None:
        """Later runs need it."""


def display(*values: object) -> None:
    """Show values in the middle of a cell, as its last expression is shown."""
    Stream.outputs.display(*values)


def steady(text: str) -> str:
    """The text without what changes from run to run, or that no page can hold."""
    text = ADDRESS.sub("…", text).replace(FOLDER, PAGE_FOLDER)
    text = TERMINAL_CODES.sub("", OVERWRITTEN.sub("", text.replace("\r\n", "\n")))
    return text.encode(errors="replace").decode()


def _shortened(text: str) -> str:
    kept = "\n".join(text[:LONGEST_VALUE].split("\n")[: MOST_LINES // 10])
    left_out = len(text) - len(kept)
    return f"{kept}\n{say('cell.shortened', count=f'{left_out:,}')}" if left_out else text


def _is_panel(value: object) -> bool:
    return isinstance(value, Panel) and not isinstance(value, Download)


def _drawing(panel: Any) -> str:
    from lab_core.kit.plot.figure import Plot  # most cells draw nothing

    return panel.still(downloads=False) if isinstance(panel, Plot) else str(panel.html())
