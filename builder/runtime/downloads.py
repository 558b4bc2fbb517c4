"""Wheels for the page's Python, fetched by pip and kept in the cache by their hash."""

import re
import sys
import tempfile
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from builder.cache import recall, store
from builder.problems import LabpressError
from builder.runtime.target import PLATFORM, PYTHON_VERSION
from builder.toolchain import download_failure, run_tool

RUNTIME = Path(__file__).parent
PINS = (RUNTIME / "shipped.txt", RUNTIME / "shell.txt")  # of the wheels that every page has
FOR_THE_PAGE = ["--platform", PLATFORM, "--python-version", PYTHON_VERSION]
# Wheels only, so that no package's code runs.
PIP_OPTIONS = ["--only-binary=:all:", "--no-deps", "--disable-pip-version-check", "--retries=1"]
NETWORK_TROUBLE = re.compile(r"Retrying|Could not fetch URL|ConnectionError|No space left")


class Pin(NamedTuple):
    name: str
    version: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.name}=={self.version}"


def read_pins(file: str | Path) -> list[Pin]:
    """The lines `name==version --hash=sha256:...` of a file, by default beside this one."""
    lines = (RUNTIME / file).read_text(encoding="utf-8").splitlines()
    fields = [line.replace("==", " ").replace("--hash=sha256:", "").split() for line in lines]
    return [Pin(*each) for each in fields if each and each[0] != "#"]


def pinned_wheels(pins: Sequence[Pin]) -> list[bytes]:
    found = {pin.sha256: recall("wheels", pin.sha256) for pin in pins}
    if missing := [pin for pin in pins if found[pin.sha256] is None]:
        lines = [f"{pin} --hash=sha256:{pin.sha256}" for pin in missing]
        wheels, output = download(lines)
        if "DO NOT MATCH THE HASHES" in output:
            raise LabpressError(
                f"The download of {', '.join(map(str, missing))} does not have its pinned hash. "
                "Run `pip cache purge`, check pip's proxy or mirror, and build again."
            )
        if not wheels:
            raise download_failure(", ".join(map(str, missing)), "pip", output)
        found |= {sha256(wheel).hexdigest(): wheel for wheel in wheels}
    return [found[pin.sha256] or b"" for pin in pins]


def download(requirements: Sequence[str]) -> tuple[list[bytes], str]:
    """The page's wheels, which the cache now holds too, or none and pip's complaint."""
    wheels, complaint = pip_download(requirements, *FOR_THE_PAGE)
    for wheel in wheels:
        store("wheels", sha256(wheel).hexdigest(), wheel)
    return wheels, complaint


def pip_download(requirements: Sequence[str], *options: str) -> tuple[list[bytes], str]:
    """pip never installs for us, so the author's settings of where it installs do no harm."""
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "requirements.txt")
        listing.write_text("\n".join(requirements), encoding="utf-8")
        pip = [sys.executable, "-P", "-m", "pip", "--no-input", "download", *PIP_OPTIONS, *options]
        done = run_tool([*pip, "--dest", folder, "-r", listing], PIP_REQUIRE_VIRTUALENV="0")
        if done.returncode:
            return [], done.stderr or "pip failed"
        return [file.read_bytes() for file in sorted(Path(folder).glob("*.whl"))], ""
