"""A project's packages: those that it names, and those of Pyodide's that its code imports."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from threading import RLock

from builder.fingerprints import fingerprint
from builder.problems import LabpressError
from builder.runtime.distribution import Listed, findable, offered, plain, pyodides_own, shipped
from builder.runtime.downloads import Pin, read_pins
from builder.runtime.lock import Lock, read_lock, write_lock
from builder.runtime.named import Named
from builder.runtime.target import PLATFORM

LOCK_FILE_TURN = RLock()  # for all the pages of a book, which share the file


class Packages:
    """Nothing is read or fetched until it is asked for. Jobs may ask from several threads."""

    def __init__(self, names: Sequence[str], root: Path) -> None:
        self._names, self._root, self._turn = names, root, RLock()
        self._folders: dict[str, Path] = {}

    @cached_property
    def named(self) -> Named:
        """The lock file is brought up to date with the names first."""
        with LOCK_FILE_TURN:
            return self._resolved() if self._names else Named()

    def _resolved(self) -> Named:
        own = {name: _inside(self._root, name) for name in self._names if name.endswith(".whl")}
        hashes = {name: sha256(file.read_bytes()).hexdigest() for name, file in own.items()}
        runtime = [PLATFORM, *map(str, read_pins("shipped.txt"))]
        asked = {"runtime": runtime, "packages": sorted(set(self._names)), "own wheels": hashes}
        if self._lock.asked != asked:
            from builder.runtime.resolve import own_wheel, resolve

            were_own = self._lock.asked.get("own wheels", {}).values()
            wheels, needed = resolve(
                [name for name in self._names if name not in own],
                [own_wheel(file, file.read_bytes()) for file in own.values()],
                [pin for pin in self._lock.wheels if pin.sha256 not in were_own],
                self._entry,
            )
            pins = [Pin(wheel.name, wheel.version, wheel.sha256) for wheel in wheels]
            entries = self._lock.pyodide | {each.name: each for each in needed}
            self._lock = Lock(asked, pins, [each.name for each in needed], entries)
            write_lock(self._root, self._lock)
        files = {hashes[name]: file for name, file in own.items()}
        return Named(self._lock.wheels, files, self._lock.needed)

    def closure(self, names: Iterable[str]) -> list[Listed]:
        """Those of Pyodide's packages, with all that they need and the page has in no other way."""
        found: dict[str, Listed] = {}
        for name in (queue := list(names)):
            elsewhere = shipped() | {plain(pin.name) for pin in self.named.pins}
            if name not in found and name not in elsewhere and (entry := self._entry(name)):
                found[name] = entry
                queue += entry.depends
        return [found[name] for name in sorted(found)]

    def providing(self, modules: Iterable[str]) -> list[Listed]:
        """Pyodide's packages for code that imports these, the ones that are named included."""
        wanted = (findable()[module] for module in modules if module in findable())
        return self.closure([*self.named.needed, *wanted])

    def version(self, modules: Iterable[str] = ()) -> str:
        """A cache key's share for all that `folders` would give."""
        beside = sorted(
            file for own in self.named.own.values() for file in own.parent.glob("*.whl")
        )
        pinned: list[Pin | Listed] = [*self.named.pins, *self.providing(modules)]
        return fingerprint(*(each.sha256 for each in pinned), *map(Path.read_bytes, beside))

    def folders(self, modules: Iterable[str] = ()) -> list[Path]:
        """For CPython's sys.path, with the versions that the page gets."""
        from builder.runtime.host import install, install_named

        with self._turn:
            wheels = [each for each in self.providing(modules) if each.is_wheel]
            self._folders |= install([each for each in wheels if each.name not in self._folders])
            if self.named.pins and "" not in self._folders:
                self._folders[""] = install_named(self.named, self.version())
            names = [*([""] if self.named.pins else []), *(each.name for each in wheels)]
            return [self._folders[name] for name in names]

    def font_list(self, modules: Iterable[str] = ("matplotlib",)) -> Path | None:
        """The folder of Matplotlib's list of fonts, if code that imports these has Matplotlib."""
        for each in self.providing(modules):
            if each.name == "matplotlib":
                from builder.runtime.host import font_list

                return font_list(each.sha256, self.folders(["matplotlib"]))
        return None

    def record(self, modules: Iterable[str]) -> None:
        """Entries are only added, since the folder's other notebooks share the lock file."""
        if entries := {each.name: each for each in self.providing(modules)}:
            with LOCK_FILE_TURN:
                lock = read_lock(self._root)
                if entries.keys() - lock.pyodide.keys():
                    write_lock(self._root, lock._replace(pyodide=lock.pyodide | entries))

    def recorded(self) -> list[str]:
        """The modules of those of Pyodide's packages that the project's builds have needed."""
        with LOCK_FILE_TURN:
            return [module for each in self._lock.pyodide.values() for module in each.imports]

    @cached_property
    def _lock(self) -> Lock:
        return read_lock(self._root)

    @cached_property
    def _offered(self) -> dict[str, Listed]:
        return offered()

    def _entry(self, name: str) -> Listed | None:
        """No mirror is asked for a package that is pinned, or that Pyodide does not have."""
        if name in self._lock.pyodide:
            return self._lock.pyodide[name]
        return self._offered.get(name) if name in pyodides_own() else None


def _inside(root: Path, name: str) -> Path:
    file = (root / name).resolve()
    if not file.is_relative_to(root.resolve()):
        raise LabpressError(f"packages: {name} is outside the project. Copy the wheel into it.")
    if not file.is_file():
        raise LabpressError(f"packages: {name} does not exist.")
    return file
