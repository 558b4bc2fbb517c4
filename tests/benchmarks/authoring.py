"""What an author waits for, beside `mkdocs build` of the same text, taking turns in one run."""

import re
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.benchmarks.chapters import TOOLS, Chapter
from tests.benchmarks.harness import chromium, report, row

ROUNDS = 7
SHOWN = """mark => void (window.shown = new Promise((resolve) => new MutationObserver((changes) => {
  const added = changes.flatMap((change) => [...change.addedNodes]);
  if (added.some((node) => node.textContent.includes(mark))) {
    document.body.offsetHeight; // laid out too
    resolve(Date.now());
  }
}).observe(document.body, {childList: true, subtree: true})))"""


def time_builds(chapter):
    chapter.build()
    chapter.build_mkdocs()
    rounds = []
    for _ in range(ROUNDS):
        chapter.edit_prose()
        rounds.append((*chapter.build(), chapter.build_mkdocs()))
    return rounds


@contextmanager
def previewed(root, url=""):
    """A browser's tab on a page under `labpress serve`."""
    command = [TOOLS / "labpress", "serve", root, "--port", "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        chromium() as browser,
    ):
        try:
            address = next(
                found[0] for line in server.stdout if (found := re.search(r"http\S+/", line))
            )
            page = browser.new_page()
            page.goto(address + url)
            yield page
        finally:
            server.terminate()


def time_serve(chapter):
    with previewed(chapter.root) as page:
        for paragraph in [True, False] * ROUNDS:
            page.wait_for_timeout(2000)  # an author's pause, in which the page comes to rest
            page.evaluate(SHOWN, "Edit ")
            start = time.time()
            chapter.edit_prose(paragraph)
            seconds = page.evaluate("() => shown") / 1000 - start
            # A machine that has just been idle is slower, and the baseline is spared that.
            yield seconds, chapter.build_mkdocs()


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
