"""Making the finished runtime: all that is the same for every site.

A wheel holds the results and none of this package. A checkout makes each part when a build first
asks for it, and keeps it in the cache under a hash of what decides its bytes.
"""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from builder.listing import Files, write_files
from builder.making import bytecode, interpreter, notices, scripts, serif
from builder.making.npm import node_modules
from builder.runtime.sources import our_files

__all__ = ["PARTS", "node_modules", "write_runtime"]

PARTS: dict[str, Callable[[], Files]] = {
    "scripts": scripts.scripts,
    "worker": scripts.worker,
    "interpreter": interpreter.interpreter,
    "serif": serif.serif,
    "page-notices": notices.page_notices,
    "python-notices": notices.python_notices,
    **{name: partial(bytecode.bytecode, name) for name in our_files()},
}


def write_runtime(folder: Path) -> None:
    """What a wheel has as `toolchain.FINISHED`."""
    shutil.copytree(node_modules(), folder / "node_modules")
    for name, make in PARTS.items():
        write_files(folder / name, make())
