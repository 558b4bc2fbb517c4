"""The page's Python. Its versions stand in site_assets/package.json, beside Pyodide's."""

import json

from builder.toolchain import SITE_ASSETS

_package = json.loads((SITE_ASSETS / "package.json").read_bytes())
_versions = _package["pyodide"]

PYODIDE_VERSION: str = _package["dependencies"]["pyodide"]
PYTHON_VERSION: str = _versions["python"]
EMSCRIPTEN_VERSION: str = _versions["emscripten"]
ABI: str = _versions["abi"]

MAJOR, MINOR, _ = map(int, PYTHON_VERSION.split("."))
PLATFORM = f"pyemscripten_{ABI}_wasm32"
STANDARD_LIBRARY = f"/lib/python{MAJOR}.{MINOR}/"
SITE_PACKAGES = f"{STANDARD_LIBRARY}site-packages/"
NUMPY_CORE = f"numpy/_core/_multiarray_umath.cpython-{MAJOR}{MINOR}-wasm32-emscripten.so"

# What link.js must know before there is any Python to ask.
TARGET = {"abi": ABI, "library": STANDARD_LIBRARY[:-1], "numpyCore": SITE_PACKAGES + NUMPY_CORE}
