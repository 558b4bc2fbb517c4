"""The page's own `ipywidgets`: `interact` and the controls that it takes.

The real library needs a kernel that talks to Jupyter. Here a control only describes itself to the
page, and the page asks for a call of the function with other values.
"""

import re
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from typing import Any

MODULES = re.compile(r"ipywidgets(\.widgets)?(\.interaction|\.widget_[a-z]+)?")


def stand_in_for_ipywidgets() -> None:
    sys.meta_path.insert(0, _Importer())


class _Importer:
    """Gives all the names, whichever of the library's modules is asked for."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not MODULES.fullmatch(name):
            return None
        return ModuleSpec(name, self, origin=__file__, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual kind will do."""

    def exec_module(self, module: Any) -> None:
        names = import_module(f"{__name__}.names").NAMES | {"widgets": module}
        vars(module).update(names, __all__=[*names], __version__="8.1.0")
