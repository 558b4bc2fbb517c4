"""A step of a lab that shows a Matplotlib figure, and of an `interact`, beside stock Pyodide.

Ours run from the slider's event to the decoded picture. Stock only makes the same figure and saves
it in its worker. LABPRESS_PYODIDE_PACKAGES must name a folder that has Matplotlib.
"""

import gzip
import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from builder.build import build
from builder.commands.loopback import static_host
from tests.benchmarks.harness import chromium, row
from tests.benchmarks.packages import ROUNDS, stock_with_packages
from tests.benchmarks.startup import LINES, Line, serving

DRAW = """\
import matplotlib.pyplot as plt
import numpy as np

def draw(waves):
    x, y = np.meshgrid(*[np.linspace(-2, 2, 80)] * 2)
    figure, axes = plt.subplots(figsize=(6, 4))
    figure.colorbar(axes.contourf(x, y, np.sin(x * y * (1 + waves / 50)), 12))
    axes.set(title=f"{waves} waves", xlabel="x", ylabel="y")
    return figure
"""
LAB = f"""{DRAW}
from dataclasses import dataclass
from lab_core.kit import Figure, Lab, integer

@dataclass(frozen=True)
class State:
    waves: int = integer(0, 0, 100)

lab = Lab(title="Field", state=State, compute=lambda s: s.waves, view=lambda _, n: Figure(draw(n)))
"""
PAGE = f"""\
```{{lab}} field
```
```{{code-cell}} python
{DRAW}
from ipywidgets import interact
@interact(waves=(0, 100))
def show(waves=0):
    draw(waves)
```
"""
SAVE = """
import io, time

def save(waves, **options):
    start = time.perf_counter()
    draw(waves).savefig(io.BytesIO(), format="png", **options)
    plt.close("all")
    return time.perf_counter() - start
"""
STOCK_WORKER = f"""
import {{ loadPyodide }} from "./pyodide.mjs";
const here = new URL(".", location).href;
const options = {{packageBaseUrl: here, packages: ["matplotlib"], env: {{MPLBACKEND: "agg"}}}};
const pyodide = await loadPyodide(options);
pyodide.runPython({json.dumps(DRAW + SAVE)});
onmessage = ({{data}}) => postMessage(pyodide.runPython(data));
postMessage("ready");
"""
ASK_STOCK = """async (code) => {
  const reply = () => new Promise((resolve) => (worker.onmessage = ({data}) => resolve(data)));
  if (!window.worker) await reply(window.worker = new Worker("worker.mjs", {type: "module"}));
  worker.postMessage(code);
  return reply();
}"""
STEP = """async ([selector, waves]) => {
  const holder = document.querySelector(selector);
  const slider = holder.querySelector("[type=range]");
  const picture = () => holder.querySelector(`img[alt*="${waves} waves"]`);
  const start = performance.now();
  await new Promise((resolve) => {
    const changes = {subtree: true, childList: true, attributes: true};
    new MutationObserver((_, observer) => picture() && resolve(observer.disconnect()))
      .observe(holder, changes);
    slider.value = waves;
    slider.dispatchEvent(new Event("input", {bubbles: true}));
  });
  await picture().decode();
  return (performance.now() - start) / 1000;
}"""
WAYS = {"sharp": "dpi=200", "plain": "", "cropped": "dpi=200, bbox_inches='tight'"}
WARMING = 3  # turns


def measure():
    files = stock_with_packages() | {"index.html": b"", "worker.mjs": STOCK_WORKER.encode()}
    files = {f"/stock/{name}": gzip.compress(data, 1) for name, data in files.items()}
    with TemporaryDirectory() as folder:
        (project := Path(folder, "project/labs")).mkdir(parents=True)
        (project / "field.py").write_text(LAB, encoding="utf-8")
        (project.parent / "index.md").write_text(PAGE, encoding="utf-8")
        site = build(project.parent, Path(folder, "site")).page.parent
        with (
            static_host(site) as address,
            serving(files, Line(*LINES["loopback"])) as origin,
            chromium() as browser,
        ):
            ours, stock = browser.new_page(), browser.new_page()
            ours.goto(address)
            stock.goto(f"{origin}/stock/index.html")
            turns = [turn(ours, stock, waves) for waves in range(1, 1 + WARMING + 3 * ROUNDS)]
    time = {name: median(each[name] for each in turns[WARMING:]) for name in turns[0]}
    row("Step of a Matplotlib lab, against that picture in stock", time[".lab"], time["sharp"])
    row("The same against stock at its own, halved, resolution", time[".lab"], time["plain"])
    row("Move of an `interact`, against that picture in stock", time[".cell"], time["cropped"])


def turn(ours, stock, waves):
    times = {holder: ours.evaluate(STEP, [holder, waves]) for holder in (".lab", ".cell")}
    return times | {
        name: stock.evaluate(ASK_STOCK, f"save({waves}, {options})")
        for name, options in WAYS.items()
    }
