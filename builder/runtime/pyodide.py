"""Build steps that run in Pyodide under Node.

Bytecode has to come from the page's own CPython. Compression runs there too, so that packs do
not depend on the libraries of the machine that builds them.
"""

import io
import json
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from builder.fingerprints import fingerprint, folder_fingerprint
from builder.listing import Files, read_files, write_files
from builder.runtime.target import PYODIDE_VERSION
from builder.toolchain import run_node

HERE = Path(__file__).parent
INSIDE = HERE / "inside"
EVERY_PACK = (INSIDE, Path(__file__), HERE / "packs.py", HERE / "target.py")  # is made with these


@cache
def recipe(*code: Path) -> str:
    """A cache key's share for a pack that these files and folders make, with the help of this."""
    paths = [*EVERY_PACK, *code]
    read = [folder_fingerprint(path) if path.is_dir() else path.read_bytes() for path in paths]
    return fingerprint(PYODIDE_VERSION, *read)


def in_pyodide(
    script: Path, inputs: Mapping[str, bytes], runner: Path = INSIDE / "run.cjs"
) -> Files:
    """Run a script in a folder that holds `inputs`, and return what it puts in out/."""
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), inputs)
        Path(folder, "out").mkdir()
        job = {"folder": folder, "code": script.read_text(encoding="utf-8")}
        run_node(runner, json.dumps(job))
        return read_files(Path(folder, "out"))


def compress(blobs: Mapping[str, bytes], level: int | Literal["gzip"] = 19) -> Files:
    """With that level of Zstandard, or with gzip."""
    named = {f"{name}.{level}": data for name, data in blobs.items()}
    return in_pyodide(INSIDE / "compress.py", named)


def cached_bytecode(files: Mapping[str, bytes]) -> Files:
    """The __pycache__ entries for `files`. Python uses one only while its source is unchanged."""
    code = {path: data for path, data in files.items() if path.endswith(".py")}
    made = in_pyodide(INSIDE / "checked_bytecode.py", {"code.zip": zipped(code)})
    return unzip(made["bytecode.zip"])


def zipped(files: Mapping[str, bytes]) -> bytes:
    from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

    with ZipFile(archive := io.BytesIO(), "w") as file:
        for name in sorted(files):
            entry = ZipInfo(name)  # with a fixed date
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # as on Unix
            file.writestr(entry, files[name], ZIP_DEFLATED)
    return archive.getvalue()


def unzip(data: bytes) -> Files:
    from zipfile import ZipFile

    with ZipFile(io.BytesIO(data)) as file:
        return {entry.filename: file.read(entry) for entry in file.infolist() if not entry.is_dir()}
