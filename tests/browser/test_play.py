"""A number field that is played."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.reading import hold_python

LAB = """\
    import time
    from dataclasses import dataclass
    from lab_core.kit import Lab, Readout, Refused, integer, number, toggle

    @dataclass(frozen=True)
    class State:
        step: int = integer(0, 0, 1000, play="once", seconds=2)
        turn: float = number(0, 0, 0.4, step=0.1, play=True, seconds=1)
        slow: bool = toggle()

    def compute(state):
        if state.slow and state.turn == 0.3:
            raise Refused("Not there.")
        until = time.monotonic() + 0.05 * state.slow
        while time.monotonic() < until:
            pass

    lab = Lab(title="Film", state=State, compute=compute,
              view=lambda state, result: Readout({"Step": state.step}),
              bake=[{"step": step} for step in range(0, 1001, 250)])
"""
WATCH = """lab => {
    window.seen = [];
    const note = () => seen.push(Object.fromEntries(new URLSearchParams(lab.dataset.link)));
    new MutationObserver(note).observe(lab, {attributeFilter: ["data-link"]});
}"""


@pytest.fixture(scope="module")
def address(build_site, host):
    return host(build_site({"index.md": "```{lab} film\n```\n", "labs/film.py": LAB}))


def opened(page, address):
    page.goto(address, wait_until="domcontentloaded")
    lab = page.locator(".lab")
    expect(lab.locator(".lab-status")).not_to_contain_text("not running")
    lab.evaluate(WATCH)
    return lab


def press(lab, name):
    lab.get_by_role("button", name=name).press("Enter")


def seen(lab, field):
    return [float(state[field]) for state in lab.page.evaluate("() => seen.splice(0)")]


def play_to_the_end(lab, label):
    press(lab, f"Play {label}")
    expect(lab.get_by_role("button", name=f"Play {label}")).to_be_focused()
    return seen(lab, label.lower())


@pytest.mark.slow
def test_it_plays_baked_states_and_then_live_ones_by_keyboard(page, address, axe):
    release = hold_python(page)
    lab = opened(page, address)
    steps = play_to_the_end(lab, "Step")
    assert {*steps} <= {250, 500, 750, 1000} and len(steps) > 1 and steps[-1] == 1000

    release()
    expect(lab).to_have_attribute("data-check", "identical")
    lab.get_by_role("checkbox").press("Space")
    expect(lab).to_have_attribute("data-phase", "live")
    seen(lab, "step")
    entries = page.evaluate("() => history.length")
    steps = play_to_the_end(lab, "Step")  # from the start again; 2 s hold 40 of these frames
    assert steps == sorted(steps) and 3 < len(steps) <= 42 and steps[-1] == 1000
    assert page.evaluate("() => history.length") == entries

    press(lab, "Play Turn")
    expect(lab.get_by_role("alert")).to_have_text("Not there.")
    expect(lab.get_by_role("button", name="Pause")).to_have_count(0)
    for _ in ("turn", "step", "slow"):  # each run is one Undo
        press(lab, "Undo")
    expect(lab).to_have_attribute("data-link", "v2&step=1000&turn=0&slow=false&.end")

    seen(lab, "turn")
    press(lab, "Play Turn")
    page.wait_for_function("() => seen.length > 6")
    assert axe(page, ".lab") == []
    press(lab, "Pause Turn")
    turns = seen(lab, "turn")
    assert {*turns} <= {0, 0.1, 0.2, 0.3, 0.4} and any(a > b for a, b in pairwise(turns))

    press(lab, "Play Turn")
    press(lab, "Reset")
    for name in ["Step forward: Turn"] * 4 + ["Step back: Turn"]:
        press(lab, name)
    expect(lab.get_by_role("textbox", name="Turn")).to_have_value("0.3")
    expect(lab.get_by_role("button", name="Pause")).to_have_count(0)


def test_with_reduced_motion_it_shows_a_few_stills_and_does_not_loop(new_page, address):
    lab = opened(new_page(reduced_motion="reduce"), address)
    turns = play_to_the_end(lab, "Turn")  # none is baked, so it waits for Python
    assert len(turns) <= 3 and turns[-1] == 0.4
