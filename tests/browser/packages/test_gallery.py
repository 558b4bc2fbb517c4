"""The manual's gallery, as an author builds it and a reader works it by keyboard."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize("name", ["fourier", "plate", "coin", "matrix"])
def test_each_lab_is_short(name):
    assert len((DOCS / f"labs/{name}.py").read_text(encoding="utf-8").splitlines()) <= 50


@pytest.fixture(scope="module")
def site(mirror, build_site):
    return build_site(DOCS / "gallery.md", strict=True)


@pytest.mark.packages
def test_it_passes_verify(labpress, site):
    finished = labpress("verify", site, "--over", "file")
    assert "agree but for rounding" in finished.stdout, finished.stderr
    assert finished.returncode == 0 and "Not tried" not in finished.stdout


@pytest.mark.packages
def test_its_labs_work_by_keyboard(page, host, site, axe):
    page.goto(host(site))

    def enter(name):
        """The lab, with the focus just before its leading plot."""
        lab = page.locator(f'[data-lab="{name}"]')
        lab.get_by_role("button", name="Full screen").focus()
        expect(lab).to_have_attribute("data-phase", "live", timeout=120_000)
        return lab

    def tab_to(lab, role, name):
        target = lab.get_by_role(role, name=name)
        for _ in range(25):
            page.keyboard.press("Tab")
            if target.evaluate("target => target === document.activeElement"):
                return target
        pytest.fail(f"Tab does not reach {name}")

    fourier = enter("fourier")
    tab_to(fourier, "button", "Play Harmonics N").press("Space")
    expect(fourier.locator('.plot-label[class*="blue"] math')).to_contain_text("S25f")
    duration = fourier.locator("audio").evaluate("sound => sound.play().then(() => sound.duration)")
    assert duration == 1

    plate = enter("plate")
    tab_to(plate, "button", "Step forward").press("Enter")
    expect(plate.get_by_role("textbox")).to_have_value("2.1")
    with page.expect_download() as saved:
        tab_to(plate, "button", "Save the temperatures").press("Enter")
    assert 50 < np.load(saved.value.path()).max() < 70

    coin = enter("coin")
    tab_to(coin, "slider", "True bias").press("End")
    tab_to(coin, "textbox", "What is counted")
    page.keyboard.type("$H$\n")
    expect(coin.locator(".readout")).to_contain_text("Count of $H$20")

    matrix = enter("matrix")
    before = matrix.locator("img").get_attribute("src")
    tab_to(matrix, "button", "Point 1").press("ArrowRight")
    expect(matrix.locator(".readout")).to_contain_text("2.31", timeout=120_000)
    assert matrix.locator("img").get_attribute("src") != before
    assert axe(page, "main") == []
