"""What a reader of a chapter ten times longer waits for, beside the chapter itself."""

import re
import tempfile
from pathlib import Path
from statistics import median

from builder.commands.loopback import static_host
from tests.benchmarks.chapters import Chapter
from tests.benchmarks.harness import chapter_site, chromium, report, wait_for_self_checks
from tests.benchmarks.page import STEPS, TIME_EDITS
from tests.benchmarks.startup import CALL_AT_ONCE, SETTLE

ROUNDS = 3
EDIT = "`capacity`, noise, live"
# Those before the first paint count too, since a jump down the page can move work there.
WATCH_TASKS = """
window.longestTask = 50; // the browser reports no shorter one
new PerformanceObserver((list) => {
  longestTask = Math.max(longestTask, ...list.getEntries().map((task) => task.duration));
}).observe({type: "longtask"});
"""
LAID_OUT = """() => [...document.querySelectorAll(".prose > *")]
    .every((block) => getComputedStyle(block).contentVisibility !== "auto")"""
LANDED_AT = "(id) => document.getElementById(id).getBoundingClientRect().top"


def shared_links(site):
    """To the last `capacity` lab, in a state that is not baked, and to a late section."""
    html = (site / "index.html").read_text(encoding="utf-8")
    lab = re.findall(r'id="([^"]+)" data-lab="capacity"', html)[-1]
    heading = re.findall(r'<h2 id="([^"]+)"', html)[-3]
    return {"a lab's link": f"{lab}?v1&noise=0.37", "a heading's link": heading}


def visit(browser, address, link=""):
    """Seconds, by the name of each measure."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.add_init_script(WATCH_TASKS + CALL_AT_ONCE)
        page.wait_for_timeout(SETTLE)
        page.goto(address + (link and f"#{link}"))
        times = {"first live result": page.evaluate("() => firstResult")["at"]}
        wait_for_self_checks(page)
        page.wait_for_function(LAID_OUT, polling=500)
        if link:
            assert 0 <= page.evaluate(LANDED_AT, link.partition("?")[0]) < 30
        times[EDIT] = median(page.evaluate(TIME_EDITS, STEPS[EDIT]))
        times["longest task"] = page.evaluate("() => longestTask")
        return {name: time / 1000 for name, time in times.items()}


def visits(browser, site):
    with static_host(site) as address:
        times = visit(browser, address)
        for name, link in shared_links(site).items():
            times[f"longest task, by {name}"] = visit(browser, address, link)["longest task"]
    return times


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        long = Chapter(Path(scratch), 10)
        long.build()
        sites = long.site, chapter_site()
        with chromium() as browser:
            rounds = [[visits(browser, site) for site in sites] for _ in range(ROUNDS)]
    for name in rounds[0][0]:
        pairs = [(tenfold[name], once[name]) for tenfold, once in rounds]
        report(f"A page ten times longer, against the chapter: {name}", pairs)
