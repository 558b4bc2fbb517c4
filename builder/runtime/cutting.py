"""One of Pyodide's packages as packs, which are the same for every project.

A large package is cut into parts. Its main pack has a placeholder for each file of the others,
and opening one fetches them.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from builder.cache import locked, recall, store
from builder.fingerprints import fingerprint
from builder.listing import Files
from builder.runtime.distribution import Listed, fetch, progress
from builder.runtime.packs import PackSet, archive, module_name, notice
from builder.runtime.pyodide import HERE, cached_bytecode, compress, recipe, unzip
from builder.runtime.target import PYODIDE_VERSION, SITE_PACKAGES

SHARED_LIBRARIES = "/usr/lib/"
MATPLOTLIB_SETTINGS = "matplotlib-settings/"  # labpress_page.py makes it MPLCONFIGDIR
PLACEHOLDER = "\0pack "  # and the pack's name; worker/main.js reads it
UNUSED = re.compile(r"/tests/|\.dist-info/RECORD$|(?<!/__init__)\.pyi$|\.(pxd|pxi|pyx|tp|h|a)$")
MODULE = re.compile(r"\.(pyc?|(cpython-[\w-]+|abi3)\.so)$")
SMALLEST_PART = 150_000  # bytes, before compression
LEVEL = 12  # of Zstandard; higher ones save a tenth and take minutes

type FontList = Callable[[], Path | None]

_loaded: dict[str, PackSet] = {}  # by key, since a book asks once for each page


def packs_of(packages: Sequence[Listed], font_list: FontList) -> dict[str, PackSet]:
    """By name. Starting Pyodide takes longer than a small package, so each core does so once."""
    if _missing(packages):
        from concurrent.futures import ThreadPoolExecutor

        with locked("packs", "packages"), ThreadPoolExecutor() as pool:  # another build may wait
            missing = sorted(_missing(packages), key=lambda each: len(fetch(each)), reverse=True)
            cores = min(os.cpu_count() or 1, len(missing), 4)
            shares = [missing[core::cores] for core in range(cores)]
            list(pool.map(lambda share: _make(share, font_list), shares))
    return {each.name: _loaded[_key(each)] for each in packages}


def _missing(packages: Sequence[Listed]) -> list[Listed]:
    """Those that the cache does not have. The others are loaded."""
    for key in {*map(_key, packages)} - _loaded.keys():
        if packs := recall("packs", key):
            _loaded[key] = packs
    return [each for each in packages if _key(each) not in _loaded]


def pack_name(package: str) -> str:
    return f"package-{package}"


def places_of(path: str) -> tuple[str, ...]:
    """The keys of `PackSet.places` under which the packs that a file needs may stand."""
    return path, _folder_of(path), _top(path)


def top_modules(files: Files) -> list[str]:
    return sorted({_top(path) for path in files if module_name(path) and _top(path).isidentifier()})


def _make(packages: Sequence[Listed], font_list: FontList) -> None:
    progress(f"Packing {', '.join(map(str, packages))} for the page")
    contents = {each.name: _contents(each, font_list) for each in packages}
    every = {SITE_PACKAGES + p: data for files, _ in contents.values() for p, data in files.items()}
    bytecode = {
        re.sub(r"__pycache__/(.*)\.[\w-]+\.pyc$", r"\1.py", path).removeprefix(SITE_PACKAGES): code
        for path, code in cached_bytecode(every).items()
    }
    sets, blobs = dict[str, PackSet](), dict[str, Files]()
    for each in packages:
        files, licence = contents[each.name]
        for path in files.keys() & bytecode.keys():  # a source that does not compile stays
            del files[path]
            files[f"{path}c"] = bytecode[path]
        packs = sets[each.name] = PackSet(notice(str(each), licence))
        packs.modules = top_modules(files) if each.is_wheel else []
        blobs[each.name] = _archives(each, files, packs)
    frames = compress({name: blob for own in blobs.values() for name, blob in own.items()}, LEVEL)
    for each in packages:
        main, packs = pack_name(each.name), sets[each.name]
        for name, blob in blobs[each.name].items():
            facts = {"modules": packs.modules} if name == main else {"partOf": main}
            packs.add_compressed(name, frames[name], len(blob), **facts)
        store("packs", _key(each), packs)
        _loaded[_key(each)] = packs


def _contents(package: Listed, font_list: FontList) -> tuple[Files, str]:
    """Its files, and its licence."""
    from builder.runtime.wheel import Wheel

    if package.is_wheel:
        wheel = Wheel(fetch(package), package.file_name)
        files = {path: data for path, data in wheel.files.items() if not UNUSED.search(path)}
        if package.name == "matplotlib" and (fonts := font_list()):
            files |= {MATPLOTLIB_SETTINGS + f.name: f.read_bytes() for f in fonts.iterdir()}
        return files, wheel.licence
    files = unzip(fetch(package))
    named = [path for path in sorted(files) if re.search("(?i)licen[cs]e|copying", path)]
    text = "\n\n".join(files[path].decode(errors="replace") for path in named)
    origin = f"Built by Pyodide {PYODIDE_VERSION}, whose recipe names its source and its licence."
    return files, text or origin


def _archives(package: Listed, files: Files, packs: PackSet) -> Files:
    """By the names of their packs, which are noted in `packs.places`."""
    main = pack_name(package.name)
    if not package.is_wheel:
        return {main: archive({SHARED_LIBRARIES + path: data for path, data in files.items()})}
    packs.places = dict.fromkeys(packs.modules, main)
    parts = {main: files}
    for number, (place, paths) in enumerate(_parts(files).items(), 1):
        name = packs.places[place] = f"{main}-part{number}"
        parts[name] = {path: files[path] for path in paths}
        files |= dict.fromkeys(paths, f"{PLACEHOLDER}{name}".encode())
    return {
        name: archive({SITE_PACKAGES + path: data for path, data in part.items()})
        for name, part in parts.items()
    }


def _parts(files: Files) -> dict[str, list[str]]:
    """The paths in each subpackage, folder of data or large file of data that is worth a pack."""
    parts = defaultdict(list)
    for path, data in sorted(files.items()):
        if MODULE.search(path):
            parts[_folder_of(path)].append(path)
        elif ".so" not in path and ".dist-info/" not in path:  # Python does not see those linked
            parts[path if len(data) > SMALLEST_PART else _folder_of(path)].append(path)
    return {
        place: paths
        for place, paths in parts.items()
        if "/" in place and sum(len(files[path]) for path in paths) > SMALLEST_PART
    }


def _folder_of(path: str) -> str:
    """A file's subpackage, or its own folder if that is in no subpackage."""
    folders = path.split("/")[:-1]
    return "/".join(folders[:2] if all(map(str.isidentifier, folders[:2])) else folders)


def _top(path: str) -> str:
    return re.split("[/.]", path)[0]


def _key(package: Listed) -> str:
    code = recipe(Path(__file__), HERE / "wheel.py", HERE / "host.py")
    return fingerprint(code, package.name, package.sha256)
