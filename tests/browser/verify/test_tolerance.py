"""What `verify` lets pass as rounding, and what it does not."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.authoring import project
from tests.browser.verify.failing import SQUARES, SUM, failure
from tests.programs import page_of


@pytest.mark.parametrize(
    "panel", ['Readout({"Sum": str(TOTAL)})', 'Download("Save", "sum.txt", lambda: str(TOTAL))']
)
def test_a_tolerance_does_not_hide_a_wrong_view_or_download(labpress, build_site, panel):
    files = project("np.arange(1, 2001) ** 2")
    lab = re.sub(
        "yield .*",
        "yield " + panel.replace("TOTAL", f'result["value"].{SUM}'),
        files["labs/twice.py"],
    )
    files["labs/twice.py"] = lab.replace("import Lab", "import Download, Lab")
    message = failure(labpress("verify", build_site(files)))
    assert "2668667000" in message and "-1626300296" in message and "32-bit integers" in message


def test_cells_are_replayed_in_order_and_may_differ_by_rounding(labpress, build_site):
    cells = ["import sys, numpy as np\nrng = np.random.default_rng()", "rng.random()"]
    cells += ["np.arange(3).sum()", "0.1 + 1e-16 * (sys.platform == 'emscripten')"]
    finished = labpress("verify", build_site({"index.md": page_of(cells)}), "--over", "file")
    assert "2 goldens identical, 2 goldens agree but for rounding" in finished.stdout


def test_the_width_of_integers_agrees_and_a_crash_is_told_of(labpress, build_site):
    site = build_site(project("[repr(np.arange(2).sum()), 1 / (state.count - 1)]", "tolerance=0"))
    finished = labpress("verify", site, "--over", "file")
    assert "goldens agree but for the width of integers" in finished.stdout, finished.stderr
    assert 'Not tried: twice {"count": 1} crashes in CPython.' in finished.stdout


@pytest.mark.slow
def test_rounding_passes_unless_a_lab_demands_the_same_bytes(labpress, build_site, page, host):
    value = "[np.sinh(x := np.arange(2000) / 700), np.tan(x), np.cbrt(x), np.exp(x)]"
    message = failure(labpress("verify", build_site(project(value, "tolerance=0"))))
    assert "(libm)" in message and "twice.py:17" in message and "tolerance=" in message
    files = project(f"{value} + [dict(left=1e-16 * len(__import__('sys').platform))]")
    errors = 'Plot([Line(range(2000), result["value"][3] - np.exp(np.arange(2000) / 1400) ** 2)])'
    lab = files["labs/twice.py"].replace("import Lab", "import Lab, Line, Plot")
    tolerant = build_site(files | {"labs/twice.py": lab.replace("})\n", f"}}); yield {errors}\n")})
    finished = labpress("verify", tolerant, "--over", "file")
    assert "goldens agree but for rounding" in finished.stdout, finished.stderr
    assert "leaves of zero: result.value of twice, which is 5e-16 in CPython" in finished.stdout
    page.goto(host(tolerant))
    expect(page.locator(".lab-status")).to_contain_text("agrees with the reference, but for round")


IN_BROWSER = "(__import__('sys').platform == 'emscripten')"


def test_one_value_of_a_long_array_counts_or_verify_says_that_it_did_not(
    labpress, build_site, tmp_path
):
    wrong = f"(n == 4321) * state.loud * {IN_BROWSER}"
    site = build_site(project(f"1e6 + (n := np.arange(6000)) + 0.03 * {wrong}"))
    message = failure(labpress("verify", site))
    assert "result.value[4321]\n  CPython: 1004321.0\n  browser: 1004321.03" in message
    elsewhere = labpress("verify", site, "--over", "file", env={"LABPRESS_CACHE": str(tmp_path)})
    assert "goldens agree in outline (to compare every value" in elsewhere.stdout


def test_an_overflow_in_tiny_units_is_not_taken_for_zero(labpress, build_site):
    site = build_site(project(f"dict(volts=5.0, joules=6.6e-34 * {SQUARES})"))
    assert "path:    result.value.joules" in failure(labpress("verify", site))
