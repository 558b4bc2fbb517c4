"""The other commands, with Python's packs already in the cache."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from builder.build import build
from tests.benchmarks.chapters import MARKS, TOOLS, Chapter, timed
from tests.benchmarks.harness import report, row

ROUNDS = 5
RUNS = [
    ("capacity", "{}"),
    ("descent", "{}"),
    ("descent", '{"points": 500, "degree": 99000}'),
    ("fit", "{}"),
]


def labpress(*arguments):
    return timed(TOOLS / "labpress", *arguments)[0]


def import_numpy():
    return timed(sys.executable, "-c", "import numpy")[0]


def time_runs():
    for lab, state in RUNS:
        pairs = [(labpress("run", lab, "--state", state), import_numpy()) for _ in range(ROUNDS)]
        report(f"`run {lab}` of `{state}`, against importing NumPy", pairs)


def time_starter(folder):
    pairs = [(labpress("new", folder / str(n)), import_numpy()) for n in range(ROUNDS)]
    report("`new`, against importing NumPy", pairs)
    root, site = folder / "0", folder / "site"
    labpress("build", root, "-o", site)
    [lab], pairs = root.glob("labs/*.py"), []
    for _ in range(ROUNDS):
        lab.write_text(f"{lab.read_text(encoding='utf-8')}# {next(MARKS)}\n", encoding="utf-8")
        pairs.append((labpress("build", root, "-o", site), import_numpy()))
    report("`build` of the starter after an edit to its lab, against the same", pairs)
    row("`verify` of the starter", median(labpress("verify", site) for _ in range(3)))


def time_chapter(chapter):
    def single_file():
        return labpress("build", chapter.root, "-o", chapter.site, "--single-file")

    def in_python():
        start = time.perf_counter()
        build(chapter.root, chapter.site)
        return time.perf_counter() - start

    for name, way in {
        "`build --single-file`": single_file,
        "`build()` in Python": in_python,
    }.items():
        way()
        pairs = []
        for _ in range(ROUNDS):
            chapter.edit_prose()
            pairs.append((way(), chapter.build_mkdocs()))
        report(f"{name} after a prose edit, against `mkdocs build`", pairs)


def measure():
    time_runs()
    with tempfile.TemporaryDirectory() as scratch:
        time_starter(Path(scratch, "starters"))
        time_chapter(Chapter(Path(scratch, "chapter"), 1))
