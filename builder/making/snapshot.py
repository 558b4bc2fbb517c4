"""Python's memory with Pyodide started and NumPy and the kit imported, so that no page waits."""

import json
from pathlib import Path
from typing import NamedTuple

from builder.listing import Files
from builder.runtime.pyodide import in_pyodide, zipped
from builder.runtime.target import NUMPY_CORE, TARGET
from builder.toolchain import SITE_ASSETS

INSIDE = Path(__file__).with_name("inside")
LINK = SITE_ASSETS / "js/runtime/worker/link.js"
DATA_SECTIONS = (11, 12)


class Snapshot(NamedTuple):
    files: Files  # stretches of memory, each named by its address, and the "state" outside it
    modules: set[str]


def take_snapshot(library: Files) -> Snapshot:
    """`library` has the paths that its files have in the page."""
    [core] = [path for path in library if path.endswith(NUMPY_CORE)]
    inputs = {path.lstrip("/"): data for path, data in library.items()} | {
        core.lstrip("/"): b"",  # it is linked already, and `dlopen` would keep a copy
        "numpy.wasm": library[core],
        "paths.json": json.dumps(sorted(library)).encode(),
        "target.json": json.dumps(TARGET).encode(),
        "link.mjs": LINK.read_bytes(),
        "empty.zip": zipped({}),
    }
    files = in_pyodide(INSIDE / "snapshot.py", inputs, runner=INSIDE / "snapshot.cjs")
    return Snapshot(files, set(json.loads(files.pop("modules"))))


def without_data(module: bytes) -> bytes:
    """A WebAssembly module less its initial memory, which the snapshot replaces."""
    kept, start = [module[:8]], 8
    while start < len(module):
        size, body = _number_at(module, start + 1)
        if module[start] not in DATA_SECTIONS:
            kept.append(module[start : body + size])
        start = body + size
    return b"".join(kept)


def _number_at(data: bytes, start: int) -> tuple[int, int]:
    """An unsigned LEB128 number, and where it ends."""
    end = next(at for at in range(start, len(data)) if data[at] < 0x80) + 1
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(data[start:end])), end
