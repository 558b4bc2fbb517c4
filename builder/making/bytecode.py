"""Bytecode for labpress's own code only: an author's edit should not wait for Pyodide to start."""

from pathlib import Path

from builder.fingerprints import fingerprint
from builder.listing import Files
from builder.runtime.interpreter import finished_packs
from builder.runtime.packs import PackSet, archive, module_name, remember_once
from builder.runtime.pyodide import cached_bytecode, compress, recipe
from builder.runtime.sources import our_files


def bytecode(name: str) -> Files:
    """For the sources of the pack with this name."""
    in_snapshot = set(finished_packs("interpreter").modules)
    files = {p: data for p, data in our_files()[name].items() if module_name(p) not in in_snapshot}

    def make() -> Files:
        blob = archive(cached_bytecode(files))
        frame = compress({"all": blob})["all"]
        return PackSet().add_compressed(f"{name}-bytecode", frame, len(blob)).as_files()

    return remember_once(fingerprint(recipe(Path(__file__)), name, *files, *files.values()), make)
