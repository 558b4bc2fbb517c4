"""The packs that are the same for every project: Pyodide, the standard library and NumPy."""

import json
import re

from builder.cache import fingerprint
from builder.runtime.downloads import pinned_wheels, read_pins
from builder.runtime.packs import PackSet, archive, remember_packs
from builder.runtime.pyodide import INSIDE, Files, compress, in_pyodide, recipe, unzip, zipped
from builder.runtime.snapshot import LINK, NUMPY_CORE, take_snapshot, without_data
from builder.toolchain import node_modules

STANDARD_LIBRARY = "/lib/python3.14/"
SITE_PACKAGES = f"{STANDARD_LIBRARY}site-packages/"
LATER_MODULES = f"{STANDARD_LIBRARY}later-modules.json"

UNUSED = re.compile(
    # Tests, and what only a C or Fortran compiler or a type checker reads.
    r"/(tests|f2py|include|_examples|_pyinstaller|licenses)/|/conftest\.py|/RECORD$"
    r"|/_core/_(\w+_tests|simd)\.|\.(pyi|pxd|a|pc|rst|md|ini|typed)$"
    # Doubles of modules that are built in.
    r"|^(_pydecimal|_pydatetime|_pyio|importlib/_bootstrap\w*)\.py$"
    # Servers, mail and a terminal, none of which a page has.
    r"|^(xmlrpc/|wsgiref/|(http/server|ftplib|imaplib|poplib|smtplib|mailbox)\.py$)"
    r"|^_pyrepl/(?!(__init__|pager|trace|types|utils)\.py)"  # pdb and pydoc use these
)
LAPACK = "numpy.linalg._umath_linalg"  # the snapshot has a stand-in: see labpress_page.py
LIBRARY_PACKS = ("python", "python-common", "numpy-rest", "python-rest")


def interpreter_packs() -> PackSet:
    pins = [pin.sha256 for file in ("shipped.txt", "compiler.txt") for pin in read_pins(file)]
    key = fingerprint(recipe("interpreter", "snapshot"), LINK.read_bytes(), *pins)
    return remember_packs(key, _make_packs)


def module_name(path: str) -> str | None:
    """The module that a file on sys.path holds, if any."""
    found = re.fullmatch(r"([\w/-]+?)(/__init__)?\.(pyc?|([\w-]+\.)?so)", path)
    return found[1].replace("/", ".") if found else None


def _make_packs() -> PackSet:
    from concurrent.futures import ThreadPoolExecutor

    wheels = [unzip(wheel) for wheel in pinned_wheels(read_pins("shipped.txt"))]
    installed = {path: data for files in wheels for path, data in files.items()}
    engine = (node_modules() / "pyodide" / "pyodide.asm.wasm").read_bytes()
    code = {"engine": without_data(engine), "numpy": without_data(installed[NUMPY_CORE])}

    with ThreadPoolExecutor() as pool:
        compressed_code = pool.submit(compress, code)
        library = _compile(installed, pinned_wheels(read_pins("compiler.txt")))
        tops = {_top(path) for path in installed}
        places = {
            path: (SITE_PACKAGES if _top(path) in tops else STANDARD_LIBRARY) + path
            for path in library
        }
        snapshot = take_snapshot({places[path]: data for path, data in library.items()})
        memory = {"snapshot": archive(snapshot.files)}
        compressed_memory = pool.submit(compress, memory)
        groups = _divide(library, places, snapshot.modules - {LAPACK})
        files = {name: archive(group) for name, group in groups.items()}
        frames = compress(files) | compressed_code.result() | compressed_memory.result()

    packs = PackSet()
    for name, blob in (code | memory | files).items():
        packs.add_compressed(name, frames[name], len(blob))
    return packs


def _compile(installed: Files, tools: list[bytes]) -> Files:
    files = unzip((node_modules() / "pyodide" / "python_stdlib.zip").read_bytes()) | installed
    files["sitecustomize.py"] = (INSIDE / "sitecustomize.py").read_bytes()
    inputs = {f"{number}.whl": wheel for number, wheel in enumerate(tools)}
    inputs["library.zip"] = zipped({path: files[path] for path in files if not UNUSED.search(path)})
    return unzip(in_pyodide("sourceless_bytecode", inputs)["library.zip"])


def _divide(library: Files, places: dict[str, str], imported: set[str]) -> dict[str, Files]:
    """Sort the files that the snapshot has not used up into packs, each under its place."""
    traced = {path: library[path] for path in library if path.startswith(("numpy/", "sitecustom"))}
    first, common, frozen = map(set, json.loads(in_pyodide("trace", traced)["modules"]))
    groups: dict[str, Files] = {name: {} for name in LIBRARY_PACKS}
    later = {}
    for path, data in library.items():
        module = module_name(path)
        if module in frozen or module in imported:
            continue
        if module in first and module != LAPACK:
            group = "python"
        elif path.startswith("numpy/"):
            group = "numpy-rest"
        else:
            group = "python-common" if module in common else "python-rest"
        if module and group != "python":
            later[module] = group
        groups[group][places[path]] = data
    groups["python"][LATER_MODULES] = json.dumps(later, sort_keys=True).encode()
    return groups


def _top(path: str) -> str:
    return path.partition("/")[0]
