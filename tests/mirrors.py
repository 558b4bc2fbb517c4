"""Small mirrors of Pyodide's packages, made on the spot, and pages that import from a mirror."""

import json
from hashlib import sha256
from textwrap import dedent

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


def page_of(*cells, front=""):
    """The files of a project whose one page has these cells."""
    blocks = (f"```{{code-cell}} python\n{dedent(code).strip()}\n```\n\n" for code in cells)
    return {"index.md": f"{front}# Packages\n\n{''.join(blocks)}"}


def lab_of(imports, share):
    """The files of a lab called `share`, whose result is that expression in `state.x`."""
    code = f"""
        from dataclasses import dataclass
        from lab_core.kit import Lab, Readout, number
        {imports}
        @dataclass(frozen=True)
        class State:
            x: float = number(1, 0, 2)
        def compute(state):
            return {{"share": round(float({share}), 6)}}
        lab = Lab(title="Share", state=State, compute=compute, view=lambda _, got: Readout(got))
    """
    return {"index.md": "```{lab} share\n```\n", "labs/share.py": code}
