"""Time to the first live result on a book's second page, beside stock Pyodide with a warm cache.

Both are served as GitHub Pages would serve them. Each turn has a new profile on disk, since a
private window would not keep the code that the browser has compiled for stock Pyodide.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from builder.build import build
from builder.commands.verify.chromium import NO_BACKGROUND_TRAFFIC, find_chromium
from tests.benchmarks.books import page_text
from tests.benchmarks.harness import report
from tests.benchmarks.startup import CALL_AT_ONCE, LINES, Line, beside_stock, serving, visit

ROUNDS = int(os.environ.get("ROUNDS", "7"))
CACHING = "max-age=600"
READING = 3000  # ms on the first page, in which the browser fills its caches


def book_in(folder):
    """Two pages of 2,700 words, each with a lab after its first section."""
    (root := folder / "book").mkdir()
    (root / "index.md").write_text("---\npages: [first.md, second.md]\n---\n# A course\n")
    for number, name in enumerate(["first.md", "second.md"]):
        title, opening, *rest = page_text(number).split("\n## ")
        sections = [title, opening + "\n```{lab} capacity\n```\n", *rest]
        (root / name).write_text("\n## ".join(sections), encoding="utf-8")
    return build(root, folder / "site").page.parent


def second_visit(playwright, folder, line, script=None):
    options = {"executable_path": find_chromium(playwright), "args": NO_BACKGROUND_TRAFFIC}
    with (
        TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(profile, **options) as context,
    ):
        [page] = context.pages
        if script:
            page.add_init_script(script)
        visit(page, f"{folder}/first.html")
        page.wait_for_timeout(READING)
        second = visit(page, f"{folder}/second.html", line)
    assert second.megabytes < 0.2, f"the cache was not warm: {second.megabytes} MB came again"
    return second.seconds


def measure():
    with TemporaryDirectory() as folder:
        files = beside_stock(book_in(Path(folder)))
    files["/stock/first.html"] = files["/stock/second.html"] = files["/stock/index.html"]
    line = Line(*LINES["loopback"])
    with sync_playwright() as playwright, serving(files, line, CACHING) as origin:
        turns = [
            (
                second_visit(playwright, f"{origin}/site", line, CALL_AT_ONCE),
                second_visit(playwright, f"{origin}/stock", line),
            )
            for _ in range(ROUNDS)
        ]
    report("First live result on a book's second page, against stock with a warm cache", turns)
