"""Runs before Pyodide's own Python does, and keeps what is never used out of the snapshot."""

import sys
from pathlib import Path
from types import ModuleType


def stand_in(name: str, **attributes: object) -> None:
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(attributes)


def nothing() -> None:
    pass


def forget_event_loop() -> None:
    del sys.modules["asyncio"], sys.modules["pyodide.webloop"]


# The page installs no wheels, so it needs no zipfile, shutil or tempfile.
stand_in(
    "pyodide._package_loader",
    SITE_PACKAGES=Path("/lib/python3.14/site-packages"),
    DSO_DIR=Path("/usr/lib"),
    init_loaded_packages=nothing,
)

# Nobody reads the docstrings of its JavaScript proxies.
stand_in("_pyodide.docstring", get_cmeth_docstring=lambda method: "")

# Only a worker that pauses for a download needs an event loop: fifty modules, with ssl and logging.
# Pyodide keeps the module and these functions, so they have to find the real ones later.
stand_in(
    "asyncio",
    get_event_loop=lambda: sys.modules["asyncio"].get_event_loop(),
    ensure_future=lambda awaitable: sys.modules["asyncio"].ensure_future(awaitable),
)
stand_in("pyodide.webloop", _initialize_event_loop=nothing)
