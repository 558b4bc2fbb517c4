"""Hashes of what a result depends on, which are its key in the cache."""

import hashlib
import os
import sys
import sysconfig
from functools import cache
from pathlib import Path

from builder.listing import read_file


def fingerprint(*parts: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        digest.update(len(data).to_bytes(8))
        digest.update(data)
    return digest.hexdigest()


def folder_fingerprint(folder: Path) -> str:
    """A hash of the names and contents of the files, less the bytecode that imports leave."""
    parts: list[str | bytes] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for name in sorted(files):
            try:
                digest = hashlib.sha256(read_file(f"{parent}/{name}")).digest()
            except FileNotFoundError:  # a broken link, or another build is replacing the folder
                digest = b""
            parts += [parent.removeprefix(str(folder)), name, digest]
    return fingerprint(*parts)


@cache
def installed_versions() -> str:
    """A hash, for keys, of Python's version, the platform and each installed distribution."""
    folders = [entry for entry in sys.path if entry.endswith("-packages") and Path(entry).is_dir()]
    found = [entry for folder in folders for entry in os.scandir(folder)]
    names = sorted(f"{i.name} {i.stat().st_mtime}" for i in found if i.name.endswith("-info"))
    return fingerprint(sys.version, sysconfig.get_platform(), *names)


@cache
def code_version() -> str:
    """A hash, for keys, of the builder's own code and of all that is installed."""
    return fingerprint(installed_versions(), folder_fingerprint(Path(__file__).parent))
