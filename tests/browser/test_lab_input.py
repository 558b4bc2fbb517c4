"""Input that arrives at a bad moment: while Python starts, works or has failed."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.reading import PAGE, Reader, hold_python

OWN_DATA = """
{try}`Ridge <own {"ridge": 0.01}>`

```{lab} fit
:label: own
```
"""
TURNSTILE = """() => {
    const ask = labpress.python.ask.bind(labpress.python), waiting = [];
    window.turnstile = {shut: false, pass: () => waiting.shift()(), waiting};
    labpress.python.ask = async (...request) => {
        if (turnstile.shut) await new Promise(resolve => waiting.push(resolve));
        return ask(...request);
    };
}"""


@pytest.fixture(scope="module")
def address(build_site, host):
    return host(build_site({"index.md": PAGE + OWN_DATA}))


class SlowReader(Reader):
    """Python answers this reader only when the test lets it."""

    def shut(self):
        self.page.evaluate("turnstile.shut = true")

    def answer_one(self):
        self.page.wait_for_function("() => turnstile.waiting.length")
        self.page.evaluate("turnstile.pass()")
        self.page.wait_for_function("() => turnstile.waiting.length")

    def open(self):
        self.page.evaluate("turnstile.shut = false; turnstile.waiting.splice(0).map(go => go())")

    def drag(self, *values):
        self.lab.get_by_role("slider", name="Noise amplitude").evaluate(
            """(slider, values) => values.forEach(value => {
            slider.value = value;
            slider.dispatchEvent(new Event("input", {bubbles: true})) })""",
            values,
        )


@pytest.fixture(scope="module")
def shared(browser, address):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        reader = SlowReader(context.new_page(), address)
        expect(reader.page.locator(".lab[data-check]")).to_have_count(2)
        reader.page.evaluate(TURNSTILE)
        yield reader


@pytest.fixture
def reader(shared):
    shared.open()
    shared.press("Reset")
    shared.type("Noise seed", "5")  # nothing is baked from here
    shared.has("degree=2", "noise=0.5", "noise_seed=5")
    return shared


def test_undos_add_up_while_python_works(reader):
    for degree in "345":
        reader.type("Degree", degree)
        reader.has(f"degree={degree}")
    reader.shut()
    reader.press("Undo")
    reader.press("Undo")
    reader.open()
    reader.has("degree=3")
    reader.press("Undo")
    reader.has("degree=2", "noise_seed=5")


@pytest.mark.parametrize("finished", [True, False])
def test_a_drag_that_outruns_python_is_one_undo(reader, finished):
    reader.shut()
    reader.drag(0.6)
    reader.drag(0.7, 0.8)
    reader.answer_one()
    reader.drag(0.9)
    if finished:
        reader.open()
        reader.has("noise=0.9")
    reader.press("Undo")
    reader.open()
    reader.has("noise=0.5", "noise_seed=5")


def test_a_menu_in_a_table_follows_the_reader_and_then_the_state(reader):
    reader.lab.get_by_text("Rows", exact=True).last.click()
    menu = reader.lab.get_by_label("Partition of p3")
    reader.shut()
    menu.select_option("test")
    reader.press("Undo")
    reader.open()
    reader.has("moves=")
    assert menu.input_value() == "train"
    reader.shut()
    menu.select_option("validation")
    menu.select_option("test")
    reader.answer_one()
    assert menu.input_value() == "test"


def test_the_buttons_on_points_follow_them_at_a_pause_or_at_once_if_one_is_in_use(reader):
    point = reader.lab.get_by_role("button", name="p1, training")
    reader.drag("0")
    expect(point).to_have_attribute("style", re.compile(r"top:83\.33%"))
    point.focus()
    moved = """point => new Promise(resolve => {
        const lab = point.closest(".lab");
        new MutationObserver(() => resolve(point.style.top))
            .observe(lab, {attributeFilter: ["data-link"]});
        const slider = lab.querySelector('[type="range"][data-field="noise"]');
        slider.value = 2;
        slider.dispatchEvent(new Event("input", {bubbles: true}));
    })"""
    assert point.evaluate(moved) != "83.33%"


def test_a_frame_leaves_a_box_alone_while_it_is_typed_in(reader):
    reader.shut()
    reader.type("Degree", "7")
    box = reader.lab.get_by_role("textbox", name="Noise seed")
    box.fill("12")
    reader.open()
    reader.has("degree=7", "noise_seed=5")
    reader.page.keyboard.type("3\n")
    reader.has("degree=7", "noise_seed=123")


def test_panels_dim_while_they_do_not_answer_the_controls(reader):
    lead = reader.lab.locator(".lab-lead > .panel")
    reader.shut()
    reader.type("Degree", "7")
    expect(lead).to_have_css("opacity", "0.35")
    reader.open()
    expect(lead).to_have_css("opacity", "1")


def test_an_error_does_not_swallow_the_input_behind_it(reader):
    reader.shut()
    reader.type("Degree", "99")
    reader.drag(1.5)
    reader.open()
    reader.has("degree=2", "noise=1.5")
    expect(reader.error).to_contain_text("99")


def test_a_link_ends_a_replay(reader):
    reader.press("Replay")
    reader.page.get_by_role("link", name="Eight").click()
    reader.page.wait_for_timeout(2200)
    assert "degree=8&" in reader.lab.get_attribute("data-link")


def test_a_link_keeps_a_table_that_is_still_on_its_way(reader):
    own = reader.page.locator("#own")
    rows = "".join(f"{x},{x * x}\n" for x in range(30))
    file = {"name": "t.csv", "mimeType": "text/csv", "buffer": f"age,girth\n{rows}".encode()}
    reader.shut()
    own.locator("[type=file]").set_input_files(file)
    expect(own).to_have_attribute("data-phase", "busy")
    reader.page.get_by_role("link", name="Ridge").click()
    reader.open()
    expect(own).to_have_attribute("data-phase", "live")
    assert "girth" in own.locator(".lab-lead").text_content()

    own.get_by_role("button", name="Back to the sample").press("Enter")
    expect(own.locator(".lab-lead")).not_to_contain_text("girth")
    assert own.locator(":focus:not(:disabled)").count() == 1


def test_touch_starts_python_and_moves_a_row(new_page, address):
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    reader = Reader(page, address)
    expect(reader.lab.locator(".lab-status")).to_contain_text("when it is needed")
    for partition in ("training", "validation"):
        reader.lab.get_by_role("button", name=f"p9, {partition}").tap()
    reader.has("moves=p9:test")


def test_a_reload_during_start_up_keeps_the_link_and_the_input(page, address):
    release = hold_python(page)
    reader = Reader(page, address + "#c?v1&noise_seed=77")
    reader.type("Degree", "7")
    page.reload(wait_until="domcontentloaded")
    expect(reader.lab).to_have_attribute("data-phase", "busy")
    release()
    reader.has("noise_seed=77", "degree=7")


def test_input_that_met_a_failure_never_overrides_newer_input(page, address, guard):
    guard.allow("ERR_FAILED")
    page.route("**/assets/worker*", lambda route: route.abort())
    reader = Reader(page, address)
    box = reader.type("Noise amplitude", "1.23")
    expect(box).to_have_value("0.5")
    reader.lab.get_by_role("button", name="Retry").press("Enter")
    expect(reader.lab).to_have_attribute("data-phase", "failed")
    focused = reader.lab.locator(":focus").count()
    page.unroute("**/assets/worker*")
    reader.type("Noise amplitude", "1.77")
    expect(reader.lab).to_have_attribute("data-phase", "live")
    assert (box.input_value(), focused) == ("1.77", 1)
