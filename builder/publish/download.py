"""The chapter's Python as a zip file that runs with nothing but NumPy."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from builder.assets import Asset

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
    with ZipFile(archive := io.BytesIO(), "w") as file:
        for name, data in files.items():
            entry = ZipInfo(name)  # with a fixed date
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # as on Unix
            file.writestr(entry, data, ZIP_DEFLATED)
    return archive.getvalue()
