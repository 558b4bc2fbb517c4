"""What an author waits for, beside `mkdocs build` of the same text, taking turns in one run."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

from tests.benchmarks.harness import ROOT, chromium, row

CONTENT = ROOT / "content"
TOOLS = Path(sys.executable).parent
ROUNDS = 7
INCLUDE = re.compile(r"^```\{include\} (\S+)\n```$", re.MULTILINE)
LABEL = re.compile(
    r"^:(?:label|name): .*\n|^\(\S+\)=\n|(?<=\$\$) \(\S+\)$|\\label\{.*?\}", re.MULTILINE
)
# A process of its own, since a child's peak memory starts from that of its parent.
TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3)
"""
SHOWN = """mark => void (window.shown = new Promise((resolve) => new MutationObserver((changes) => {
  const added = changes.flatMap((change) => [...change.addedNodes]);
  if (added.some((node) => node.textContent.includes(mark))) {
    document.body.offsetHeight; // laid out too
    resolve(Date.now());
  }
}).observe(document.body, {childList: true, subtree: true})))"""
MARKS = count(time.time_ns())


def timed(*command, cwd=None):
    """Seconds, and the peak memory in MB."""
    compiling = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # or each run might start from source
    printed = subprocess.check_output(
        [sys.executable, "-c", TIMER, *command], cwd=cwd, env=compiling
    )
    return tuple(map(float, printed.split()))


class Chapter:
    """The chapter, `copies` times over, as a labpress project and as an MkDocs one."""

    def __init__(self, folder, copies):
        self.root = shutil.copytree(CONTENT, folder / "content")
        self.site, self.mkdocs = folder / "site", folder / "mkdocs"
        index = (self.root / "index.md").read_text(encoding="utf-8")
        self.sections = INCLUDE.findall(index)
        for copy in range(1, copies):
            for name in self.sections:
                text = LABEL.sub("", self.read(name)).replace("[^", f"[^{copy}-")
                (self.root / f"{copy}-{name}").write_text(
                    f"Copy {copy}.\n\n{text}", encoding="utf-8"
                )
                index += f"\n```{{include}} {copy}-{name}\n```\n"
        (self.root / "index.md").write_text(index, encoding="utf-8")
        (self.mkdocs / "docs").mkdir(parents=True)
        (self.mkdocs / "mkdocs.yml").write_text("site_name: Chapter\n", encoding="utf-8")

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit_prose(self, paragraph=True):
        """Give the longest section a new last paragraph, or the one it has another sentence."""
        name = max(self.sections, key=lambda name: len(self.read(name)))
        text = self.read(name) + "\n" * paragraph + f"Edit {next(MARKS)}.\n"
        (self.root / name).write_text(text, encoding="utf-8")

    def build(self):
        return timed(TOOLS / "labpress", "build", self.root, "-o", self.site)

    def build_mkdocs(self):
        whole = INCLUDE.sub(lambda include: self.read(include[1]), self.read("index.md"))
        (self.mkdocs / "docs/index.md").write_text(whole, encoding="utf-8")
        return timed(TOOLS / "mkdocs", "build", "--quiet", cwd=self.mkdocs)[0]


def report(name, pairs):
    row(name, *map(median, zip(*pairs, strict=True)))


def time_builds(chapter):
    chapter.build()
    chapter.build_mkdocs()
    rounds = []
    for _ in range(ROUNDS):
        chapter.edit_prose()
        rounds.append((*chapter.build(), chapter.build_mkdocs()))
    return rounds


def time_serve(chapter):
    command = [TOOLS / "labpress", "serve", chapter.root, "--port", "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        chromium() as browser,
    ):
        try:
            address = next(
                found[0] for line in server.stdout if (found := re.search(r"http\S+/", line))
            )
            page = browser.new_page()
            page.goto(address)
            for paragraph in [True, False] * ROUNDS:
                page.wait_for_timeout(2000)  # an author's pause, in which the page comes to rest
                page.evaluate(SHOWN, "Edit ")
                start = time.time()
                chapter.edit_prose(paragraph)
                seconds = page.evaluate("() => shown") / 1000 - start
                # A machine that has just been idle is slower, and the baseline is spared that.
                yield seconds, chapter.build_mkdocs()
        finally:
            server.terminate()


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        chapter, long = Chapter(Path(scratch, "one"), 1), Chapter(Path(scratch, "ten"), 10)
        once, tenfold = time_builds(chapter), time_builds(long)
        report("`build` after a prose edit, against `mkdocs build`", [(r[0], r[2]) for r in once])
        report("The same, ten times longer", [(r[0], r[2]) for r in tenfold])
        report(
            "Ten times longer, against the chapter",
            [(a[0], b[0]) for a, b in zip(tenfold, once, strict=True)],
        )
        large, small = (median(r[1] for r in rounds) for rounds in (tenfold, once))
        row("Its peak memory", large, small, "MB")
        saves = list(time_serve(chapter))
        report("Save to updated page under `serve`, against `mkdocs build`", saves[::2])
        report("The same for an edit within a paragraph", saves[1::2])
    for lab, state in (
        ("capacity", "{}"),
        ("descent", "{}"),
        ("descent", '{"points": 500, "degree": 99000}'),
        ("fit", "{}"),
    ):
        run = TOOLS / "labpress", "run", lab, "--state", state
        pairs = [(timed(*run)[0], timed(sys.executable, "-c", "import numpy")[0]) for _ in range(5)]
        report(f"`run {lab}` of `{state}`, against importing NumPy", pairs)
