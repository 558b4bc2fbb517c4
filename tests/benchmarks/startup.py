"""Time from navigation to the first live result, beside stock Pyodide with NumPy.

Each load has an empty browser cache, and the two pages take turns. The server compresses, and
it does the throttling, since the browser's own does not reach workers.
"""

import gzip
import mimetypes
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from statistics import median

from builder.commands.loopback import listening
from builder.runtime.downloads import pinned_wheels, read_pins
from builder.runtime.target import PLATFORM
from builder.toolchain import node_modules
from tests.benchmarks.harness import chapter_site, chromium, row

LINES = {"loopback": (float("inf"), 0), "20 Mbit/s, 40 ms": (20e6 / 8, 0.040)}  # bytes/s, seconds
CHUNK = 32_768
ROUNDS = 15
SETTLE = 1500  # ms; a new window keeps both cores busy with the browser's own interface at first

STOCK_PAGE = b"""<!doctype html><script>
window.firstResult = new Promise((resolve, reject) => {
  const worker = new Worker("worker.mjs", {type: "module"});
  worker.onmessage = ({data}) => resolve({reply: data, at: performance.now()});
  worker.onerror = reject;
});
</script>"""
STOCK_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const here = new URL(".", location).href;
const pyodide = await loadPyodide({packageBaseUrl: here});
await pyodide.loadPackage(here + "WHEEL");
postMessage(pyodide.runPython(`
import json, numpy as np
x = np.linspace(0, 1, 20)
json.dumps({"result": np.polyfit(x, np.sin(x), 3).tolist()})`));
"""
CALL_AT_ONCE = """
window.firstResult = new Promise((resolve, reject) => {
  Object.defineProperty(window, "labpress", {configurable: true, set(labpress) {
    Object.defineProperty(window, "labpress", {value: labpress});
    labpress.run("capacity", {}).then((reply) => resolve({reply, at: performance.now()}), reject);
  }});
});
"""


@dataclass
class Load:
    seconds: float
    megabytes: float
    reply: str


class Line:
    """A connection that all requests share."""

    def __init__(self, rate, latency):
        self.rate, self.latency = rate, latency
        self.sent = 0
        self._free_at = 0.0
        self._lock = threading.Lock()

    def carry(self, size):
        with self._lock:
            self.sent += size
            # The slack keeps a late wake-up from slowing the line.
            self._free_at = arrival = (
                max(self._free_at, time.monotonic() - 0.005) + size / self.rate
            )
        time.sleep(max(0, arrival - time.monotonic()))


@contextmanager
def serving(files, line, caching=None):
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            time.sleep(line.latency)
            body = files.get(path := self.path.partition("?")[0], b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "text/plain")
            self.send_header("Content-Encoding", "gzip" if body else "identity")
            self.send_header("Content-Length", str(len(body)))
            if caching:
                self.send_header("Cache-Control", caching)
            self.end_headers()
            for start in range(0, len(body), CHUNK):
                line.carry(len(chunk := body[start : start + CHUNK]))
                self.wfile.write(chunk)

        def log_message(self, *_):
            pass

    with listening(Handler) as origin:
        yield origin


def stock_files():
    [pin] = [pin for pin in read_pins("shipped.txt") if pin.name == "numpy"]
    wheel = f"numpy-{pin.version}-cp314-cp314-{PLATFORM}.whl"
    return {
        **{file.name: file.read_bytes() for file in (node_modules() / "pyodide").iterdir()},
        "index.html": STOCK_PAGE,
        "worker.mjs": STOCK_WORKER.replace("WHEEL", wheel).encode(),
        wheel: pinned_wheels([pin])[0],
    }


def load(browser, address, script=None, line=None):
    with browser.new_context() as context:
        page = context.new_page()
        if script:
            page.add_init_script(script)
        page.wait_for_timeout(SETTLE)
        return visit(page, address, line)


def visit(page, address, line=None):
    before = line.sent if line else 0
    page.goto(address)
    first = page.evaluate("() => firstResult")
    assert first["reply"] and not first["reply"].startswith('{"error"'), first
    megabytes = (line.sent - before) / 1e6 if line else 0
    return Load(first["at"] / 1000, megabytes, first["reply"])


def beside_stock(site):
    """Gzipped files by their paths, under /site and /stock."""
    files = {f"/stock/{name}": data for name, data in stock_files().items()}
    for file in filter(Path.is_file, site.rglob("*")):
        files[f"/site/{file.relative_to(site).as_posix()}"] = file.read_bytes()
    return {path: gzip.compress(data, 6) for path, data in files.items()}


def middle(loads, measure):
    return median(getattr(load, measure) for load in loads)


def measure():
    site = chapter_site()
    files = beside_stock(site)
    with chromium() as browser:
        for name, speed in LINES.items():
            ours, stock, single = [], [], []
            with serving(files, line := Line(*speed)) as origin:
                for _ in range(ROUNDS):
                    ours.append(load(browser, f"{origin}/site/index.html", CALL_AT_ONCE, line))
                    stock.append(load(browser, f"{origin}/stock/index.html", None, line))
                    if name == "loopback":
                        single.append(load(browser, (site / "offline.html").as_uri(), CALL_AT_ONCE))
            baseline = middle(stock, "seconds")
            row(
                f"First live result, {name}, against stock Pyodide",
                middle(ours, "seconds"),
                baseline,
            )
            if single:
                row("The same from the offline file", middle(single, "seconds"), baseline)
    sizes = middle(ours, "megabytes"), middle(stock, "megabytes")
    row("Gzipped bytes to the first live result", *sizes, "MB")
    row("The offline file", (site / "offline.html").stat().st_size / 1e6, unit="MB")
