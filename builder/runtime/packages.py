"""A project's extra packages: their lock file, their pack, and their copy for CPython."""

import json
import re
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from builder.cache import fingerprint, remember_folder, replace_file
from builder.problems import LabpressError
from builder.runtime.downloads import Pin, pinned_wheels, pip, read_pins
from builder.runtime.interpreter import EVERY_LIBRARY
from builder.runtime.notices import notice
from builder.runtime.packs import PackSet, archive, remember_packs
from builder.runtime.pyodide import cached_bytecode, compress, recipe
from builder.runtime.target import PLATFORM, SITE_PACKAGES
from builder.toolchain import download_failure

if TYPE_CHECKING:
    from builder.runtime.wheel import Wheel

LOCK = "labpress.lock"
LOCK_VERSION = 1
AFRESH = "Restore it, or delete it to choose the versions afresh."
PIN = re.compile(r"\w[\w.-]*==[\w.!+-]+ [0-9a-f]{64}")


@dataclass(frozen=True)
class Locked:
    pins: list[Pin]
    own: dict[str, Path]  # the project's own wheels, by hash

    def key(self, *more: str) -> str:
        hashes = (pin.sha256 for pin in self.pins)
        return fingerprint(recipe("packages", "wheel", "notices"), *hashes, *more)

    def wheels(self) -> "list[Wheel]":
        from builder.runtime.wheel import Wheel

        fetched = iter(pinned_wheels([pin for pin in self.pins if pin.sha256 not in self.own]))
        return [
            Wheel(
                file.read_bytes() if (file := self.own.get(pin.sha256)) else next(fetched), pin.name
            )
            for pin in self.pins
        ]


def package_pack(packages: Sequence[str], root: Path) -> PackSet:
    locked = lock(packages, root)

    def make() -> PackSet:
        wheels = locked.wheels()
        files = {
            path: data
            for wheel in wheels
            for path, data in wheel.files.items()
            if "/tests/" not in path
        }
        tops = {re.split("[/.]", path)[0] for path in files}
        files |= cached_bytecode(files)
        blob = archive({SITE_PACKAGES + path: data for path, data in files.items()})
        notices = "".join(notice(f"{each.name} {each.version}", each.licence) for each in wheels)
        frame = compress({"all": blob}, level=15)["all"]
        modules = sorted(filter(str.isidentifier, tops))
        return PackSet(notices=notices).add_compressed(
            "packages", frame, len(blob), modules=modules, needs=EVERY_LIBRARY
        )

    return remember_packs(locked.key(), make) if locked.pins else PackSet()


def host_folder(packages: Sequence[str], root: Path) -> Path:
    locked = lock(packages, root)

    def fill(folder: Path) -> None:
        from builder.runtime.resolve import host_twin

        for wheel in locked.wheels():
            own = locked.own.get(wheel.sha256)
            if wheel.compiled and not own:
                _install_from_index(wheel, folder)
                continue
            for path, data in (host_twin(own) if own and wheel.compiled else wheel).files.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(data)

    beside = sorted(file for own in locked.own.values() for file in own.parent.glob("*.whl"))
    hashes = (sha256(file.read_bytes()).hexdigest() for file in beside)
    key = locked.key(sys.version, sysconfig.get_platform(), *hashes)
    return remember_folder("packages", key, fill)


def lock(packages: Sequence[str], root: Path) -> Locked:
    """Read the project's lock file, after bringing it up to date with `packages`."""
    own = {name: _inside(root, name) for name in packages if name.endswith(".whl")}
    hashes = {name: sha256(file.read_bytes()).hexdigest() for name, file in own.items()}
    asked = {
        "version": LOCK_VERSION,
        "runtime": [PLATFORM, *map(str, read_pins("shipped.txt"))],
        "packages": sorted(set(packages)),
        "own wheels": hashes,
    }
    recorded, pins = _read_lock(root / LOCK)
    if recorded != asked:
        from builder.runtime.resolve import own_wheel, resolve

        were_own = recorded.get("own wheels", {}).values()
        wheels = resolve(
            [name for name in packages if name not in own],
            [own_wheel(file, file.read_bytes()) for file in own.values()],
            [pin for pin in pins if pin.sha256 not in were_own],
        )
        pins = [Pin(wheel.name, wheel.version, wheel.sha256) for wheel in wheels]
        text = json.dumps(asked | {"wheels": [pin._asdict() for pin in pins]}, indent=2)
        replace_file(root / LOCK, f"{text}\n".encode())
    return Locked(pins, {hashes[name]: file for name, file in own.items()})


def _read_lock(file: Path) -> tuple[dict[str, Any], list[Pin]]:
    if not file.exists():
        return {}, []
    try:
        recorded = json.loads(file.read_bytes())
        if recorded["version"] != LOCK_VERSION:
            raise LabpressError(f"{LOCK} was written by another version of labpress. {AFRESH}")
        pins = [Pin(**pin) for pin in recorded.pop("wheels")]
        if all(PIN.fullmatch(f"{pin} {pin.sha256}") for pin in pins):
            return recorded, pins
    except (ValueError, KeyError, TypeError):
        pass
    raise LabpressError(f"{LOCK} is damaged. {AFRESH}")


def _inside(root: Path, name: str) -> Path:
    file = (root / name).resolve()
    if not file.is_relative_to(root.resolve()):
        raise LabpressError(f"packages: {name} is outside the project. Copy the wheel into it.")
    if not file.is_file():
        raise LabpressError(f"packages: {name} does not exist.")
    return file


def _install_from_index(wheel: "Wheel", folder: Path) -> None:
    wanted = f"{wheel.name}=={wheel.version}"
    if complaint := pip("install", "--target", folder, "--no-deps", "--no-compile", wanted):
        raise download_failure(f"{wanted} for this computer", "pip", complaint)
