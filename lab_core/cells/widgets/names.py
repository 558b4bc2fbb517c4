"""What `ipywidgets` holds. All of its names can be imported, but some refuse to be used."""

from typing import Any

from lab_core.cells.obstacles import NoWidget
from lab_core.cells.widgets import controls
from lab_core.cells.widgets.interacting import Interact, interactive

SAME_AS = {
    "BoundedIntText IntSlider": controls.IntSlider,
    "BoundedFloatText FloatSlider": controls.FloatSlider,
    "FloatLogSlider": controls.FloatLogSlider,
    "IntText": controls.IntText,
    "FloatText": controls.FloatText,
    "Dropdown RadioButtons Select ToggleButtons": controls.Dropdown,
    "SelectionSlider": controls.SelectionSlider,
    "Checkbox ToggleButton": controls.Checkbox,
    "Text": controls.Text,
    "Layout SliderStyle Style ToggleButtonsStyle": controls.Looks,
    "fixed": controls.fixed,
    "interactive": interactive,
    "interact": Interact(),
    "interact_manual": Interact().options(manual=True),
}
OTHERS = """
    Accordion AppLayout Audio Box Button ButtonStyle CallbackDispatcher Color ColorPicker
    ColorsInput Combobox Controller CoreWidget DOMWidget DatePicker Datetime DatetimePicker
    FileUpload FloatProgress FloatRangeSlider FloatsInput GridBox GridspecLayout HBox HTML HTMLMath
    Image IntProgress IntRangeSlider IntsInput Label NaiveDatetimePicker NumberFormat Output
    Password Play SelectMultiple SelectionRangeSlider Stack Tab TagsInput Textarea TimePicker
    TwoByTwoLayout TypedTuple VBox Valid ValueWidget Video Widget dlink interactive_output jsdlink
    jslink link register widget_serialization
"""


def _refusing(name: str) -> type:
    """A class, since modules derive their own from these as they are imported."""

    def refuse(*_: object, **__: object) -> None:
        raise NoWidget.named(name)

    return type(name, (), {"__new__": refuse})


NAMES: dict[str, Any] = {name: _refusing(name) for name in OTHERS.split()}
NAMES |= {name: thing for names, thing in SAME_AS.items() for name in names.split()}
