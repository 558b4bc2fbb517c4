"""The packs of a project's packages. What the build's own runs used decides which come together."""

from collections.abc import Collection, Sequence
from pathlib import Path

from builder.fingerprints import fingerprint
from builder.runtime.cutting import LEVEL, pack_name, packs_of, places_of, top_modules
from builder.runtime.distribution import Listed
from builder.runtime.interpreter import EVERY_LIBRARY, libraries_for
from builder.runtime.named import Named
from builder.runtime.packages import Packages
from builder.runtime.packs import PackSet, archive, notice, remember_once
from builder.runtime.pyodide import HERE, cached_bytecode, compress, recipe
from builder.runtime.target import SITE_PACKAGES

NAMED = "packages"  # the one pack of those that came from the index or with the project

_loaded: dict[str, PackSet] = {}  # by key, since a book asks once for each page


def package_packs(
    packages: Packages,
    imported: Collection[str],
    by_labs: Collection[str],
    used: Collection[str],
    standard: Collection[str],
) -> list[PackSet]:
    """The arguments after the first are the fields of `Uses`."""
    entries = packages.providing(imported)
    sets = packs_of(entries, packages.font_list)
    places = {place for path in used for place in places_of(path)}
    in_use = {name for each in sets.values() for at, name in each.places.items() if at in places}
    in_use |= {pack_name(entry.name) for entry in entries if not entry.is_wheel}

    def every_pack(chosen: Sequence[Listed]) -> list[str]:
        return [name for entry in chosen for name in sets[entry.name].packs]

    def bringing(needs: list[str]) -> dict[str, list[str]]:
        return {"needs": [*libraries_for(standard), *needs], "mayNeed": EVERY_LIBRARY}

    made = []
    for entry in entries:
        main, needs = pack_name(entry.name), every_pack(packages.closure([entry.name]))
        needs = [name for name in needs if name in in_use or main not in in_use]
        made.append(sets[entry.name].with_facts([main], **bringing(needs)))
    if packages.named.pins:
        needs = [name for name in every_pack(packages.providing([])) if name in in_use]
        made.append(_named_pack(packages.named).with_facts([NAMED], **bringing(needs)))
    for_labs = {NAMED, *every_pack(packages.providing(by_labs))}
    return [each.with_facts(for_labs, forLabs=True) for each in made]


def _named_pack(named: Named) -> PackSet:
    """With its sources, for tracebacks and `inspect`."""

    def make() -> PackSet:
        wheels = named.wheels()
        files = {path: data for wheel in wheels for path, data in wheel.files.items()}
        files = {path: data for path, data in files.items() if "/tests/" not in path}
        modules = top_modules(files)
        files |= cached_bytecode(files)
        blob = archive({SITE_PACKAGES + path: data for path, data in files.items()})
        notices = "".join(notice(f"{each.name} {each.version}", each.licence) for each in wheels)
        frame = compress({"all": blob}, LEVEL)["all"]
        return PackSet(notices).add_compressed(NAMED, frame, len(blob), modules=modules)

    code = recipe(Path(__file__), HERE / "cutting.py", HERE / "wheel.py")
    key = fingerprint(code, *(pin.sha256 for pin in named.pins))
    if key not in _loaded:
        _loaded[key] = remember_once(key, make)
    return _loaded[key]
