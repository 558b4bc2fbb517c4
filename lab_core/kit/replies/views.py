"""From what a lab's `view` gives to a checked list of panels."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from lab_core.kit.display.panels import Panel
from lab_core.kit.figures.apart import drawing_for
from lab_core.kit.lab import Lab
from lab_core.kit.plot.figure import Plot
from lab_core.kit.plot.handles import Buttons, Draggable, Pick
from lab_core.kit.state.fields import Points


def panels_of[S](lab: Lab[S], state: S, result: object) -> list[Panel]:
    with drawing_for(lab):
        view = lab.view(state, result)
        given = [*view] if isinstance(view, Iterable) else [view]
    shown: list[Panel] = []
    for panel in given:
        if isinstance(panel, Plot):
            _check_handles(lab, panel)
        if isinstance(panel, Panel):
            shown.append(panel)
        elif panel is not None or view is None:
            raise TypeError(
                f"view gave a {type(panel).__name__}, but must return or yield panels "
                "such as Plot([Line(x, y)]) and Note(text), or Figure(figure) for Matplotlib"
            )
    return _named_apart(shown)


def _named_apart(panels: list[Any]) -> list[Panel]:
    """A drawing's files and its content go by its name, so no other panel may have that."""
    drawn = [panel.is_drawing for panel in panels]
    taken = {panel.name for panel, is_drawn in zip(panels, drawn, strict=True) if not is_drawn}
    for place, panel in enumerate(panels):
        if drawn[place]:
            name, count = panel.name, 1
            while name in taken:
                name = f"{panel.name}-{(count := count + 1)}"
            taken.add(name)
            panels[place] = panel if name == panel.name else replace(panel, name=name)
    return panels


def point_events(panels: list[Panel]) -> list[list[str]]:
    """What the buttons on the points of these panels send."""
    marks = [mark for panel in panels if isinstance(panel, Plot) for mark in panel.marks]
    buttons = [mark for mark in marks if isinstance(mark, Buttons)]
    return [["do", mark.action.__name__, key] for mark in buttons for key in mark.keys]


def _check_handles[S](lab: Lab[S], plot: Plot) -> None:
    """Otherwise a wrong name would show only under a reader's hand."""
    for mark in plot.marks:
        if isinstance(mark, Draggable | Pick):
            field = lab.schema.field(mark.field)
            if isinstance(mark, Draggable) and not isinstance(field, Points):
                raise TypeError(f"Draggable needs a points() field, and {mark.field} is not one")
        elif isinstance(mark, Buttons):
            name = mark.action.__name__
            if all(action.name != name for action in lab.actions):
                raise ValueError(f"Buttons needs Action({name}) among the lab's actions")
