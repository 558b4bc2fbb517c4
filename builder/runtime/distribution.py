"""Pyodide's own packages: which there are, and their files, from its distribution or a mirror."""

import json
import os
import re
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from builder.cache import recall, remember, store
from builder.fingerprints import fingerprint
from builder.problems import LabpressError
from builder.runtime.downloads import PINS, read_pins
from builder.runtime.target import ABI, PYODIDE_VERSION
from builder.toolchain import node_modules, npm_fingerprint

MIRROR = "LABPRESS_PYODIDE_PACKAGES"
DEFAULT_ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"  # as in pyodide.mjs
LISTING = "pyodide-lock.json"
PLAIN_NAME = re.compile(r"\w[\w.+!-]*")
PATIENCE = 60  # seconds of silence from a server


class Listed(NamedTuple):
    """An entry of Pyodide's lock: a wheel, or a zip file of shared libraries."""

    name: str
    version: str
    file_name: str
    sha256: str
    imports: list[str]
    depends: list[str]

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def is_wheel(self) -> bool:
        return self.file_name.endswith(".whl")


def listed(entry: dict[str, Any]) -> Listed:
    """Raises KeyError, TypeError or ValueError if the entry is damaged."""
    name, version, file, digest, imports, depends = (entry[field] for field in Listed._fields)
    if not all(map(PLAIN_NAME.fullmatch, [name, version, file, digest, *imports, *depends])):
        raise ValueError(name)
    return Listed(plain(name), version, file, digest, imports, [*map(plain, depends)])


def plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


@cache
def shipped() -> set[str]:
    """The packages of which every page has labpress's version."""
    return {plain(pin.name) for file in PINS for pin in read_pins(file)}


@cache
def pyodides_own() -> dict[str, Listed]:
    """The lock in Pyodide's npm package, which takes no further download."""

    def read() -> bytes:
        return (node_modules() / "pyodide" / LISTING).read_bytes()

    return _entries(remember("packs", fingerprint(LISTING, npm_fingerprint()), read), "npm")


@cache
def findable() -> dict[str, str]:
    """The modules whose import brings in a package, each with that package's name."""
    packages = [each for each in pyodides_own().values() if each.name not in shipped()]
    modules = {module: each.name for each in packages for module in each.imports}
    return {module: modules[module] for module in modules.keys() - sys.stdlib_module_names}


def offered() -> dict[str, Listed]:
    """The mirror's packages, or else Pyodide's own."""
    if not (mirror := os.environ.get(MIRROR)):
        return pyodides_own()
    key = fingerprint(LISTING, mirror)
    try:
        text = _get(LISTING, "the list of packages")
    except LabpressError:
        if not (_is_address(mirror) and (text := recall("wheels", key))):
            raise
    entries = _entries(text, _source())
    if _is_address(mirror):
        store("wheels", key, text)  # for a later build with no network
    return entries


def fetch(package: Listed) -> bytes:
    """Only a file with the right hash enters the cache."""

    def download() -> bytes:
        progress(f"Fetching {package}")
        data = _get(package.file_name, str(package))
        if sha256(data).hexdigest() != package.sha256:
            raise LabpressError(
                f"{package.file_name} from {_source()} does not have its pinned hash, so it was "
                "not used. If the download was damaged, build again. If labpress.lock was written "
                f"with another {MIRROR}, use that one, or delete labpress.lock."
            )
        return data

    return remember("wheels", package.sha256, download)


def progress(step: str) -> None:
    """Of a slow step that later builds find in the cache."""
    sys.stderr.write(f"{step}...\n")


def _entries(text: bytes, source: str) -> dict[str, Listed]:
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        lock = json.loads(text)
        if lock["info"]["abi_version"] == ABI:
            return {each.name: each for each in map(listed, lock["packages"].values())}
    raise LabpressError(
        f"The {LISTING} of {source} is damaged, or is not for Pyodide {PYODIDE_VERSION}. "
        f"Set {MIRROR} to a copy of {DEFAULT_ADDRESS}, or unset it."
    )


def _is_address(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def _source() -> str:
    """For a message, which must not show a password."""
    return re.sub(r"(?<=://)[^/]*@", "", os.environ.get(MIRROR) or DEFAULT_ADDRESS)


def _get(file: str, what: str) -> bytes:
    import ssl
    from http.client import HTTPException, IncompleteRead
    from urllib.request import urlopen

    import certifi

    place = os.environ.get(MIRROR) or DEFAULT_ADDRESS
    try:
        if not _is_address(place):
            return Path(place, file).read_bytes()
        if _source() != place:
            raise ValueError("a name and password in the address are not supported")
        trusted = ssl.create_default_context()
        trusted.load_verify_locations(certifi.where())  # python.org's Python for macOS has none
        with urlopen(f"{place.rstrip('/')}/{file}", timeout=PATIENCE, context=trusted) as reply:
            return bytes(reply.read())
    except (IncompleteRead, ConnectionResetError):
        raise LabpressError(
            f"The download of {what} from {_source()} was cut short. "
            "Check your connection and build again."
        ) from None
    except (OSError, HTTPException, ValueError) as error:
        raise LabpressError(
            f"Could not get {what} from {_source()} ({getattr(error, 'reason', error)}). "
            "The first build that imports a package needs the network, and later ones do not. "
            f"Check your connection and build again, or set {MIRROR} to a folder or an address "
            f"that holds Pyodide's {LISTING} and {file if file != LISTING else 'its wheels'}."
        ) from None
