"""Scientific packages in the page, beside stock Pyodide with the same wheels.

LABPRESS_PYODIDE_PACKAGES must name a folder that has them. The loads are made as in startup.py.
"""

import gzip
import json
import os
from hashlib import sha256
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from builder.build import build
from builder.commands.loopback import static_host
from builder.runtime.distribution import LISTING, MIRROR
from tests.benchmarks.harness import chromium, row
from tests.benchmarks.startup import LINES, Line, load, middle, serving, stock_files

ROUNDS = int(os.environ.get("ROUNDS", "5"))
FIGURE = """\
import matplotlib.pyplot as plt
import numpy as np
x = np.linspace(0, 6, 200)
figure, axes = plt.subplots()
axes.plot(x, np.sin(x))
axes.set_title("A wave");
"""
STOCK_SHOWS = """\
import io
figure.savefig(picture := io.BytesIO(), format="png", bbox_inches="tight")
print(picture.getvalue()[1:4].decode())
"""
GROUPBY = """\
import pandas as pd
print(pd.DataFrame({"kind": list("abab"), "size": [1, 2, 3, 4]}).groupby("kind")["size"].sum().b)
"""
STATS = "from scipy import stats\nprint(stats.norm.cdf(0))\n"
CASES = {  # by package: what is timed, its code, and what that prints
    "matplotlib": ("Matplotlib figure", FIGURE, "PNG"),
    "pandas": ("pandas `groupby`", GROUPBY, "6"),
    "scipy": ("`scipy.stats` result", STATS, "0.5"),
}
STOCK_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const here = new URL(".", location).href;
const options = {packageBaseUrl: here, packages: [PACKAGE], env: {MPLBACKEND: "agg"}};
const pyodide = await loadPyodide(options);
pyodide.setStdout({batched: (line) => postMessage(line)});
pyodide.runPython(CODE);
"""
RUN_AT_ONCE = """
window.firstResult = new Promise((resolve, reject) => {
  Object.defineProperty(window, "labpress", {configurable: true, set(labpress) {
    Object.defineProperty(window, "labpress", {value: labpress});
    const said = (output) => (output["image/png"] ? "PNG" : output["text/plain"].trim());
    const done = ([output]) => resolve({reply: said(output), at: performance.now()});
    labpress.cell(0).then(done).catch(reject);
  }});
});
"""
TIME_CELL = """async (number) => {
  const start = performance.now();
  const outputs = await labpress.cell(number);
  if (!outputs[0]["image/png"]) throw new Error(JSON.stringify(outputs));
  return (performance.now() - start) / 1000;
}"""


def page_of(cells, folder):
    (folder / "project").mkdir(parents=True)
    text = "".join(f"```{{code-cell}} python\n{code}```\n\n" for code in cells)
    (folder / "project/index.md").write_text(f"# Packages\n\n{text}", encoding="utf-8")
    return build(folder / "project", folder / "site").page.parent


def stock_with_packages():
    """Its NumPy is labpress's, since the mirror need have none."""
    files, mirror = stock_files(), Path(os.environ[MIRROR])
    [numpy] = [name for name in files if name.startswith("numpy-")]
    lock = json.loads((mirror / LISTING).read_bytes())
    lock["packages"]["numpy"] |= {"file_name": numpy, "sha256": sha256(files[numpy]).hexdigest()}
    wanted = list(CASES)
    for name in wanted:
        wanted += [each for each in lock["packages"][name]["depends"] if each not in wanted]
        if (file := lock["packages"][name]["file_name"]) != numpy:
            files[file] = (mirror / file).read_bytes()
    return files | {LISTING: json.dumps(lock).encode()}


def first_results(browser, folder):
    stock = {
        f"/stock/{name}": gzip.compress(data, 6) for name, data in stock_with_packages().items()
    }
    for package, (what, code, printed) in CASES.items():
        site = page_of([code], folder / package)
        script = json.dumps(code + STOCK_SHOWS if code is FIGURE else code)
        worker = STOCK_WORKER.replace("PACKAGE", repr(package)).replace("CODE", script)
        own = {"/stock/worker.mjs": worker.encode()}
        for file in [site / "index.html", *site.glob("assets/*")]:
            own[f"/site/{file.relative_to(site).as_posix()}"] = file.read_bytes()
        files = stock | {path: gzip.compress(data, 6) for path, data in own.items()}
        for name, speed in LINES.items():
            ours, theirs = [], []
            with serving(files, line := Line(*speed)) as origin:
                for _ in range(ROUNDS):
                    ours.append(load(browser, f"{origin}/site/index.html", RUN_AT_ONCE, line))
                    theirs.append(load(browser, f"{origin}/stock/index.html", None, line))
            assert {each.reply for each in ours + theirs} == {printed}, ours + theirs
            times = middle(ours, "seconds"), middle(theirs, "seconds")
            row(f"First live {what}, {name}, against stock Pyodide", *times)
        sizes = middle(ours, "megabytes"), middle(theirs, "megabytes")
        row(f"Gzipped bytes to that {what}", *sizes, "MB")


def reruns(browser, folder):
    site = page_of([FIGURE] * 41, folder / "forty")
    with static_host(site) as address, browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        times = {}
        for number in (0, 1, 40):
            turns = [page.evaluate(TIME_CELL, number) for _ in range(2 + 2 * ROUNDS)]
            times[number] = median(turns[1:])
    row("Rerun of a plotting cell with 40 above it, against the first cell", times[40], times[0])
    row("The same against the second cell, which imports nothing new", times[40], times[1])


def measure():
    with TemporaryDirectory() as folder, chromium() as browser:
        first_results(browser, Path(folder))
        reruns(browser, Path(folder))
