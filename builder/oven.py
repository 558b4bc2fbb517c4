"""CPython's answers to requests, cached under everything that can change them.

The work is done in a kitchen: a child process in a folder that holds just what the page will have.
"""

import json
import os
import shutil
import sys
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from builder.cache import fingerprint, folder_fingerprint, remember
from builder.dependencies import needed_units, unit_of
from builder.problems import LabpressError
from builder.project import Project
from builder.sources import Sources
from builder.toolchain import LAB_CORE
from builder.versions import code_version, source_file

if TYPE_CHECKING:
    from subprocess import Popen

type Request = dict[str, Any]


class Oven:
    def __init__(self, project: Project, sources: Sources, packages: Sequence[Path] = ()) -> None:
        self.project, self.sources, self.packages = project, sources, packages
        self._kitchens: dict[str, Popen[str]] = {}
        self._cleanup = ExitStack()
        # An asset that has left the cache is baked when it is read, which may be after `close`.
        weakref.finalize(self, self._cleanup.close)

    def ask(self, request: Request) -> str:
        """The final reply, as canonical text."""
        text = json.dumps(request, sort_keys=True)
        key = fingerprint(self.key_of(request.get("lab", "")), text)
        # Code from the prose has kitchens of its own, so that it cannot disturb the labs.
        kitchen = "labs" if "lab" in request else request["op"]
        return remember("replies", key, lambda: self._reply(kitchen, text).encode()).decode()

    def close(self) -> None:
        self._kitchens.clear()
        self._cleanup.close()

    def key_of(self, lab: str) -> str:
        return self.lab_keys.get(lab, self.key)

    @cached_property
    def key(self) -> str:
        """Changes whenever any reply might."""
        return fingerprint(*self._parts.values())

    @cached_property
    def lab_keys(self) -> dict[str, str]:
        """For each lab, a key that ignores the labs and methods which it never imports."""

        def make() -> bytes:
            needs = needed_units(self.sources).items()
            keys = {
                lab: fingerprint(*(self._parts[unit] for unit in units)) for lab, units in needs
            }
            return json.dumps(keys).encode()

        key = fingerprint(self.key, code_version("builder.dependencies"))
        keys: dict[str, str] = json.loads(remember("lab-keys", key, make))
        return keys

    @cached_property
    def _parts(self) -> dict[str, str]:
        """A hash of each unit's files."""
        kitchen = folder_fingerprint(Path(__file__).with_name("kitchen"))
        packages = [folder.name for folder in self.packages]
        machine = os.uname().machine if hasattr(os, "uname") else sys.platform
        numpy = source_file("numpy").with_name("version.py").read_bytes()
        parts: dict[str, list[str | bytes]] = {
            "": [kitchen, sys.version, machine, numpy, *packages]
        }
        for path, data in self.sources.items():
            parts.setdefault(unit_of(path), []).extend([path, data])
        return {name: fingerprint(*files) for name, files in parts.items()}

    def _reply(self, name: str, request: str) -> str:
        if name not in self._kitchens:
            self._kitchens[name] = self._open_kitchen()
        kitchen = self._kitchens[name]
        assert kitchen.stdin and kitchen.stdout
        print(request, file=kitchen.stdin, flush=True)
        if reply := kitchen.stdout.readline().rstrip("\n"):
            return reply
        raise LabpressError(
            f"Python stopped (exit code {kitchen.wait()}) while it worked on {request[:300]}"
        )

    def _open_kitchen(self) -> "Popen[str]":
        from subprocess import PIPE, Popen
        from tempfile import TemporaryDirectory

        folder = Path(self._cleanup.enter_context(TemporaryDirectory(prefix="labpress-")))
        shutil.copytree(LAB_CORE, folder / "lab_core")  # it brings its bytecode along
        for path, data in self.sources.items():
            file = folder / path
            if not file.exists() or file.read_bytes() != data:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
        search = os.pathsep.join(map(str, [*self.packages, Path(__file__).parent.parent]))
        kitchen = Popen(
            [sys.executable, "-m", "builder.kitchen"],
            cwd=folder,
            env=os.environ
            | {"PYTHONPATH": search, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "TZ": "UTC"},
            stdin=PIPE,
            stdout=PIPE,
            encoding="utf-8",
        )
        self._cleanup.enter_context(kitchen)
        self._cleanup.callback(kitchen.kill)
        return kitchen
