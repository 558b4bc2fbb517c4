"""The kit's other controls, in an author's own lab."""

import json
import random
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.lab_core.kit import sample

SLOW = """\
    import time
    from dataclasses import dataclass
    from lab_core.kit import Lab, Progress, Readout, integer

    @dataclass(frozen=True)
    class State:
        steps: int = integer(1, 1, 100000)

    def compute(state):
        for step in range(state.steps):
            until = time.monotonic() + 0.01
            while time.monotonic() < until:
                pass
            yield Progress(step / state.steps, {"done": "partly"})
        return {"done": f"all {state.steps}"}

    lab = Lab(title="Slow", state=State, compute=compute, tolerance=1e-8,
              view=lambda state, result: [Readout({"Done": result["done"]})])
"""
DIFFERS = SLOW.replace('f"all {state.steps}"', '__import__("sys").platform')
GROUPS = """\
    from dataclasses import dataclass
    from lab_core.kit import Lab, Panel, integer

    LINE, TEXT = '<line x1="1"/>', '<text x="1">a &amp; b</text>'
    INSIDES = ["", LINE, LINE + TEXT, TEXT + LINE * 2, f"<a>{LINE}</a>", f"<a>{TEXT}</a>",
               f"<g>{LINE}</g>", f"<g>{LINE}</g>{LINE}", f"<g></g> {LINE}", '<g id="a"/>']

    @dataclass(frozen=True)
    class State:
        inside: int = integer(0, 0, 9)

    class Drawing(Panel):
        def __init__(self, n):
            self.html = lambda: f'<svg><g id="b">{INSIDES[n]}</g><text x="{n}">{n}</text></svg>'

    lab = Lab(title="Groups", state=State, compute=lambda state: state.inside,
              view=lambda state, result: [Drawing(result)])
"""
# The parts of a lab that differ from a fresh parse of its frame.
UNLIKE = """(lab, {controls, panels}) => {
    const parts = lab.querySelectorAll(".lab-controls, .panel");
    const [lead, ...rest] = panels.map(([, html]) => html);
    return [lead, controls, ...rest].filter((html, place) => {
        const fresh = parts[place].cloneNode();
        fresh.innerHTML = html;
        return !fresh.isEqualNode(parts[place]);
    });
}"""


@pytest.fixture(scope="module")
def shared(browser, build_site, host):
    labs = {"sample": Path(sample.__file__).read_bytes(), "slow": SLOW, "differs": DIFFERS}
    labs["groups"] = GROUPS
    text = "".join(f"```{{lab}} {name}\n:label: {name}\n```\n" for name in labs)
    files = {f"labs/{name}.py": code for name, code in labs.items()}
    site = build_site({"index.md": text, "words.json": '{"lab.reset": "Zurück"}', **files})
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(host(site))
        yield page


@pytest.fixture
def lab(shared):
    shared.locator("#sample").get_by_role("button", name="Zurück").click()
    expect(shared.locator("#sample")).to_have_attribute("data-phase", "live")
    return shared.locator("#sample")


def has(lab, setting):
    expect(lab.and_(lab.page.locator(f'[data-link*="{setting}"]'))).to_be_visible()


def test_a_point_is_dragged_by_pointer_and_keyboard(lab):
    handle = lab.get_by_role("button", name="Point 1")
    handle.hover()
    area = lab.locator(".plot-area").first.bounding_box()
    lab.page.mouse.down()
    lab.page.mouse.move(area["x"] + area["width"] / 2, area["y"] - 5, steps=5)
    lab.page.mouse.up()
    has(lab, "knots=2:4,2:3")
    for _ in range(3):
        handle.press("ArrowRight")
    has(lab, "knots=2.24:4,")


def test_a_click_on_the_plot_picks_the_nearest_value(lab):
    picker = lab.locator("[data-pick]")
    picker.click(position={"x": picker.bounding_box()["width"] * 0.45, "y": 10})
    has(lab, "size=2&")


def test_a_log_slider_a_seed_and_an_action(lab):
    lab.get_by_role("slider", name="Rate").press("ArrowRight")
    has(lab, "rate=1.2&")
    lab.get_by_role("button", name="Redraw").click()
    expect(lab.get_by_role("textbox", name="Seed")).not_to_have_value("1")
    lab.get_by_role("button", name="Grow").click()
    has(lab, "size=4&")


def test_a_file_is_read_and_stays_out_of_the_link(lab):
    file = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"<b>secret</b>"}
    lab.locator("[type=file]").set_input_files(file)
    expect(lab.locator(".readout")).to_contain_text("<b>secret</b>")
    assert "secret" not in lab.get_attribute("data-link")
    lab.locator("[type=file]").set_input_files(file | {"buffer": b"x" * 51})
    expect(lab.locator(".lab-lead")).to_contain_text("larger")
    expect(lab).not_to_contain_text("secret")
    lab.get_by_role("button", name="Undo").click()
    expect(lab.locator(".readout")).to_contain_text("secret")


def test_a_file_is_sent_back_once_and_again_after_an_undo_or_a_restart(lab):
    def give(text):
        file = {"name": "notes.txt", "mimeType": "text/plain", "buffer": text.encode()}
        lab.locator("[type=file]").set_input_files(file)
        expect(lab.locator(".readout")).to_contain_text(text)

    def press(name, size, text):
        lab.get_by_role("button", name=name).click()
        expect(lab.locator(".readout")).to_contain_text(f"Size{size}Notes{text}")

    lab.page.evaluate("""() => {
        const ask = labpress.python.ask.bind(labpress.python);
        window.sent = [];
        labpress.python.ask = (request, options) => {
            if (request.private) sent.push(request.private.notes);
            const [kind, , restored] = request.events?.[0] ?? [];
            if (kind === "open" && restored) sent.push(restored.notes);
            return ask(request, options);
        } }""")
    give("old")
    press("Grow", 4, "old")
    give("new")
    press("Grow", 5, "new")
    press("Grow", 6, "new")
    press("Undo", 5, "new")
    press("Undo", 4, "new")
    press("Undo", 4, "old")
    lab.page.evaluate("() => labpress.python.terminate()")
    press("Grow", 5, "old")
    assert lab.page.evaluate("() => sent") == ["old", "new", "old", "old"]


def test_after_any_edits_the_page_holds_just_what_python_drew(lab):
    values = {
        "Title": ["", "a", "b", '<i a="b">', "&lt;", "x & 'y'", "&#65;"],
        "Gain": ["0", "0.25", "0.3", "-1"],
        "Size": ["1", "3", "4"],
        "Rate": ["0.5", "2"],
    }
    edits = [(label, text) for label, texts in values.items() for text in texts] * 2
    random.Random(0).shuffle(edits)
    for label, text in edits:
        box = lab.get_by_role("textbox", name=label)
        box.fill(text)
        box.press("Enter")
        expect(lab).to_have_attribute("data-phase", "live")
        lab.locator(".lab-bar b").click()  # which draws the folded table
        request = {"op": "show", "lab": "sample", "link": lab.get_attribute("data-link")}
        frame = json.loads(lab.page.evaluate("request => labpress.ask(request)", request))
        assert lab.evaluate(UNLIKE, frame) == []
        assert box.input_value() == text


def test_so_it_does_as_the_parts_of_an_svg_group_come_and_go(shared):
    lab = shared.locator("#groups")
    order = [n for one, other in combinations(range(10), 2) for n in (one, other, one)]
    edit_each = f"""async (lab, order) => {{
        const [box, unlike] = [lab.querySelector("input"), []];
        for (const inside of order) {{
            box.value = inside;
            box.dispatchEvent(new Event("change", {{bubbles: true}}));
            const reply = await labpress.ask({{op: "show", lab: "groups", state: {{inside}}}});
            while (lab.dataset.phase === "busy") await new Promise(requestAnimationFrame);
            unlike.push(...({UNLIKE})(lab, JSON.parse(reply)));
        }}
        return unlike;
    }}"""
    assert lab.evaluate(edit_each, order) == []


def test_slow_work_shows_progress_and_gives_way(shared):
    lab = shared.locator("#slow")
    box = lab.get_by_role("textbox")
    box.fill("100000")
    box.press("Enter")
    expect(lab.locator(".readout")).to_contain_text("partly")
    expect(lab.get_by_role("progressbar")).to_be_visible()
    box.fill("none")
    box.press("Enter")
    expect(lab.get_by_role("alert")).to_contain_text("accepts")
    box.fill("3")
    box.press("Enter")
    expect(lab.locator(".readout")).to_contain_text("all 3")
    expect(lab.get_by_role("progressbar")).to_be_hidden()


def test_the_page_says_when_it_only_agrees_and_when_it_differs(shared):
    shared.locator("#slow").get_by_role("button", name="Zurück").click()  # its word for Reset
    expect(shared.locator("#slow .lab-status")).to_contain_text("agrees with the reference to 1e-8")
    expect(shared.locator("#differs .lab-status")).to_contain_text("at result.done: emscripten")
    expect(shared.locator("#differs .lab-status")).to_contain_text("The cause is unknown.")
