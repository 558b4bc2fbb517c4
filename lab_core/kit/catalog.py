"""Finding a lab by name: the project's labs/NAME.py, or else one that comes with labpress."""

from importlib import import_module
from pathlib import Path
from typing import Any

from lab_core.kit.figures.apart import import_lab
from lab_core.kit.lab import Lab
from lab_core.kit.state.fields import Refused, quoted
from lab_core.kit.words import say

_found: dict[str, Lab[Any]] = {}


def lab_modules() -> dict[str, str]:
    [ours] = import_module("lab_core.labs").__path__  # in the page, this fetches them
    return _modules_in("lab_core.labs", Path(ours)) | _modules_in("labs", Path("labs"))


def _modules_in(package: str, folder: Path) -> dict[str, str]:
    entries = sorted(folder.iterdir()) if folder.is_dir() else []
    names = [e.stem for e in entries if e.suffix == ".py" or (e / "__init__.py").exists()]
    return {name: f"{package}.{name}" for name in names if not name.startswith("_")}


def find_lab(name: object) -> Lab[Any]:
    if not (isinstance(name, str) and name in _found):
        own = _modules_in("labs", Path("labs"))
        modules = own if isinstance(name, str) and name in own else lab_modules()
        if not isinstance(name, str) or name not in modules:
            raise Refused(say("lab.unknown", name=quoted(name), labs=", ".join(sorted(modules))))
        lab = import_lab(modules[name])
        if not isinstance(lab, Lab):
            raise Refused(say("lab.undefined", module=modules[name]))
        _found[name] = lab
    return _found[name]
