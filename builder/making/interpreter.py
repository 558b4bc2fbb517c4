"""The packs that are the same for every project: Pyodide, the standard library, NumPy, IPython."""

import json
import re
from pathlib import Path

from builder.fingerprints import fingerprint
from builder.listing import Files
from builder.making.snapshot import INSIDE, LINK, take_snapshot, without_data
from builder.making.tables import TABLES, set_apart
from builder.runtime.downloads import PINS, pinned_wheels, read_pins
from builder.runtime.packs import PackSet, archive, module_name, modules_in, remember_once
from builder.runtime.pyodide import cached_bytecode, compress, in_pyodide, recipe, unzip, zipped
from builder.runtime.sources import our_files
from builder.runtime.target import NUMPY_CORE, SITE_PACKAGES, STANDARD_LIBRARY
from builder.toolchain import node_modules, node_program

COMPILER = Path(__file__).with_name("compiler.txt")
UNUSED = re.compile(
    # Tests, and what only a C or Fortran compiler or a type checker reads.
    r"/(tests|f2py|include|_examples|_pyinstaller|licenses)/|/conftest\.py|/RECORD$"
    r"|/_core/_(\w+_tests|simd)\.|\.(pyi|pxd|a|pc|rst|md|ini|typed)$"
    # Doubles of modules that are built in.
    r"|^(_pydecimal|_pydatetime|_pyio|importlib/_bootstrap\w*)\.py$"
    # Servers, mail and a terminal, none of which a page has.
    r"|^(xmlrpc/|wsgiref/|(http/server|ftplib|imaplib|poplib|smtplib|mailbox)\.py$)"
    r"|^_pyrepl/(?!(__init__|pager|trace|types|utils)\.py)"  # pdb and pydoc use these
    # IPython's terminal, completion and tools, and all of Pygments but what shows Python.
    r"|^IPython/(terminal|sphinxext|external|testing/(?!__init__|skipdoctest))|\.data/"
    r"|^IPython/(core/(completer|guarded_eval|latex_symbols|\w+app\.)|lib/(demo|backgroundjobs))"
    r"|^pygments/(lexers/(?!__init__|_mapping|python)|styles/(?!__init__|_mapping|default))"
    r"|^pygments/(formatters/(?!__init__|_mapping|html|latex|terminal256)|cmdline|sphinxext)"
)
LAPACK = "numpy.linalg._umath_linalg"  # the snapshot has a stand-in: see labpress_page.py
# A pack brings those that its compiled modules import from, because one of those modules cannot
# start again after an import has failed half-way through it.
NEEDS = {
    "python-common": [],
    "python-science": ["python-common"],
    "python-rest": ["python-common", "python-science"],
    "charset-normalizer": ["python-common", "python-science", "python-rest", *TABLES],
    "lapack": [],
    "numpy-random": ["python-common"],
    "numpy-rest": ["lapack"],
    "ipython": ["python-common", "unicode-names"],
}
SHELL = ("ipython", "matplotlib_inline", "pygments", "traitlets")
BY_PATH = {  # the first pattern that matches names the pack
    "(numpy|charset_normalizer)-": "python-science",  # what importlib.metadata reads
    "numpy/linalg/": "lapack",
    "numpy/random/": "numpy-random",
    "numpy/": "numpy-rest",
    "charset_normalizer/": "charset-normalizer",
    "|".join(SHELL): "ipython",
}


def interpreter() -> Files:
    steps = [Path(__file__).with_name(f"{name}.py") for name in ("snapshot", "tables")]
    code = recipe(Path(__file__), *steps, INSIDE, LINK, COMPILER, *PINS)
    node = node_program().stat().st_size  # stands for its version, which leaves a mark in memory
    kit = {path: data for path, data in our_files()["kit"].items() if path.startswith("lab_core/")}
    key = fingerprint(code, str(node), *kit, *kit.values())
    return remember_once(key, lambda: _make_packs(kit).as_files())


def _make_packs(kit: Files) -> PackSet:
    from concurrent.futures import ThreadPoolExecutor

    wheels = map(unzip, pinned_wheels([pin for file in PINS for pin in read_pins(file)]))
    installed = {path: data for files in wheels for path, data in files.items()}
    engine = (node_modules() / "pyodide" / "pyodide.asm.wasm").read_bytes()
    code = {"engine": without_data(engine), "numpy": without_data(installed[NUMPY_CORE])}

    with ThreadPoolExecutor() as pool:
        compressed_code = pool.submit(compress, code)
        library = _compile(installed, pinned_wheels(read_pins(COMPILER)))
        tops = {_top(path) for path in installed}
        places = {
            path: (SITE_PACKAGES if _top(path) in tops else STANDARD_LIBRARY) + path
            for path in library
        }
        own = {f"/project/{path}": data for path, data in (kit | cached_bytecode(kit)).items()}
        snapshot = take_snapshot({places[path]: data for path, data in library.items()} | own)
        assert not snapshot.modules & {tables.module for tables in TABLES.values()}
        memory = {name: archive(files) for name, files in set_apart(snapshot.files).items()}
        compressed_memory = pool.submit(compress, memory)
        groups, built_in = _divide(library, snapshot.modules - {LAPACK})
        files = {
            name: archive({places[path]: library[path] for path in paths})
            for name, paths in groups.items()
        }
        frames = compress(files) | compressed_code.result() | compressed_memory.result()

    packs = PackSet()
    packs.modules = sorted({*filter(None, map(module_name, library)), *built_in, *snapshot.modules})
    later: dict[str, dict[str, object]] = {
        **{name: {"modules": [tables.module], "inMemory": True} for name, tables in TABLES.items()},
        **{name: {"modules": modules_in(groups[name]), "needs": NEEDS[name]} for name in NEEDS},
    }
    for name, blob in (code | memory | files).items():
        packs.add_compressed(name, frames[name], len(blob), **later.get(name, {}))
    return packs


def _compile(installed: Files, tools: list[bytes]) -> Files:
    files = unzip((node_modules() / "pyodide" / "python_stdlib.zip").read_bytes()) | installed
    files["sitecustomize.py"] = (INSIDE / "sitecustomize.py").read_bytes()
    inputs = {f"{number}.whl": wheel for number, wheel in enumerate(tools)}
    inputs["library.zip"] = zipped({path: files[path] for path in files if not UNUSED.search(path)})
    return unzip(in_pyodide(INSIDE / "sourceless_bytecode.py", inputs)["library.zip"])


def _divide(library: Files, imported: set[str]) -> tuple[dict[str, list[str]], set[str]]:
    """The files that the snapshot has not used up, by pack, and the modules that need no file."""
    wanted = ("numpy/", "sitecustom", *SHELL)
    traced = {path: library[path] for path in library if path.lower().startswith(wanted)}
    lists = in_pyodide(INSIDE / "trace.py", traced)["modules"]
    first, common, science, built_in = map(set, json.loads(lists))
    groups: dict[str, list[str]] = {name: [] for name in ("python", *NEEDS)}
    for path in library:
        module = module_name(path)
        if module in built_in or module in imported:
            continue
        named = [pack for pattern, pack in BY_PATH.items() if re.match(pattern, path.lower())]
        if module in first and module != LAPACK:
            group = "python"
        elif named:
            group = named[0]
        elif module in common:
            group = "python-common"
        else:
            group = "python-science" if module in science else "python-rest"
        groups[group].append(path)
    return groups, built_in


def _top(path: str) -> str:
    return path.partition("/")[0]
