"""A cell's first Run, once the reader has opened its editor and typed, beside version 0.1.0."""

import os

from builder.commands.loopback import static_host
from tests.benchmarks.harness import chapter_site, chromium, report, wait_for_self_checks
from tests.benchmarks.released import released

ROUNDS = int(os.environ.get("ROUNDS", "5"))
CELLS = {"the chapter's first cell": "second-opinion", "its last": "lstsq"}  # by their labels
KEYS, PAUSE = "\nprint(6*77)", 150  # ms after each
# From the press of Run until the output is in the document and laid out.
TIME_RUN = """async (cell) => {
  const stop = cell.querySelector('[data-action="stop"]');
  const start = performance.now();
  cell.querySelector('[data-action="run"]').click();
  await new Promise((resolve) => new MutationObserver(() => {
    if (stop.ariaDisabled === "true") resolve();
  }).observe(stop, {attributeFilter: ["aria-disabled"]}));
  cell.offsetHeight;
  return (performance.now() - start) / 1000;
}"""


def first_run(browser, address, label):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}#{label}")
        wait_for_self_checks(page)
        cell = page.locator(f"#{label}")
        cell.locator('[data-action="edit"]').click()
        cell.locator(".cm-focused").wait_for()
        page.keyboard.press("ControlOrMeta+End")
        page.keyboard.type(KEYS, delay=PAUSE)
        seconds = cell.evaluate(TIME_RUN)
        assert "462" in cell.locator(".cell-output").inner_text(), cell.inner_text()
        return seconds


def measure():
    sites = chapter_site(), released() / "dist"
    with chromium() as browser, static_host(sites[0]) as ours, static_host(sites[1]) as old:
        for which, label in CELLS.items():
            turns = [[first_run(browser, at, label) for at in (ours, old)] for _ in range(ROUNDS)]
            report(f"First Run after typing a dozen keys, {which}, against 0.1.0", turns)
