"""A book of 100 pages beside Jupyter Book 1 and MkDocs, and one of 1,000 beside that."""

import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.authoring import SHOWN, previewed
from tests.benchmarks.books import Course, jupyter_book
from tests.benchmarks.harness import report, row

COLD_ROUNDS, ROUNDS = 3, 5


def time_saves(course):
    with previewed(course.root, course.edited.replace(".md", ".html")) as page:
        for _ in range(ROUNDS):
            page.wait_for_timeout(2000)
            page.evaluate(SHOWN, "Edit ")
            start = time.time()
            course.edit()
            yield page.evaluate("() => shown") / 1000 - start, course.build_mkdocs()


def measure():
    jupyter_book()
    with tempfile.TemporaryDirectory() as scratch:
        Course(Path(scratch, "warm"), 2).build()  # so that labpress's own files are in the cache
        courses = [Course(Path(scratch, str(number)), 100) for number in range(COLD_ROUNDS)]
        cold = [(*course.build(), course.build_jupyter_book()) for course in courses]
        report("First build of 100 pages, against Jupyter Book", [(r[0], r[2]) for r in cold])
        course, edits = courses[0], []
        size = course.megabytes()
        for _ in range(ROUNDS):
            course.edit()
            edits.append((course.build()[0], course.build_jupyter_book()))
        report("Build after an edit to one page, against the same", edits)
        report("Save to updated preview, against `mkdocs build`", list(time_saves(course)))

        long = Course(Path(scratch, "long"), 1000)
        seconds, memory = long.build()
        row("First build of 1,000 pages, against 100", seconds, median(r[0] for r in cold))
        row("Its peak memory", memory, median(r[1] for r in cold), "MB")
        row("Its site", long.megabytes(), size, "MB")
        long.edit()
        row("Its build after an edit", long.build()[0], median(edit[0] for edit in edits))
