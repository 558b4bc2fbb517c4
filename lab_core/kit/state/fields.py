"""The kinds of value a state can hold: what each accepts, and how it is written as text.

Controls, links and the command line all pass through these, so each rule stands once.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import isfinite
from typing import Any, Literal, TypedDict, Unpack

from lab_core.kit.display.tex import label_text, vouched
from lab_core.kit.options import one_of
from lab_core.kit.words import say

NUMERAL = r"[-+]?(\d{1,40}\.?\d{0,40}|\.\d{1,40})([eE][-+]?\d{1,3})?"
GROUPED = r"[-+]?[1-9]\d{0,2}([, \u00a0\u2009\u202f]\d{3})+(\.\d*)?"  # as in 10,000 and 10 000
EXPONENTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
QUOTED_LENGTH = 40

type Labels = Mapping[str, str]


class Refused(ValueError):
    """Input that a lab does not accept. The reader sees the message, and the state stays."""


class Unusable(Refused):
    """A state with no result that the page keeps all the same, since another edit can mend it.

    Any `panels` are shown in place of the message, to help the reader with that edit.
    """

    def __init__(self, message: str, panels: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.panels = panels


def quoted(value: object) -> str:
    text = json.dumps(
        value[: QUOTED_LENGTH + 1] if isinstance(value, str) else value,
        ensure_ascii=False,
        default=str,
    )
    return text if len(text) <= QUOTED_LENGTH else text[:QUOTED_LENGTH] + "…"


def plain(value: Any) -> Any:
    """NumPy's scalars and arrays, which a default or an action may give, as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value


class Common(TypedDict, total=False):
    label: str
    help: str  # a line under the control
    when: Callable[[Any], bool]  # the control shows only in states where this holds
    hidden: bool  # no control at all
    private: bool  # never enters a link
    folded: bool  # the control sits under "More settings"


class Playable(Common, total=False):
    play: bool | Literal["loop", "once"]  # True loops
    seconds: float  # for one pass along the slider


class Field:
    name = ""  # set by the state that holds the field

    def __init__(self, **common: Unpack[Common]) -> None:
        self.common = common

    @property
    def label(self) -> str:
        return self.common.get("label") or self.name.replace("_", " ").capitalize()

    @property
    def plain_label(self) -> str:
        with vouched():
            return label_text(self.label)

    def accepts(self) -> str:
        raise NotImplementedError

    def convert(self, value: Any) -> Any:
        """The state's form of a JSON value, or None if it is not acceptable."""
        raise NotImplementedError

    def read(self, text: str) -> object:
        """The JSON value that a control's or a link's text stands for."""
        return text

    def write(self, value: Any) -> str:
        return str(value)

    def check(self, value: object) -> Any:
        converted = self.convert(value := plain(value))
        if converted is None:
            raise self.refusal(value)
        return converted

    def refusal(self, value: object) -> Refused:
        shown = quoted(value)
        return Refused(
            say(
                "field.refused",
                label=self.plain_label,
                name=self.name,
                accepts=self.accepts(),
                value=shown,
            )
        )


@lru_cache(maxsize=64)  # each edit reads a whole link again
def read_number(text: str, whole: bool = False) -> object:
    """Also as a lab writes numbers: −2, 10,000 and 1.5×10⁻⁸. Any other text stays text."""
    numeral = text.strip()
    if whole and "." in numeral and re.fullmatch(r"[-+−]?[1-9]\d{0,2}\.000", numeral):
        return text  # 10.000 is ten in some countries, and ten thousand in others
    if "," in numeral or " " in numeral or not numeral.isascii():  # spares most edits the patterns
        may_be_decimal = not whole and numeral.count(",") == 1 and "." not in numeral  # 1,500
        if re.fullmatch(GROUPED, numeral.replace("−", "-")) and not may_be_decimal:
            numeral = "".join(numeral.replace(",", " ").split())
        if power := re.fullmatch("(?:(.+)×|([-−]?))10(⁻?[⁰¹²³⁴-⁹]+)", numeral):
            numeral = f"{power[1] or power[2] + '1'}e{power[3].translate(EXPONENTS)}"
        numeral = numeral.replace("−", "-")
    if not re.fullmatch(NUMERAL, numeral, re.ASCII):
        return text
    if numeral.lstrip("+-").isdigit():
        return int(numeral)
    return float(numeral) if isfinite(float(numeral)) else text


def write_number(value: float) -> str:
    return str(value).removesuffix(".0")


def within(value: Any, low: float, high: float) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and low <= value <= high


class Number(Field):
    def __init__(
        self,
        low: float,
        high: float,
        whole: bool,
        step: float | None,
        stops: Callable[[Any], Sequence[float]] | None,
        play: bool | str = False,
        seconds: float | None = None,
        **common: Unpack[Common],
    ) -> None:
        super().__init__(**common)
        self.play, self.seconds = "loop" if play is True else play, seconds
        if self.play:
            one_of(("loop", "once"), "way to play", self.play)
        if seconds is not None and not (self.play and within(seconds, 0.001, 1e6)):
            raise ValueError("`seconds` is a positive number, for a field with `play`")
        self.low, self.high, self.whole, self.step, self.stops = low, high, whole, step, stops

    def accepts(self) -> str:
        kind = "field.whole" if self.whole else "field.number"
        return say(kind, low=write_number(self.low), high=write_number(self.high))

    def convert(self, value: Any) -> float | None:
        if not within(value, self.low, self.high):
            return None
        if self.whole:
            return int(value) if value == int(value) else None
        return float(value) + 0.0  # -0.0 would make a second state of the same value

    def read(self, text: str) -> object:
        return read_number(text, self.whole)

    def write(self, value: float) -> str:
        return write_number(value)


class Seed(Number):
    def __init__(self, **common: Unpack[Common]) -> None:
        super().__init__(0, 0xFFFFFFFF, True, 1, None, **common)


class Choice(Field):
    def __init__(self, options: Labels, **common: Unpack[Common]) -> None:
        super().__init__(**common)
        with vouched():  # a menu holds only plain text
            self.options = {name: label_text(label) for name, label in options.items()}

    def accepts(self) -> str:
        return say("field.choice", options=", ".join(self.options))

    def convert(self, value: Any) -> str | None:
        return value if isinstance(value, str) and value in self.options else None


class Toggle(Field):
    def accepts(self) -> str:
        return say("field.toggle")

    def convert(self, value: Any) -> bool | None:
        return value if isinstance(value, bool) else None

    def read(self, text: str) -> object:
        return {"true": True, "false": False}.get(text, text)

    def write(self, value: bool) -> str:
        return "true" if value else "false"


class Text(Field):
    """Free text. With `options`, a menu of what suits the state."""

    def __init__(
        self, limit: int, options: Callable[[Any], Labels] | None, **common: Unpack[Common]
    ) -> None:
        super().__init__(**common)
        self.limit, self.options = limit, options

    def accepts(self) -> str:
        return say("field.text", limit=f"{self.limit:,}")

    def convert(self, value: Any) -> str | None:
        return value if isinstance(value, str) and len(value) <= self.limit else None


class File(Text):
    """The text of a file that the reader picks, drops or pastes. It is always private."""

    def __init__(
        self, limit: int, decode: Callable[[bytes], str], name_in: str, **common: Unpack[Common]
    ) -> None:
        common["private"] = True
        super().__init__(limit, None, **common)
        self.decode, self.name_in = decode, name_in

    def changes(self, text: str, file_name: str = "") -> dict[str, str]:
        """The text, and with it the file's name if the state has a field for that."""
        return {self.name: text} | ({self.name_in: file_name} if self.name_in else {})

    def accepts(self) -> str:
        return say("field.file", megabytes=f"{self.limit / 1e6:.3g}")

    def load(self, data: bytes) -> str:
        if len(data) > self.limit:
            raise Refused(
                say(
                    "field.too_large",
                    label=self.plain_label,
                    name=self.name,
                    accepts=self.accepts(),
                )
            )
        return self.decode(data)


class Assignment(Field):
    """Some of `keys`, each given one of `values`. As text: key:value,key:value."""

    def __init__(
        self, keys: Sequence[str], values: Sequence[str], **common: Unpack[Common]
    ) -> None:
        common["hidden"] = True
        super().__init__(**common)
        self.keys, self.values = keys, values

    def accepts(self) -> str:
        first, last, values = self.keys[0], self.keys[-1], ", ".join(self.values)
        return say("field.assignment", first=first, last=last, values=values)

    def convert(self, value: Any) -> dict[str, str] | None:
        if not isinstance(value, dict):
            return None
        if not all(key in self.keys and given in self.values for key, given in value.items()):
            return None
        return {key: value[key] for key in self.keys if key in value}

    def read(self, text: str) -> object:
        return dict(pair.partition(":")[::2] for pair in text.split(",") if pair)

    def write(self, value: dict[str, str]) -> str:
        return ",".join(f"{key}:{given}" for key, given in value.items())


class Points(Field):
    """Points inside a box, for a plot's `Draggable` mark. As text: x:y,x:y."""

    LIMIT = 200

    def __init__(
        self, x: tuple[float, float], y: tuple[float, float], **common: Unpack[Common]
    ) -> None:
        common["hidden"] = True
        super().__init__(**common)
        self.x, self.y = x, y

    def accepts(self) -> str:
        return say("field.points", limit=self.LIMIT, x=list(self.x), y=list(self.y))

    def convert(self, value: Any) -> tuple[tuple[float, float], ...] | None:
        if not isinstance(value, list | tuple) or len(value) > self.LIMIT:
            return None
        for point in value:
            is_pair = isinstance(point, list | tuple) and len(point) == 2
            if not (is_pair and within(point[0], *self.x) and within(point[1], *self.y)):
                return None
        return tuple((x + 0.0, y + 0.0) for x, y in value)

    def read(self, text: str) -> object:
        return [list(map(read_number, point.split(":"))) for point in text.split(",") if point]

    def write(self, value: Sequence[tuple[float, float]]) -> str:
        return ",".join(f"{write_number(x)}:{write_number(y)}" for x, y in value)
