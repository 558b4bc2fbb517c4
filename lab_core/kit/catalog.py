"""Finding a lab by name: the project's labs/NAME.py, or else one that comes with labpress."""

from importlib import import_module
from pathlib import Path
from typing import Any

from lab_core.kit.lab import Lab
from lab_core.kit.state.fields import Refused, quoted
from lab_core.kit.words import say

FOLDERS = {"labs": Path("labs"), "lab_core.labs": Path(__file__).parent.parent / "labs"}

_found: dict[str, Lab[Any]] = {}


def lab_modules() -> dict[str, str]:
    modules: dict[str, str] = {}
    for package, folder in FOLDERS.items():
        for entry in sorted(folder.iterdir()) if folder.is_dir() else []:
            is_module = entry.suffix == ".py" or (entry / "__init__.py").exists()
            if is_module and not entry.name.startswith("_"):
                name = entry.name.removesuffix(".py")
                modules.setdefault(name, f"{package}.{name}")
    return modules


def find_lab(name: object) -> Lab[Any]:
    if not (isinstance(name, str) and name in _found):
        modules = lab_modules()
        if not isinstance(name, str) or name not in modules:
            raise Refused(say("lab.unknown", name=quoted(name), labs=", ".join(sorted(modules))))
        lab = getattr(import_module(modules[name]), "lab", None)
        if not isinstance(lab, Lab):
            raise Refused(say("lab.undefined", module=modules[name]))
        _found[name] = lab
    return _found[name]
