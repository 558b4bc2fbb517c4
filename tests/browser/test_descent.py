"""The descent and sweep labs, used as a reader would."""

import json
from random import Random

import pytest
from playwright.sync_api import expect

from tests.asking import ask, reply_text
from tests.descent_states import random_requests

PAGE = """# Descent

```{lab} descent
:label: one
One fit.
```

```{lab} sweep
:label: all
Every degree.
```
"""
# Records what the lab looks like after each change to it, and the longest pause of the page.
WATCH = """lab => {
  const seen = (window.seen = []); // earlier watchers keep their own lists
  window.longestPause = 0;
  let last = performance.now();
  setInterval(() => {
    longestPause = Math.max(longestPause, performance.now() - last);
    last = performance.now();
  }, 10);
  new MutationObserver(() => seen.push({
    busy: lab.dataset.phase === "busy",
    progress: lab.querySelector("progress").hidden ? null : lab.querySelector("progress").value,
    stale: lab.hasAttribute("data-stale"),
    readout: lab.querySelector(".readout").textContent,
  })).observe(lab, {attributes: true, childList: true, characterData: true, subtree: true});
}"""

# For each label as the browser set it, its colour and that of the curve nearest its middle.
NEAREST_CURVES = """plot => {
  const points = [...plot.querySelectorAll("svg[overflow=hidden] path")].flatMap(path =>
    Array.from({length: 2000}, (_, step) => [
      path.getAttribute("class"),
      path.getPointAtLength(step / 2000 * path.getTotalLength())
        .matrixTransform(path.getScreenCTM()),
    ]));
  return Object.fromEntries([...plot.querySelectorAll(".labels text")].map(label => {
    const {x, y, width, height} = label.getBoundingClientRect();
    const gap = ([, point]) => Math.hypot(point.x - x - width / 2, point.y - y - height / 2);
    const [colour] = points.reduce((best, other) => gap(other) < gap(best) ? other : best);
    return [label.textContent, [label.getAttribute("class"), colour]];
  }));
}"""


@pytest.fixture(scope="module")
def shared(browser, build_site):
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        page.goto((build_site({"index.md": PAGE}) / "index.html").as_uri())
        page.evaluate("() => labpress.run('descent', {degree: 1})")
        yield page


def opened(page, name):
    lab = page.locator(name)
    lab.get_by_role("button", name="Reset").click()
    settled(lab, "points=50", "basis=legendre")
    return lab


def enter(lab, label, text):
    box = lab.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Enter")


def settled(lab, *settings):
    lab.page.wait_for_function(
        """([{dataset}, wanted]) =>
        dataset.phase !== "busy" && wanted.every(part => dataset.link.split("&").includes(part))""",
        arg=[lab.element_handle(), list(settings)],
        timeout=120_000,
    )


def ask_live(page, request):
    return page.evaluate("request => labpress.ask(request)", request)


def test_random_states_give_the_same_bytes_as_cpython(shared):
    for request in random_requests(Random(3), 50, 4):
        assert ask_live(shared, request) == reply_text(request), request


@pytest.mark.slow
def test_the_largest_states_are_identical_and_keep_the_heap_under_256_mb(shared):
    states = [
        {"points": 600, "degree": 10_150, "basis": "decay", "truncate": 5000, "edge": True},
        {"points": 600, "degree": 100_000, "seed": 9},
        {"points": 600, "degree": 598, "noise": 0},
        {"points": 600, "degree": 604, "noise": 0, "truncate": 590},
        {"points": 600, "degree": 5999, "span": 0.2, "basis": "decay", "decay": 1.3},
    ]
    for state in states:
        request = {"op": "show", "lab": "descent", "state": state, "result": True}
        assert ask_live(shared, request) == reply_text(request), state
    assert 50e6 < shared.evaluate("() => labpress.python.heapSize()") < 256e6


@pytest.mark.slow
def test_a_long_sweep_shows_progress_and_fills_in_without_freezing_the_page(shared):
    lab = opened(shared, "#all")
    before = lab.locator(".readout").text_content()
    lab.evaluate(WATCH)
    enter(lab, "Points", "600")
    settled(lab, "points=600")
    expect(lab.locator(".readout")).to_contain_text("0.0464 at degree 41")
    expect(lab.locator(".readout")).to_contain_text("0.0581 at degree 76,400")
    busy = [moment for moment in shared.evaluate("seen") if moment["busy"]]
    progress = [moment["progress"] for moment in busy if moment["progress"]]
    assert len(set(progress)) > 10
    assert progress == sorted(progress)
    assert len({moment["readout"] for moment in busy} - {before}) > 2
    final = lab.locator(".readout").text_content()
    partial = {moment["readout"] for moment in busy} - {before, final}
    assert all(text.count("so far") == 3 for text in partial) and "so far" not in final
    assert all(moment["stale"] for moment in busy if moment["readout"] == before)
    assert shared.evaluate("longestPause") < 2000
    assert shared.evaluate("() => labpress.python.heapSize()") < 256e6


def test_copy_link_does_not_wait_for_a_sweep(shared):
    lab = opened(shared, "#all")
    enter(lab, "Points", "590")
    lab.get_by_role("button", name="Copy link").click()
    shared.wait_for_function("() => location.hash.includes('points=590&')")
    assert lab.get_attribute("data-phase") == "busy"


@pytest.mark.parametrize("width", [390, 1280])
def test_each_basis_is_labelled_at_its_own_curve_or_in_the_legend(shared, width):
    lab = opened(shared, "#all")
    lab.get_by_label("Compare all bases").check()
    settled(lab, "compare=true")
    shared.set_viewport_size({"width": width, "height": 700})
    plot = lab.locator(".lab-lead")
    nearest, legend = (
        plot.evaluate(NEAREST_CURVES),
        plot.locator(".plot-head span").all_inner_texts(),
    )
    shared.set_viewport_size({"width": 1280, "height": 900})
    assert nearest and all(own == found for own, found in nearest.values())
    assert {"Legendre", "Chebyshev", "decay 1"} <= {*nearest, *legend}


def test_newer_input_takes_over_and_the_dropped_answer_never_shows(shared):
    lab = opened(shared, "#one")
    enter(lab, "Degree", "100,000")
    settled(lab, "degree=100000")
    lab.evaluate(WATCH)
    before = lab.locator(".readout").text_content()
    enter(lab, "Points", "599")
    shared.wait_for_function("() => seen.some(moment => moment.progress > 0)")
    enter(lab, "Degree", "7")
    settled(lab, "points=599", "degree=7")
    after = lab.locator(".readout").text_content()
    seen = shared.evaluate("seen")
    assert {moment["readout"] for moment in seen} == {before, after}
    assert max(moment["progress"] or 0 for moment in seen) < 0.9
    expected = ask("run", "descent", state={"points": 599, "degree": 7})["result"]["test_rmse"]
    assert f"{expected:.4g}" in after


def test_pressing_the_error_curve_shows_that_fit(shared):
    lab = opened(shared, "#all")
    picker = lab.locator("[data-pick]")
    stops, places = (picker.get_attribute(name).split() for name in ("data-stops", "data-places"))
    across = float(places[stops.index("1241")]) * picker.bounding_box()["width"]
    picker.click(position={"x": across, "y": 40})
    settled(lab, "picked=1241")
    expect(lab.locator("[data-name=fit]")).to_contain_text("degree 1,241")
    expect(lab.locator(".lab-note")).to_contain_text("Test RMSE ≈ 0.1857")


def test_the_threshold_is_drawn_on_an_asinh_scale_and_bad_degrees_are_refused(shared, axe):
    lab = opened(shared, "#one")
    enter(lab, "Degree", "49")
    settled(lab, "degree=49")
    expect(lab.locator(".readout")).to_contain_text("1.64×10¹⁷")
    expect(lab.locator("[data-name=fit]")).to_contain_text("asinh")
    enter(lab, "Degree", "100001")
    expect(lab.get_by_role("alert")).to_contain_text("100001")
    expect(lab.locator(".readout")).to_contain_text("1.64×10¹⁷")
    assert axe(shared, within="article") == []


def test_a_refused_state_reads_the_same_in_both_runtimes(shared):
    request = {"op": "run", "lab": "sweep", "state": {"degree": 3}}
    assert "degree" in json.loads(reply_text(request))["error"]
    assert ask_live(shared, request) == reply_text(request)
