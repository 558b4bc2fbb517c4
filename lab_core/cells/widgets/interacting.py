"""`interact`: a function, its controls, and the output that answers them.

While its cell runs, the function is called at the defaults. When a reader moves a control, the page
goes back to the state after that cell, asks `answer` for one more call, and discards what that did.

Among a cell's outputs, a bundle of type CONTROLS describes the controls. What the function showed
follows it, up to a bundle of that type which holds null.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from lab_core.cells.obstacles import NoWidget
from lab_core.cells.outputs import CONTROLS, PLAIN, Outputs
from lab_core.cells.widgets.abbreviations import arguments_of
from lab_core.cells.widgets.controls import Control, Looks
from lab_core.kit.words import say

type Message = dict[str, Any]

_shown: defaultdict[str, list["interactive"]] = defaultdict(list)  # by the cell that shows them


class interactive:
    _calling = False  # whether any one's function is running

    def __init__(
        self, function: Callable[..., Any], options: Mapping[str, Any] = {}, /, **given: Any
    ) -> None:
        if interactive._calling:
            raise NoWidget(say("cell.nested_interact"))
        given.pop("clear_output", None)  # an output always gives way to the next
        self.f, self._options = function, options
        self._arguments = arguments_of(function, given)
        self._controls = {n: c for n, c in self._arguments.items() if isinstance(c, Control)}
        self.layout, self.out = Looks(), Looks(layout=Looks())
        self.children = (*self._controls.values(), self.out)
        self.kwargs: dict[str, Any] = {}
        self.result: Any = None
        self._answer, self._answered = Outputs(), self._described()
        if not options.get("manual"):
            self.update()

    def update(self) -> None:
        """What the function shows is kept apart, to be shown with the controls."""
        shell = _shell()
        _show_figures()
        cells_own, self._answered = shell.outputs, self._described()
        shell.outputs = self._answer = Outputs()
        self.kwargs = {name: argument.value for name, argument in self._arguments.items()}
        interactive._calling = True
        try:
            self.result = self.f(**self.kwargs)
            _show_figures()
            if self._options.get("auto_display") and self.result is not None:
                display(self.result)
        finally:
            shell.outputs, interactive._calling = cells_own, False

    def _ipython_display_(self) -> None:
        if self._answered != self._described() and not self._options.get("manual"):
            self.update()  # the code has set a control since
        shell = _shell()
        _shown[shell.cell_name].append(self)
        self._show_controls(len(_shown[shell.cell_name]) - 1)
        self._show_answer()

    def _described(self) -> list[Message]:
        return [
            {"name": name, "label": str(each.description), "disabled": bool(each.disabled)}
            | each.described()
            for name, each in self._controls.items()
        ]

    def _show_controls(self, number: int) -> None:
        controls = self._described()
        button = self._options.get("manual") and self._options.get("manual_name", "Run Interact")
        facts = {"number": number, "controls": controls, "button": button or ""}
        facts["label"] = say("cell.controls", name=_shell().cell_name)
        settings = ", ".join(f"{each['label']} = {each['text']}" for each in controls)
        _shell().outputs.show({CONTROLS: json.dumps(facts, ensure_ascii=False), PLAIN: settings})

    def _show_answer(self) -> None:
        _shell().outputs.include(self._answer)
        _shell().outputs.show({CONTROLS: "null"})


class Interact:
    """`interact`, which serves as a function and as a decorator, with arguments or without."""

    def __init__(self, options: Mapping[str, Any] = {}, given: Mapping[str, Any] = {}) -> None:
        self._options, self._given = {"auto_display": True, **options}, given

    def options(self, **options: Any) -> "Interact":
        if unknown := options.keys() - {"manual", "manual_name", "auto_display"}:
            raise ValueError(f"invalid option {min(unknown)!r}")
        return Interact(self._options | options, self._given)

    def __call__(self, function: Any = None, /, **given: Any) -> Any:
        given = {**self._given, **given}
        if function is None:
            return Interact(self._options, given)
        widget = interactive(function, self._options, **given)
        with suppress(AttributeError):  # a method takes none
            function.widget = widget
        widget._ipython_display_()
        return function


def answer(cell: str, move: Message, outputs: Outputs) -> None:
    """Show the `number`-th controls of the cell with these `texts`, and what its function does."""
    shell = _shell()
    shell.cell_name, shell.outputs = cell, outputs
    if move["number"] >= len(_shown[cell]):
        raise NoWidget(say("cell.controls_gone"))
    widget = _shown[cell][move["number"]]
    for name in move["texts"].keys() & widget._controls.keys():
        widget._controls[name].read(move["texts"][name])
    widget._show_controls(move["number"])
    try:
        with shell.builtin_trap:
            widget.update()
    finally:
        widget._show_answer()


def moves_to_try(cell: str) -> Iterator[Message]:
    """Every control moves in each, so that few calls see every option of every menu."""
    for number, widget in enumerate(_shown[cell]):
        samples = {n: each.samples() for n, each in widget._controls.items() if not each.disabled}
        defaults = [(each, dict(vars(each))) for each in (widget, *widget._controls.values())]
        for texts in [*zip_longest(*samples.values())] or [()]:
            pairs = zip(samples, texts, strict=False)
            chosen = {name: text for name, text in pairs if text is not None}
            yield {"number": number, "texts": chosen, "manual": bool(widget._options.get("manual"))}
        for each, state in defaults:
            each.__dict__ = state


def _shell() -> Any:
    return get_ipython()


def _show_figures() -> None:
    if inline := sys.modules.get("matplotlib_inline.backend_inline"):
        inline.flush_figures()
