"""The Python side of the page's worker. It ships with every site and runs only there.

Code that answers a request may call `send(text)`; the page gets it at once, as `onOutput`.
"""

import json
import os
import sys
import time
import warnings
from collections.abc import Generator
from contextlib import suppress
from importlib import import_module
from importlib.machinery import BuiltinImporter, ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

import labpress_integers
import labpress_libraries
import labpress_pandas
import labpress_stdlib
import labpress_worker as worker  # type: ignore[import-not-found]

TURN_SECONDS = 0.004  # how long a request keeps its turn while it has nothing to show
LAPACK = "numpy.linalg._umath_linalg"  # inside/snapshot.py leaves a stand-in for it
LIBRARY = os.environ["PYTHONPATH"]

send = worker.send
lapack = sys.modules[LAPACK]

pack_of: dict[str, str] = json.loads(worker.packOf)
running: dict[int, Generator[str, None, str]] = {}
wanted: list[str] = []


class PackWanted(BaseException):
    """Ends a request that needs a pack. The page loads it and asks again."""


def require(pack: str) -> None:
    if not worker.unpack(pack):
        wanted.append(pack)
        raise PackWanted(pack)
    sys.path_importer_cache.clear()  # `invalidate_caches` would import from a later pack


class LaterModules:
    """It knows the modules that have not arrived, and the built-in ones whose tables have not.

    A mere folder of such a name yields to them.
    """

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in pack_of:
            return None
        if (spec := PathFinder.find_spec(name, path)) and spec.origin:
            return spec
        require(pack_of[name])
        return None  # the finders that follow now find it

    def find_distributions(self, context: Any) -> tuple[()]:
        """Code may ask `importlib.metadata` for a package's version before it imports that."""
        name = (context.name or "").lower()
        own = "package-" + name.replace("_", "-")  # as builder/runtime/cutting.py names it
        if pack := own if own in pack_of.values() else pack_of.get(name.replace("-", "_")):
            require(pack)
        return ()


def fetch_on_use(event: str, values: tuple[Any, ...]) -> None:
    """An audit hook. A package's file may be a placeholder for a part that has not arrived."""
    if event == "open" or event == "import":
        path = str(values[event == "import"])
        if path.startswith(LIBRARY) and (pack := worker.packHolding(path)):
            require(pack)


def load_lapack(attribute: str) -> object:
    """`import numpy` got an empty module for LAPACK, a megabyte that only `numpy.linalg` calls."""
    if attribute.startswith("__"):  # as when `inspect` looks through all modules
        raise AttributeError(attribute)
    require(pack_of[LAPACK])
    sys.modules.pop(LAPACK, None)
    vars(lapack).update(vars(import_module(LAPACK)))
    del vars(lapack)["__getattr__"]
    return getattr(lapack, attribute)


def read_time_zone() -> None:
    """`time` read it on import, which was before the snapshot."""
    fresh = module_from_spec(time.__spec__)
    BuiltinImporter.exec_module(fresh)
    for name in ("timezone", "altzone", "daylight", "tzname"):
        setattr(time, name, getattr(fresh, name))


def step(number: int, request: str | None) -> str:
    """Give a request one turn. Returns "KIND TEXT"."""
    from lab_core.kit.protocol import respond

    wanted.clear()
    try:
        if request:
            running[number] = respond(request)
        end = time.monotonic() + TURN_SECONDS
        while not (partial := next(running[number])) and time.monotonic() < end:
            pass
        outcome = f"partial {partial}"
    except StopIteration as stop:
        outcome = f"reply {stop.value}"
    except KeyboardInterrupt:
        outcome = "interrupted "
    except BaseException as error:
        outcome = f"raised {type(error).__name__}: {error}"
    if wanted:  # even if the code caught the exception, its reply is not the true one
        outcome = f"wants {wanted[0]}"
        forget_half_imported_packages()
    if not outcome.startswith("partial"):
        close(number)
    return outcome


def forget_half_imported_packages() -> None:
    """Python drops a package whose import failed, but keeps the submodules that it had loaded."""
    for name, module in sorted(sys.modules.items()):
        parent = name.rpartition(".")[0]
        if parent and parent not in sys.modules and getattr(module, "__file__", None):
            del sys.modules[name]


def close(number: int) -> None:
    if generator := running.pop(number, None):
        with suppress(Exception, PackWanted):
            generator.close()


vars(lapack)["__getattr__"] = load_lapack
read_time_zone()
worker.guardIntegers(labpress_integers.guards())
labpress_libraries.mend_libraries()
labpress_pandas.mend_pandas()
labpress_stdlib.mend_stdlib()
sys.path[0] = str(Path.cwd())
sys.meta_path.insert(sys.meta_path.index(BuiltinImporter), LaterModules())
if worker.hasParts:
    sys.addaudithook(fetch_on_use)
os.environ["MPLCONFIGDIR"] = f"{LIBRARY}/site-packages/matplotlib-settings"  # it lists the fonts
os.environ["MPLBACKEND"] = "agg"
warnings.filterwarnings("ignore", "JsProxy.as_object_map")  # threadpoolctl calls it
