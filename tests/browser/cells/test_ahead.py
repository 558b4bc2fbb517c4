"""What runs while the reader types saves time, and changes no result."""

import pytest
from playwright.sync_api import expect

from tests.programs import page_of

STUBBORN = """\
import sys, time
start, ending = time.monotonic(), "finished"
try:
    while sys.platform == "emscripten" and time.monotonic() < start + 4:
        pass
except KeyboardInterrupt:
    ending = "interrupted"
"""
LAST = '.cell[data-number="1"]'


def test_the_cells_above_have_run_and_the_cell_itself_has_left_no_trace(page, cell, build_site):
    above = "import time\nran_at, seen = time.time(), []"
    own = "seen.append(1)\nimport numpy.fft\nprint(seen)"
    page.goto((build_site({"index.md": page_of([above, own])}) / "index.html").as_uri())
    with page.expect_request("**/numpy-rest-*"):
        cell(LAST).type("print(seen, ran_at)")
    expect(cell(LAST).output).to_have_text("[1]")
    pressed_at = page.evaluate("Date.now() / 1000")
    assert cell(LAST).run() == "done"
    seen, ran_at = cell(LAST).output.inner_text().split()
    assert seen == "[]" and float(ran_at) < pressed_at


@pytest.mark.slow
def test_a_cell_that_was_cut_short_runs_again_even_if_it_caught_that(page, cell, build_site):
    site = build_site({"index.md": page_of([STUBBORN, "print(ending)"])})
    page.add_init_script("""
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message) {
          window.begun ||= String(message.values).includes("KeyboardInterrupt");
          post.call(this, message);
        };""")
    page.goto((site / "index.html").as_uri())
    cell(LAST).type("print(ending, 2)")
    page.wait_for_function("() => window.begun")
    assert cell(LAST).run() == "done"
    expect(cell(LAST).output).to_have_text("finished 2")
