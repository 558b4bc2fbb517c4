"""The chapter's first screen, before Python has started."""

import pytest
from playwright.sync_api import expect

from lab_core.labs.opening import DEGREES
from tests.browser.reading import hold_python

PLACES = """lab => [...lab.querySelectorAll(".plot-area, [type=range], figcaption")]
    .map(part => Math.round(part.getBoundingClientRect().top + scrollY))"""
# The state and the layout at each stop of the slider.
SLIDE = f"""async lab => {{
    const slider = lab.querySelector("[type=range]"), seen = [];
    for (let place = 0; place <= slider.max; place++) {{
        slider.value = place;
        slider.dispatchEvent(new Event("input", {{bubbles: true}}));
        const until = performance.now() + 10_000;
        while (lab.dataset.phase === "busy") {{
            if (performance.now() > until) return seen;
            await new Promise(resolve => setTimeout(resolve));
        }}
        seen.push([lab.dataset.link, ({PLACES})(lab)]);
    }}
    return seen;
}}"""


def opened(page, address):
    hold_python(page)
    page.goto(address, wait_until="domcontentloaded")
    lab = page.locator("#opening")
    expect(lab.locator(".lab-status")).not_to_contain_text("not running")
    page.evaluate("() => document.fonts.load('italic 1em \"Chapter Serif\"').then(() => {})")
    return lab


@pytest.mark.parametrize(("width", "height"), [(390, 844), (1280, 800)])
def test_it_fits_the_first_screen_and_every_stop_answers_without_a_jump(
    new_page, chapter_url, width, height
):
    page = new_page(viewport={"width": width, "height": height}, has_touch=True)
    lab = opened(page, chapter_url)
    for part in (".lab-stage", ".lab-controls"):
        expect(lab.locator(part)).to_be_in_viewport(ratio=1)
    assert lab.get_by_role("button").all_inner_texts() == ["Play\nDegree"]
    places = lab.evaluate(PLACES)
    assert lab.evaluate(SLIDE) == [[f"v2&degree={degree}&.end", places] for degree in DEGREES]


def test_it_plays_once_when_asked_and_says_when_it_must_wait(new_page, chapter_url):
    page = new_page(has_touch=True)
    lab = opened(page, chapter_url + "#opening?v2&degree=1000&.end")
    expect(lab).to_have_attribute("data-link", "v2&degree=1000&.end")
    lab.get_by_role("button", name="Play").press("Enter")
    expect(lab).to_have_attribute("data-link", "v2&degree=10000&.end")
    expect(lab.get_by_role("button", name="Play")).to_be_focused()
    expect(lab.get_by_role("status")).to_contain_text("calm again")

    expect(lab.locator(".lab-status")).to_be_hidden()
    lab.get_by_role("textbox").fill("18")
    lab.get_by_role("textbox").press("Enter")
    expect(lab.locator(".lab-status")).to_be_visible()
