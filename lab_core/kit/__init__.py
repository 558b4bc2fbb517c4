"""What every lab is made of. A lab imports all it needs from here.

Names load on first use, so that the builder can read the kit's words without importing NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_MODULES = {
    "state.declare": (
        "assignment choice file integer log_number log_stops number points seed text toggle"
    ),
    "state.fields": "Refused Unusable",
    "lab": "Action Lab Progress finish",
    "display.numbers": "approx exact rounded",
    "display.panels": "Download Menu Note Panel Readout Table",
    "figures.panel": "Figure",
    "plot.annotation": "Annotation",
    "plot.figure": "Plot",
    "plot.handles": "Buttons Draggable Pick",
    "plot.heat_map": "HeatMap",
    "plot.histogram": "Histogram",
    "plot.marks": "Area Bar Line Mark Rule Scatter Stem",
    "plot.paint": "Colour Shape",
    "plot.scales": "Axis",
    "display.spreadsheet": "csv_text",
    "display.audio": "Audio",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if TYPE_CHECKING:
    from lab_core.kit.display.audio import *  # noqa: F403
    from lab_core.kit.display.numbers import *  # noqa: F403
    from lab_core.kit.display.panels import *  # noqa: F403
    from lab_core.kit.display.spreadsheet import *  # noqa: F403
    from lab_core.kit.figures.panel import Figure  # noqa: F401
    from lab_core.kit.lab import *  # noqa: F403
    from lab_core.kit.plot.annotation import *  # noqa: F403
    from lab_core.kit.plot.figure import *  # noqa: F403
    from lab_core.kit.plot.handles import *  # noqa: F403
    from lab_core.kit.plot.heat_map import *  # noqa: F403
    from lab_core.kit.plot.histogram import *  # noqa: F403
    from lab_core.kit.plot.marks import *  # noqa: F403
    from lab_core.kit.plot.paint import *  # noqa: F403
    from lab_core.kit.plot.scales import *  # noqa: F403
    from lab_core.kit.state.declare import *  # noqa: F403
    from lab_core.kit.state.fields import *  # noqa: F403
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"lab_core.kit has no {name!r}; it has {', '.join(__all__)}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
