"""Run gives what a fresh Python gives for the cells above and then this one, and quickly."""

import json
import random

import pytest

from tests.programs import page_of, plain_python, random_cell, random_cells

COUNT = 12


def press(page, number, code=None):
    bundles = page.evaluate("([n, code]) => labpress.cell(n, code ?? undefined)", [number, code])
    return "".join(bundle["text/plain"] for bundle in bundles)


@pytest.fixture(scope="module")
def site(build_site):
    return build_site({"index.md": page_of(random_cells(random.Random(0), COUNT))}, strict=True)


@pytest.fixture(scope="module")
def shared_page(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((site / "index.html").as_uri())
        yield page


@pytest.fixture
def notebook(shared_page):
    """Gives the first cells this code, and returns a way to press Run."""

    def write(*cells):
        for number, code in enumerate(cells):
            press(shared_page, number, code)
        return lambda *values: press(shared_page, *values)

    return write


def play(run, runs):
    """Run in any order, with edits; `run(number, code)` gives what was printed."""
    chance, cells = random.Random(1), random_cells(random.Random(0), COUNT)
    expected = plain_python(cells)
    for turn in range(runs):
        number, code = chance.randrange(COUNT), None
        if number and turn > runs / 3 and chance.random() < 0.3:
            cells[number] = code = random_cell(chance)
            expected = plain_python(cells)
        assert run(number, code) == expected[number], (turn, number)


@pytest.mark.slow
def test_random_programs_in_any_order_and_with_edits(page, site):
    page.goto((site / "offline.html").as_uri())
    play(lambda number, code: press(page, number, code), runs=60)
    assert page.locator(".cell-differs").count() == 0


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_random_programs_in_other_engines(system_tab, site, engine):
    def run(number, code):
        values = json.dumps([number, code] if code else [number])
        join = "bundles => bundles.map(bundle => bundle['text/plain']).join('')"
        return tab.evaluate(f"labpress.cell(...{values}).then({join})")

    with system_tab(engine) as tab:
        tab.navigate((site / "index.html").as_uri())
        play(run, runs=30)


def test_the_cells_above_do_not_run_again(notebook, shared_page):
    run = notebook(
        "import time\nstamps = []", *["stamps.append(time.time_ns()); time.sleep(0.01)"] * 3
    )
    first = run(4, "stamps.append(0)\nprint(stamps)")
    assert run(4) == first == run(5, "print(stamps)")
    shared_page.evaluate("labpress.ask({op: 'cell', name: 'Exercise', code: '', tests: ''})")
    assert run(5) == first
    assert run(2, "stamps.append(1)") == "" and run(5) != first


@pytest.mark.parametrize(
    ("above", "draw", "fresh"),
    [
        ("import random", "random.random()", True),
        ("from random import Random\nown = Random()", "own.random()", True),
        ("import numpy as np\nnp.random.randn()", "np.random.randn()", True),
        ("from numpy.random import default_rng\nrng = default_rng()", "rng.random()", True),
        ("import random\nrandom.seed(1)", "random.random()", False),
        ("import numpy as np\nnp.random.seed(1)", "np.random.rand()", False),
        ("import numpy as np\nrng = np.random.default_rng(2**100)", "rng.random()", False),
        (
            "from numpy.random import *\nr = default_rng(); r.bit_generator.state = PCG64(1).state",
            "r.random()",
            False,
        ),
    ],
)
def test_only_unseeded_numbers_are_fresh_on_each_run(notebook, above, draw, fresh):
    run = notebook(above)
    assert len({run(1, draw) for _ in range(4)}) == (4 if fresh else 1)


@pytest.mark.parametrize(
    ("keep", "again"),
    [
        ("twin = copy.deepcopy(rng)", "twin.random()"),
        ("state = rng.bit_generator.state", "rng.bit_generator.state = state; rng.random()"),
        ("rng = random; state = rng.getstate()", "rng.setstate(state); rng.random()"),
        ("rng = np.random; state = rng.get_state()", "rng.set_state(state); rng.random()"),
    ],
)
def test_a_generator_whose_state_was_kept_still_repeats(notebook, keep, again):
    run = notebook(f"import copy, random, numpy as np\nrng = np.random.default_rng()\n{keep}")
    for _ in range(3):
        first, second = run(1, f"print(rng.random())\n{again}").split()
        assert first == second


def test_a_number_that_was_drawn_above_stays_until_its_cell_runs(notebook):
    run = notebook("import random\nx = random.random()\nx", "x", "x", "x")
    assert len({run(number) for number in (0, 3, 1, 2)}) == 1
