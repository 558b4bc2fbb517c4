"""What a reader of a chapter ten times longer waits for, beside the chapter itself."""

import tempfile
from pathlib import Path
from statistics import median

from builder.commands.loopback import static_host
from tests.benchmarks.chapters import Chapter
from tests.benchmarks.harness import chapter_site, chromium, report, wait_for_self_checks
from tests.benchmarks.page import STEPS, TIME_EDITS, WATCH
from tests.benchmarks.startup import CALL_AT_ONCE, SETTLE

ROUNDS = 3
MEASURES = ["first live result", "`capacity`, noise, live", "longest task"]
SHORTEST_LONG_TASK = 50  # ms; the browser reports no shorter one


def visit(browser, address):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.add_init_script(WATCH + CALL_AT_ONCE)
        page.wait_for_timeout(SETTLE)
        page.goto(address)
        first = page.evaluate("() => firstResult")["at"]
        wait_for_self_checks(page)
        edit = median(page.evaluate(TIME_EDITS, STEPS[MEASURES[1]]))
        task = page.evaluate("() => seen.task") or SHORTEST_LONG_TASK
        return first / 1000, edit / 1000, task / 1000


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        long = Chapter(Path(scratch), 10)
        long.build()
        with (
            static_host(long.site) as ten,
            static_host(chapter_site()) as one,
            chromium() as browser,
        ):
            rounds = [(visit(browser, ten), visit(browser, one)) for _ in range(ROUNDS)]
    for index, name in enumerate(MEASURES):
        pairs = [(tenfold[index], once[index]) for tenfold, once in rounds]
        report(f"A page ten times longer, against the chapter: {name}", pairs)
