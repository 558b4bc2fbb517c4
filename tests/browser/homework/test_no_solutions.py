"""Answering in a book that was built without solutions."""

import re

import pytest
from playwright.sync_api import expect

from builder.build import build
from tests.browser.cells.conftest import Cell
from tests.browser.homework.conftest import BOOK, FIRST, address, number, save


@pytest.mark.slow
def test_answers_given_without_solutions_are_checked_once_those_come(
    page, write_project, tmp_path, axe
):
    project, site = write_project(BOOK), tmp_path / "site"
    build(project, site, solutions=False, strict=True)
    page.goto(address(site) + FIRST)
    points = page.locator(".checkpoint")
    number(page).fill("4")
    page.get_by_label("Ice").check()
    page.locator(".lab input[type=text][name=years], .lab input[type=text]").last.fill("40")
    page.keyboard.press("Enter")
    for point in points.all()[:3]:
        point.get_by_role("button", name="Keep").click()
        expect(point.get_by_role("status")).to_contain_text("Kept in this browser")
    exercise = Cell(page, ".checkpoint .cell")
    assert exercise.run("def twice(x): return x + x\nprint(twice(4))") == "done"
    expect(exercise.output).to_have_text("8")
    expect(
        page.locator("[data-solved], [data-revealed], [data-verdict=right], [data-verdict=wrong]")
    ).to_have_count(0)
    assert axe(page, "main") == []
    assert "years = 40" in save(page, tmp_path / "work.html").read_text()
    page.goto(f"{address(site)}two.html")
    for place, code in enumerate(["a = 10", "b = 20"], 1):
        Cell(page, f'.cell[data-number="{place}"]').type(code)
    assert page.evaluate("labpress.cell(3)") == [{"text/plain": "30"}]
    handed = save(page, tmp_path / "work.html").read_text()
    assert re.search(r"<p>Set <code>b</code>\.</p></div><pre[^>]*><code>b = 20", handed)

    build(project, site)
    page.reload()
    expect(page.locator('.cell[data-number="2"] .cell-recovery pre')).to_have_text("b = 20")
    page.goto(address(site) + FIRST)
    expect(points.nth(0)).to_have_attribute("data-verdict", "right")
    expect(points.nth(1)).to_have_attribute("data-verdict", "wrong")
    page.get_by_role("link", name="Set the lab to your answer").click()
    page.get_by_role("button", name="Check the lab").click()
    expect(points.nth(2)).to_have_attribute("data-verdict", "right")
    exercise.run()
    expect(points.nth(3)).to_have_attribute("data-verdict", "right")
    expect(page.locator(".work-earlier")).to_have_count(0)
