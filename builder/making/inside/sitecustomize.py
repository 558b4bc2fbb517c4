"""Runs before Pyodide's own Python does, and keeps what is never used out of the snapshot."""

import sys
from importlib.machinery import ModuleSpec, SourcelessFileLoader
from importlib.util import module_from_spec, source_hash, spec_from_file_location
from pathlib import Path
from types import ModuleType

kit_hashes: dict[str, bytes] = {}  # of the files that the snapshot's modules of lab_core came from


class KeptLoader(SourcelessFileLoader):
    """Gives the module as it is, since there is no file to run again."""

    def __init__(self, module: ModuleType) -> None:
        super().__init__(module.__name__, str(module.__file__))
        self.module = module

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self.module

    def exec_module(self, module: ModuleType) -> None:
        pass


class KeptModules:
    """Finds what is imported by now, whose files the page does not get.

    Otherwise a reload would fail, or take a package's folder for a namespace package.
    """

    def __init__(self) -> None:
        self.modules = {
            name: module
            for name, module in sys.modules.items()
            if (spec := module.__spec__) and spec.has_location and spec.name == name
            if not is_ours(name)  # the page has its files
        }

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not (module := self.modules.get(name)):
            return None
        return spec_from_file_location(name, loader=KeptLoader(module))


def is_ours(module: str) -> bool:
    return module.partition(".")[0] == "lab_core"


def hash_of(file: str) -> bytes:
    with open(file, "rb", buffering=0) as opened:  # noqa: PTH123 - a Path would slow the start
        return source_hash(opened.read())


def note_kit() -> None:
    files = [str(sys.modules[name].__file__) for name in sys.modules if is_ours(name)]
    kit_hashes.update({file: hash_of(file) for file in files})


def forget_changed_kit() -> None:
    """The text that a site ships is what runs, so the snapshot's kit counts only if it matches."""
    if any(hash_of(file) != known for file, known in kit_hashes.items()):
        for name in [*filter(is_ours, sys.modules)]:
            del sys.modules[name]


def stand_in(name: str, **attributes: object) -> None:
    sys.modules[name] = module_from_spec(ModuleSpec(name, None))
    vars(sys.modules[name]).update(attributes)


def nothing() -> None:
    pass


def forget_event_loop() -> None:
    """Once Pyodide has started, the stand-ins below must go, or they would hide the real ones."""
    del sys.modules["asyncio"], sys.modules["pyodide.webloop"]


# The page installs no wheels, so it needs no zipfile, shutil or tempfile.
stand_in(
    "pyodide._package_loader",
    SITE_PACKAGES=Path(__file__).with_name("site-packages"),
    DSO_DIR=Path("/usr/lib"),
    init_loaded_packages=nothing,
)

# Nobody reads the docstrings of its JavaScript proxies.
stand_in("_pyodide.docstring", get_cmeth_docstring=lambda method: "")

# Pyodide would start an event loop on JavaScript's timers: fifty modules, with ssl and logging.
# Cells have a loop of their own, which lives wholly in Python's memory.
stand_in("asyncio", get_event_loop=nothing, ensure_future=nothing)
stand_in("pyodide.webloop", _initialize_event_loop=nothing)
