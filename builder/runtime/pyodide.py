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
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from builder.cache import fingerprint, folder_fingerprint
from builder.toolchain import SITE_ASSETS, npm_fingerprint, run_node

HERE = Path(__file__).parent
INSIDE = HERE / "inside"
LINK = SITE_ASSETS / "js/runtime/worker/link.js"

type Files = dict[str, bytes]


@cache
def recipe() -> str:
    """A cache key's share for all that packs are made with: this package, its pins and npm's."""
    return fingerprint(npm_fingerprint(), folder_fingerprint(HERE), LINK.read_bytes())


def in_pyodide(script: str, inputs: Mapping[str, bytes], runner: str = "run") -> Files:
    """Run inside/<script>.py in a folder that holds `inputs`, and return what it puts in out/."""
    with tempfile.TemporaryDirectory() as folder:
        for name, data in inputs.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        Path(folder, "out").mkdir()
        job = {"folder": folder, "code": (INSIDE / f"{script}.py").read_text(encoding="utf-8")}
        run_node(INSIDE / f"{runner}.cjs", json.dumps(job))
        return {file.name: file.read_bytes() for file in Path(folder, "out").iterdir()}


def compress(blobs: Mapping[str, bytes], level: int = 19) -> Files:
    return in_pyodide("compress", {f"{name}.{level}": data for name, data in blobs.items()})


def cached_bytecode(files: Mapping[str, bytes]) -> Files:
    """The __pycache__ entries for `files`. Python uses one only while its source is unchanged."""
    code = {path: data for path, data in files.items() if path.endswith(".py")}
    return unzip(in_pyodide("checked_bytecode", {"code.zip": zipped(code)})["bytecode.zip"])


def zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(archive := io.BytesIO(), "w") as file:
        for name in sorted(files):
            entry = ZipInfo(name)  # with a fixed date
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # as on Unix
            file.writestr(entry, files[name], ZIP_DEFLATED)
    return archive.getvalue()


def unzip(data: bytes) -> Files:
    with ZipFile(io.BytesIO(data)) as file:
        return {entry.filename: file.read(entry) for entry in file.infolist() if not entry.is_dir()}
