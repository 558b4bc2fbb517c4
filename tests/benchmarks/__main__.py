"""Time every feature beside its baseline, in one table. Run it on a quiet machine."""

import argparse
import os

from builder.commands.verify.chromium import NAMES, SETTING, first_found
from builder.runtime.distribution import MIRROR
from tests.benchmarks import (
    authoring,
    book,
    commands,
    descent,
    figures,
    first_run,
    fit,
    install,
    long_page,
    notebook,
    packages,
    page,
    peers,
    play,
    search,
    second_page,
    startup,
    verify,
)
from tests.benchmarks.harness import HEAD, row

PARTS = {
    "startup": startup.measure,
    "peers": peers.measure,
    "second-page": second_page.measure,
    "first-run": first_run.measure,
    "packages": packages.measure,
    "figures": figures.measure,
    "page": page.measure,
    "play": play.measure,
    "long-page": long_page.measure,
    "authoring": authoring.measure,
    "book": book.measure,
    "commands": commands.measure,
    "verify": verify.measure,
    "install": install.measure,
    "notebook": notebook.measure,
    "search": search.measure,
    "fit": fit.measure,
    "descent": descent.measure,
    "large-sweep": descent.measure_large_sweep,
}
NEED_MIRROR = {"packages", "figures", "notebook"}  # none may reach Pyodide's own distribution

parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", choices=list(PARTS), help="by default, all of them")
parts = parser.parse_args().parts or PARTS
os.environ.setdefault(SETTING, first_found(*NAMES) or "")  # a whole browser, as readers have
print(HEAD)
for part in parts:
    if part in NEED_MIRROR and not os.environ.get(MIRROR):
        row(f"`{part}`", f"not run: it needs {MIRROR}")
    else:
        PARTS[part]()
