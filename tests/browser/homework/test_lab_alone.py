"""A lab shown alone, in a frame."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from builder.build import build
from tests.browser.homework.conftest import BOOK, FIRST


def test_a_lab_runs_alone_in_a_sandboxed_frame(page, host, book, tmp_path, axe, guard):
    guard.allow("CORS policy|woff2|allow-popups")  # a sandbox has no fonts of ours, and no new tabs
    shutil.copytree(book, tmp_path, dirs_exist_ok=True)
    page.goto(host(tmp_path) + FIRST)
    page.locator(".lab input[type=text]").last.fill("40")
    page.keyboard.press("Enter")
    link = page.get_by_role("link", name="Show alone")
    expect(link).to_have_attribute("href", re.compile("years=40"))
    link.click()
    expect(page.locator(".checkpoint, nav:visible, footer:visible")).to_have_count(0)
    expect(page.locator(".lab input[type=text]").last).to_have_value("40")
    assert axe(page) == []
    page.evaluate("navigator.clipboard.writeText = async text => void (window.copied = text)")
    page.get_by_role("button", name="Copy code for a frame").click()
    code = page.wait_for_function("() => window.copied").json_value()

    sandboxed = code.replace("<iframe", '<iframe sandbox="allow-scripts"')
    (tmp_path / "slides.html").write_text(f"<!doctype html><title>Slides</title>{sandboxed}")
    page.goto(f"{host(tmp_path)}slides.html")
    frame = page.frame_locator("iframe")
    expect(frame.locator(".lab-lead")).to_contain_text("7.04")
    frame.locator(".lab input[type=text]").last.fill("77")
    page.keyboard.press("Enter")
    expect(frame.locator(".lab-lead")).to_contain_text("42.8")
    frame.get_by_role("link", name="Savings").click()
    expect(frame.get_by_text("Which is warm?")).to_be_attached()
    expect(frame.locator(".lab input[type=text]").last).to_have_value("77")

    page.goto(f"{host(tmp_path)}{FIRST}?lab=renamed")
    expect(page.get_by_text("no lab called “renamed”")).to_be_visible()
    expect(page.get_by_text("Which is warm?")).to_be_visible()


@pytest.mark.engines
def test_webkit_runs_a_sandboxed_lab_once_the_site_knows_its_address(
    system_tab, host, write_project, tmp_path
):
    front = BOOK["index.md"].replace("title:", f"url: {host(tmp_path)}\ntitle:")
    build(write_project(BOOK | {"index.md": front}), tmp_path)
    lab = f"{FIRST}?lab=lab-interest#lab-interest?v2&years=77&.end"
    (tmp_path / "slides.html").write_text(f'<iframe sandbox="allow-scripts" src="{lab}"></iframe>')
    shown = """new Promise(resolve => {
        const tell = () => resolve(document.body.innerText);
        setInterval(() => document.body.innerText.includes("42.8") && tell(), 50);
        setTimeout(tell, 60_000);
    })"""
    with system_tab("webkit") as tab:
        tab.navigate(f"{host(tmp_path)}slides.html")
        tab._driver.switch_to.frame(0)
        assert re.search("42.8.*From Savings", tab.evaluate(shown), re.DOTALL)
