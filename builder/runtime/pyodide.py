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

from builder.cache import fingerprint, folder_fingerprint
from builder.toolchain import SITE_ASSETS, run_node

HERE = Path(__file__).parent
INSIDE = HERE / "inside"

type Files = dict[str, bytes]


@cache
def recipe(*modules: str) -> str:
    """A cache key's share for Pyodide, its scripts here and the named modules of this package."""
    lock = json.loads((SITE_ASSETS / "package-lock.json").read_bytes())
    code = [(HERE / f"{name}.py").read_bytes() for name in ("pyodide", "packs", *modules)]
    pinned = lock["packages"]["node_modules/pyodide"]["integrity"]
    return fingerprint(pinned, folder_fingerprint(INSIDE), *code)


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
    import zipfile

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        for path in sorted(files):
            file.writestr(zipfile.ZipInfo(path), files[path])
    return buffer.getvalue()


def unzip(data: bytes) -> Files:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return {entry.filename: file.read(entry) for entry in file.infolist() if not entry.is_dir()}
