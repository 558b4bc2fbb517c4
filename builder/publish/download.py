"""The chapter's Python as a zip file that runs with nothing but NumPy."""

from collections.abc import Mapping

from builder.assets import Asset
from builder.cache import remember
from builder.fingerprints import code_version, fingerprint
from builder.runtime import pyodide

README = b"""\
This is the Python that the chapter runs. It needs Python 3.12 or newer and NumPy.

    python -m lab_core NAME '{"field": value}'

prints the result of the lab NAME; the labs are in labs/ and lab_core/labs/. Any other folder
holds the chapter's code cells, which run from here too.
"""


def source_download(files: Mapping[str, bytes]) -> Asset:
    files = {"README.txt": README, **files}
    return Asset.of("source.zip", zipped({f"source/{name}": data for name, data in files.items()}))


def zipped(files: Mapping[str, bytes]) -> bytes:
    key = fingerprint(code_version(), *files, *files.values())
    return remember("packs", key, lambda: pyodide.zipped(files))
