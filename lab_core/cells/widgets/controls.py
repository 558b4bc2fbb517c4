"""Controls with the defaults, limits and types of those in ipywidgets.

Each tells the page what to draw (`described`), takes what the reader made of that (`read`), and
lists some such texts for the build to try (`samples`).
"""

from collections.abc import Callable, Iterable, Mapping
from math import log
from operator import eq
from types import SimpleNamespace as Looks
from typing import Any

from traitlets import TraitError

from lab_core.cells.obstacles import NoWidget, Unreadable
from lab_core.kit.state.fields import quoted, read_number, write_number
from lab_core.kit.words import say

__all__ = ["Looks"]  # any settings of a layout or a style, which the page's own replace

type Description = dict[str, Any]

MOST_STOPS = 1000  # of a logarithmic slider, whose every value is sent to the page
LONGEST_NUMBER = 11  # characters


class fixed:
    """An argument that gets no control."""

    def __init__(self, value: Any, **_: object) -> None:
        self.value = value


class Control:
    description = ""
    disabled = False
    _value: Any

    def __init__(self, value: object = None, **settings: object) -> None:
        self.layout, self.style = Looks(), Looks()
        vars(self).update(settings)
        if value is not None:
            self.value = value

    @property
    def value(self) -> Any:
        return self._limited(self._value)

    @value.setter
    def value(self, value: object) -> None:
        self._value = self._checked(value)

    def _checked(self, value: Any) -> Any:
        raise NotImplementedError

    def _limited(self, value: Any) -> Any:
        return value

    def described(self) -> Description:
        raise NotImplementedError

    def read(self, text: str) -> None:
        self.value = text

    def samples(self) -> list[str]:
        return []

    def observe(self, *_: object, **__: object) -> None:
        raise NoWidget.named("observe")

    def _ipython_display_(self) -> None:
        raise NoWidget(say("cell.lone_widget"))


class Text(Control):
    _value = ""

    def _checked(self, value: Any) -> str:
        if not isinstance(value, str):
            raise TraitError(f"the value of a Text is a string, not {value!r}")
        return value

    def described(self) -> Description:
        return {"type": "box", "text": self.value}


class Checkbox(Control):
    _value = False

    def _checked(self, value: Any) -> bool:
        if not (isinstance(value, int) and value in (0, 1)):
            raise TraitError(f"the value of a Checkbox is True or False, not {value!r}")
        return bool(value)

    def described(self) -> Description:
        return {"type": "toggle", "text": str(self.value)}

    def read(self, text: str) -> None:
        self.value = text == "True"

    def samples(self) -> list[str]:
        return [str(not self.value)]


class FloatText(Control):
    kind: type = float
    _value: float = 0.0

    def _checked(self, value: Any) -> Any:
        return self.kind(value)

    def described(self) -> Description:
        return {"type": "box", "text": _brief(self.value)}

    def read(self, text: str) -> None:
        number = read_number(text, whole=self.kind is int)
        if not isinstance(number, int | float) or (self.kind is int and number % 1):
            key = "cell.no_whole_number" if self.kind is int else "cell.no_number"
            raise Unreadable(say(key, label=self.description, text=quoted(text)))
        self.value = number


class IntText(FloatText):
    kind, _value = int, 0


class FloatSlider(FloatText):
    min: float = 0.0
    max: float = 100.0
    step: float | None = 0.1

    def __init__(self, value: object = None, **settings: object) -> None:
        super().__init__(value, **settings)
        self.min, self.max = self.kind(self.min), self.kind(self.max)
        self.step = self.step and self.kind(self.step)
        if self.min > self.max:
            raise TraitError("setting min > max")

    def _ends(self) -> tuple[float, float]:
        return self.kind(self.min), self.kind(self.max)

    def _limited(self, value: Any) -> Any:
        low, high = self._ends()
        return min(max(value, low), high)

    def _step(self) -> float:
        return self.step or (1 if self.kind is int else (self.max - self.min) / 100 or 1)

    def described(self) -> Description:
        limits = {"min": self.min, "max": self.max, "step": self._step(), "place": self.value}
        written = {name: write_number(number) for name, number in limits.items()}
        return super().described() | {"type": "slider"} | written

    def samples(self) -> list[str]:
        low, high = self._ends()
        near = self.value + self._step() * (1 if self.value < high else -1)
        return [_written(number) for number in (near, low, high)]


class IntSlider(FloatSlider):
    kind, _value, step = int, 0, 1

    def __init__(self, value: object = None, *limits: object, **settings: object) -> None:
        settings |= zip(("min", "max", "step"), limits, strict=False)
        super().__init__(value, **{key: each for key, each in settings.items() if each is not None})


class FloatLogSlider(FloatSlider):
    """Its `min`, `max` and `step` are exponents."""

    _value, max, base = 1.0, 4.0, 10.0

    def _ends(self) -> tuple[float, float]:
        return float(self.base) ** self.min, float(self.base) ** self.max

    def _stops(self) -> list[float]:
        step = max(self._step(), (self.max - self.min) / MOST_STOPS)
        places = range(1 + int((self.max - self.min) / step + 1e-9))
        return [float(self.base) ** round(self.min + place * step, 12) for place in places]

    def described(self) -> Description:
        stops = self._stops()
        nearest = min(stops, key=lambda stop: abs(log(stop / self.value)))
        listed = {"stops": [*map(repr, stops)], "labels": [*map(_brief, stops)]}
        place = stops.index(nearest)
        return {"type": "slider", "text": _brief(self.value), "place": place} | listed


class Dropdown(Control):
    def __init__(self, *, equals: Callable[[Any, Any], Any] = eq, **settings: Any) -> None:
        self.equals, self.options = equals, settings.pop("options", ())
        choice = {key: settings.pop(key) for key in ("index", "label", "value") if key in settings}
        super().__init__(**settings)
        for key, chosen in choice.items():
            setattr(self, key, chosen)
        if self.index is not None and not 0 <= self.index < len(self._pairs):
            raise TraitError("Invalid selection: index out of bounds")

    @property
    def options(self) -> Any:
        return self._options

    @options.setter
    def options(self, options: Iterable[Any]) -> None:
        """They are values, or all are pairs of a label and a value."""
        self._options = options if isinstance(options, Mapping) else tuple(options)
        items = [*(options.items() if isinstance(options, Mapping) else self._options)]
        paired = all(isinstance(item, list | tuple) and len(item) == 2 for item in items)
        self._pairs = [(str(item[0]), item[1]) if paired else (str(item), item) for item in items]
        self.index: int | None = 0 if items else None

    @property
    def value(self) -> Any:
        return None if self.index is None else self._pairs[self.index][1]

    @value.setter
    def value(self, value: object) -> None:
        self._choose(value, (self.equals(each, value) for _, each in self._pairs))

    @property
    def label(self) -> str | None:
        return None if self.index is None else self._pairs[self.index][0]

    @label.setter
    def label(self, label: object) -> None:
        self._choose(label, (each == label for each, _ in self._pairs))

    def _choose(self, wanted: object, matches: Iterable[object]) -> None:
        place = None if wanted is None else next((n for n, hit in enumerate(matches) if hit), -1)
        if place == -1:
            raise TraitError(f"Invalid selection: {wanted!r} is not among the options")
        self.index = place

    def described(self) -> Description:
        labels = [label for label, _ in self._pairs]
        return {"type": "menu", "text": self.label or "", "labels": labels, "place": self.index}

    def read(self, text: str) -> None:
        if 0 <= int(text) < len(self._pairs):
            self.index = int(text)

    def samples(self) -> list[str]:
        return [str(place) for place in range(len(self._pairs)) if place != self.index]


class SelectionSlider(Dropdown):
    def described(self) -> Description:
        if self.index is None:
            raise TraitError("a SelectionSlider needs options, and a value among them")
        return super().described() | {"type": "slider"}


def _written(number: float) -> str:
    """Without the last digits of a sum such as 0.1 + 0.2."""
    return write_number(number if isinstance(number, int) else float(f"{number:.14g}"))


def _brief(number: float) -> str:
    """To fit its box, where an exponent must not be cut off."""
    text = _written(number)
    return text if isinstance(number, int) or len(text) <= LONGEST_NUMBER else f"{number:.4g}"
