"""The chapter's Python as a zip file that runs with nothing but NumPy."""

import io

from builder.assets import Asset, cached_asset
from builder.cache import fingerprint
from builder.sources import Sources
from builder.versions import code_version

README = b"""\
This is the Python that the chapter runs. It needs Python 3.12 or newer and NumPy.

    python -m lab_core NAME '{"field": value}'

prints the result of the lab NAME; the labs are in labs/ and lab_core/labs/. Any other folder
holds the chapter's code cells, which run from here too.
"""


def source_download(files: Sources) -> Asset:
    files = {"README.txt": README} | files

    def make() -> Asset:
        import zipfile

        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as zipped:
            for name, data in files.items():
                entry = zipfile.ZipInfo(f"source/{name}")  # with a fixed date
                entry.create_system, entry.external_attr = 3, 0o100644 << 16  # as on Unix
                zipped.writestr(entry, data, zipfile.ZIP_DEFLATED)
        return Asset.of("source.zip", archive.getvalue())

    return cached_asset(fingerprint(code_version(__name__), *files, *files.values()), make)
