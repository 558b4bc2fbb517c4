"""Replace each .py file in library.zip with its bytecode. The wheels beside it hold the tool."""

import sys
from pathlib import Path

sys.path += sorted(str(wheel.absolute()) for wheel in Path().glob("*.whl"))

from pyodide_build._py_compile import _py_compile_archive  # type: ignore[import-not-found]

_py_compile_archive(Path("library.zip"), keep=False, verbose=False, compression_level=0)
Path("library.zip").rename("out/library.zip")
