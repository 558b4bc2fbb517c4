"""A wheel of the labpress that is running.

labpress is in no package index, so a project carries this wheel for its workflow to install. That
also pins the builder: what is published is made by the version that the author previewed with.
"""

import hashlib
import io
import os
from base64 import urlsafe_b64encode
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

PACKAGES = ("builder", "lab_core", "site_assets")
LEFT_OUT = {"__pycache__", "node_modules", "dist"}
DESCRIPTION = b"Wheel-Version: 1.0\nGenerator: labpress\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def files_under(folder: Path) -> dict[str, bytes]:
    files = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - LEFT_OUT)
        for file in (Path(parent, name) for name in sorted(names)):
            files[file.relative_to(folder).as_posix()] = file.read_bytes()
    return files


def own_wheel() -> tuple[str, bytes]:
    installed = distribution("labpress")
    stem = f"labpress-{installed.version}"
    info = f"{stem}.dist-info"
    files = {
        f"{package}/{path}": data
        for package in PACKAGES
        for path, data in files_under(Path(__file__).parents[3] / package).items()
    }
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            files[f"{info}/{name}"] = text.encode()
    files[f"{info}/WHEEL"] = DESCRIPTION
    record = [f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()

    wheel = io.BytesIO()
    with ZipFile(wheel, "w") as archive:
        for path, data in files.items():
            archive.writestr(ZipInfo(path), data, ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", wheel.getvalue()


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
