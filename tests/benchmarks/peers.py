"""Time from navigation to the first live result, beside marimo's export and JupyterLite.

Both normally load Pyodide from another origin. Here its files come from npm and its wheels from
PyPI, and the same server sends them, as in startup.py.
"""

import gzip
import json
import subprocess
from email import message_from_bytes
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from zipfile import ZipFile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from builder.runtime.target import PLATFORM
from tests.benchmarks.chapters import TOOLS
from tests.benchmarks.harness import chapter_site, chromium, environment, row
from tests.benchmarks.startup import CALL_AT_ONCE, LINES, Line, load, middle, serving

ROUNDS = 5
MARIMO, LITE = "0.25.2", "0.8.8"
PEERS = (f"marimo=={MARIMO}", f"jupyterlite-core=={LITE}", f"jupyterlite-pyodide-kernel=={LITE}")
TARGET = "--platform", PLATFORM, "--python-version", "3.14", "--only-binary", ":all:"
IN_THE_PAGE = {"sys_platform": "emscripten", "python_full_version": "3.14.0", "extra": ""}

CODE = "import numpy as np; x = np.linspace(0, 1, 20); fit = np.polyfit(x, np.sin(x), 3)"
SHOWN = 'f"Slope {fit[2]:.3f}"'
NOTEBOOK = f"""
import marimo
app = marimo.App()

@app.cell
def _():
    {CODE}
    {SHOWN}
    return
"""
WHEN_SHOWN = """
window.firstResult = new Promise((resolve) => new MutationObserver((changes) => {
  for (const node of changes.flatMap((change) => [...change.addedNodes])) {
    const [reply] = node.textContent.match(/Slope 1\\.\\d{3}/) ?? [];
    if (reply) resolve({reply, at: performance.now()});
  }
}).observe(document, {childList: true, subtree: true}));
"""


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def lock_entry(wheel):
    with ZipFile(wheel) as archive:
        [name] = [name for name in archive.namelist() if name.endswith(".dist-info/METADATA")]
        facts = message_from_bytes(archive.read(name))
    needs = [Requirement(line) for line in facts.get_all("Requires-Dist", [])]
    needs = [need.name for need in needs if not need.marker or need.marker.evaluate(IN_THE_PAGE)]
    return {
        "name": facts["Name"],
        "version": facts["Version"],
        "file_name": wheel.name,
        "sha256": sha256(wheel.read_bytes()).hexdigest(),
        "depends": sorted(set(map(canonicalize_name, needs))),
    }


def download(requirement, folder):
    before = set(folder.iterdir())
    run(TOOLS / "pip", "download", "--quiet", "--no-deps", *TARGET, requirement, cwd=folder)
    [wheel] = set(folder.iterdir()) - before
    return wheel


def pure_yaml(folder):
    """PyPI has no PyYAML for the page, but it works without its compiled part."""
    wheel = folder / f"pyyaml-{metadata.version('pyyaml')}-py3-none-any.whl"
    with ZipFile(wheel, "w") as archive:
        for file in metadata.files("pyyaml"):
            if file.suffix not in (".so", ".pyc"):
                archive.write(file.locate(), file)
    return wheel


def write_pyodide(site, version, wanted):
    """A distribution in site/pyodide, with Pyodide's own versions of the pure packages."""
    folder = site / "pyodide"
    folder.mkdir(parents=True)
    run("npm", "pack", "--silent", f"pyodide@{version}", cwd=site.parent)
    run("tar", "-xf", site.parent / f"pyodide-{version}.tgz", "--strip-components=1", cwd=folder)
    lock = json.loads((folder / "pyodide-lock.json").read_bytes())
    for requirement in wanted:
        name = canonicalize_name(Requirement(requirement).name)
        known = lock["packages"].get(name, {})
        pure = known.get("file_name", "").endswith("-any.whl")
        pinned = f"{name}=={known['version']}" if pure else requirement
        wheel = pure_yaml(folder) if name == "pyyaml" else download(pinned, folder)
        entry = {"imports": [], "install_dir": "site", "package_type": "package"} | known
        entry |= lock_entry(wheel) | ({"depends": known["depends"]} if known else {})
        lock["packages"][name] = entry
        named = {canonicalize_name(Requirement(each).name) for each in wanted}
        wanted += sorted(set(map(canonicalize_name, entry["depends"])) - named)
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))


def marimo(site, tools):
    (notebook := site.with_name("fit.py")).write_text(NOTEBOOK)
    needs = [f"marimo-base=={MARIMO}", "micropip", "pyodide-http", "numpy"]
    write_pyodide(site, "314.0.0", needs)
    lock = f"MARIMO_PYODIDE_LOCK_FILE={site}/pyodide/pyodide-lock.json"  # or it asks its own host
    export = tools / "marimo", "export", "html-wasm", "--force", notebook, "-o", site
    run("env", lock, f"UV={TOOLS / 'uv'}", *export, cwd=site.parent)
    here = 'data-pyodide-index-url="pyodide/" data-pyodide-lockfile-url="pyodide/pyodide-lock.json"'
    page = (site / "index.html").read_text(encoding="utf-8")
    (site / "index.html").write_text(page.replace("<marimo-wasm", f"<marimo-wasm {here}"), "utf-8")
    return "index.html"


def jupyterlite(site, tools):
    """Its lightest page, the console, which runs the code in its address."""
    run(tools / "jupyter-lite", "build", "--apps", "repl", "--output-dir", site, cwd=site.parent)
    write_pyodide(site, "314.0.8", ["micropip", "ipython", "jedi", "comm", "numpy"])
    settings = json.loads((site / "jupyter-lite.json").read_bytes())
    plugins = settings["jupyter-config-data"].setdefault("litePluginSettings", {})
    kernel = plugins.setdefault("@jupyterlite/pyodide-kernel-extension:kernel", {})
    kernel["pyodideUrl"] = "./pyodide/pyodide.mjs"
    kernel["loadPyodideOptions"] = {"packages": ["comm"]}  # or it is fetched from PyPI
    (site / "jupyter-lite.json").write_text(json.dumps(settings))
    return "repl/index.html?" + urlencode({"kernel": "python", "code": f"{CODE}; {SHOWN}"})


def compressed(sites):
    return {
        f"/{name}/{file.relative_to(site).as_posix()}": gzip.compress(file.read_bytes(), 6)
        for name, site in sites.items()
        for file in site.rglob("*")
        if file.is_file() and file.suffix != ".map"
    }


def measure():
    tools, peers = environment("peers", *PEERS), {"marimo": marimo, "JupyterLite": jupyterlite}
    with TemporaryDirectory() as scratch:
        sites = {name: Path(scratch, name) for name in peers}
        pages = {name: (make(sites[name], tools), WHEN_SHOWN) for name, make in peers.items()}
        files = compressed(sites | {"ours": chapter_site()})
    pages["ours"] = "index.html", CALL_AT_ONCE
    with chromium() as browser:
        for speed in LINES:
            loads = {name: [] for name in pages}
            with serving(files, line := Line(*LINES[speed])) as origin:
                for _ in range(ROUNDS):
                    for name, (page, script) in pages.items():
                        loads[name].append(load(browser, f"{origin}/{name}/{page}", script, line))
            for name in peers:
                times = middle(loads["ours"], "seconds"), middle(loads[name], "seconds")
                row(f"First live result, {speed}, against {name}", *times)
    for name in peers:
        sizes = middle(loads["ours"], "megabytes"), middle(loads[name], "megabytes")
        row(f"Gzipped bytes to that result, against {name}", *sizes, "MB")
