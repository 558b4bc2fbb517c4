"""Libraries, adapted to a page. Some look for Jupyter to decide how to show their values."""

import sys
from functools import wraps
from typing import Any

from lab_core.cells.float_errors import warn_of_errstate
from lab_core.cells.widgets import stand_in_for_ipywidgets
from lab_core.kit.figures.preparing import prepare_matplotlib
from lab_core.kit.figures.saved import note_saved
from lab_core.kit.importing import after_import


def show_as_in_a_notebook() -> None:
    after_import("matplotlib.figure", note_saved)
    after_import("pandas", lambda pandas: pandas.set_option("display.max_columns", 20))
    after_import("sympy.interactive.printing", _typeset)
    if sys.platform == "emscripten":
        after_import("numpy", warn_of_errstate)
    prepare_matplotlib()
    stand_in_for_ipywidgets()
    # Its diagrams need style sheets.
    after_import("sklearn", lambda sklearn: sklearn.set_config(display="text"))


def _typeset(printing: Any) -> None:
    plain = printing.init_printing

    @wraps(plain)
    def init_printing(*values: Any, use_latex: object = None, **options: Any) -> None:
        """Any other way than "mathjax" makes pictures, with a program that a page lacks."""
        if len(values) < 4:  # else it is among them
            options["use_latex"] = use_latex is not False and "mathjax"
        plain(*values, **options)

    printing.init_printing = init_printing
