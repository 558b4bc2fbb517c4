"""A long page puts off laying out its later text, and ends up whole."""

import pytest

from tests.browser.reading import PAGE, hold_python

SKIPPED = """[...document.querySelectorAll(".prose > *")]
    .filter(block => getComputedStyle(block).contentVisibility === "auto").length"""


@pytest.fixture(scope="module")
def site(build_site):
    return build_site({"index.md": PAGE + f"\n{'Many words. ' * 70}\n" * 300})


@pytest.fixture
def start_python(page, site, host):
    """Opens the page, and keeps it waiting for Python however slow the machine is."""
    page.add_init_script("performance.now = () => 0")
    release = hold_python(page)
    page.goto(host(site), wait_until="domcontentloaded")
    page.locator(".lab-status", has_text="%").wait_for()
    return release


def test_it_is_laid_out_once_python_has_started(page, start_python):
    assert page.evaluate(SKIPPED) > 0
    start_python()
    page.wait_for_function(f"() => !{SKIPPED}")


def test_only_a_key_that_leaps_lays_it_out_at_once(page, start_python):
    page.keyboard.press("ArrowDown")
    assert page.evaluate(SKIPPED) > 0
    page.keyboard.press("End")
    assert page.evaluate(SKIPPED) == 0
    start_python()
