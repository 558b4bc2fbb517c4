"""What a reader waits for while searching a book."""

import json
import random
import re
import tempfile
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from builder.build import build
from builder.commands.loopback import static_host
from builder.project.contents import Entry
from builder.publish.lookup import lookup_files
from builder.render.lookup import Lookup
from tests.benchmarks.chapters import CONTENT
from tests.benchmarks.harness import chromium, row

SECTIONS, PARAGRAPHS, WORDS = 9, 5, 60  # 2,700 words a page
QUERIES = ["the training error", "polynomial degree", "e", "valdiation of a model", "zzzzzzzz"]
# From the key's event until the results are laid out. The wait for the next frame is left out.
TYPE = """async (queries) => {
    const field = document.querySelector(".search input"), times = [];
    for (const query of queries) for (let end = 1; end <= query.length; end++) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        const start = performance.now();
        field.value = query.slice(0, end);
        field.dispatchEvent(new Event("input"));
        document.querySelector(".search").offsetHeight;
        times.push(performance.now() - start);
    }
    return times;
}"""
OPEN = """async () => {
    const start = performance.now();
    document.querySelector(".search input").value = "error";
    document.querySelector(".book-search").click();
    while (!document.querySelector(".search mark")) await new Promise((go) => setTimeout(go, 2));
    return performance.now() - start;
}"""


def pages(count):
    """Different pages of the chapter's words, each as common as it is there."""
    text = " ".join(file.read_text(encoding="utf-8") for file in sorted(CONTENT.rglob("*.md")))
    words, chance = re.findall(r"[A-Za-z’]+", text), random.Random(0)

    def some(count):
        return " ".join(chance.choices(words, k=count))

    for number in range(1, count + 1):
        sections = [
            (f"s{n}", some(3), "\n".join(some(WORDS) for _ in range(PARAGRAPHS)))
            for n in range(SECTIONS)
        ]
        entry = Entry("", f"{number}.html", number=str(number))
        title, lookup = some(4), Lookup(json.dumps(sections).encode(), None)
        yield entry, SimpleNamespace(title=title, title_text=title, lookup=lookup)


def measure(sizes=(100, 1000)):
    """The search of a two-page book is given the text of a long one."""
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        Path(scratch, "index.md").write_text("---\npages: [one.md]\n---\n# Book\n")
        Path(scratch, "one.md").write_text("# One\n")
        site = build(Path(scratch), Path(scratch, "site")).page.parent
        for size in sizes:
            for path, data in lookup_files(pages(size)).items():
                (site / path).write_bytes(data)
            with static_host(site) as address, browser.new_context() as context:
                page = context.new_page()
                page.goto(address)
                opening, times = page.evaluate(OPEN), page.evaluate(TYPE, QUERIES)
            row(f"Search in {size:,} pages: first results, with loading", opening / 1000)
            row(f"Search in {size:,} pages: a keystroke, median", median(times) / 1000)
            row(f"Search in {size:,} pages: a keystroke, slowest", max(times) / 1000)
