"""Small mirrors of Pyodide's packages, made on the spot."""

import json
from hashlib import sha256

from builder.runtime.target import ABI


def write_mirror(folder, *entries):
    """Each entry is a file in `folder`, the modules that it has, and the packages that it needs."""
    packages = {}
    for file, imports, depends in entries:
        name, version = file.name.removesuffix(".zip").split("-")[:2]
        facts = {"name": name, "version": version, "file_name": file.name}
        digest = sha256(file.read_bytes()).hexdigest()
        packages[name] = facts | {"sha256": digest, "imports": imports, "depends": depends}
    lock = {"info": {"abi_version": ABI}, "packages": packages}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))
    return folder
