"""Whatever keeps Python from running, a lab says why, shows its baked states, and can retry."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.authoring import project
from tests.browser.reading import Reader

CHAPTER = """# Notes

{try}`Seven <c {"count": 7}>`

```{lab} twice
:label: c
```
"""
FATAL_AT_13 = "__import__('os').abort() if state.count == 13 else 2 * state.count"
HARMS = {
    "could not be loaded": lambda file: file.unlink(),
    "incomplete or damaged": lambda file: file.write_bytes(file.read_bytes()[:100]),
    "another version": lambda file: file.write_text(
        re.sub(r'"stamp":"\w+"', '"stamp":"0123456789ab"', file.read_text())
    ),
}


@pytest.fixture(scope="module")
def site(build_site):
    return build_site(project(FATAL_AT_13) | {"index.md": CHAPTER})


def assert_told(reader, cause):
    expect(reader.lab.locator(".lab-status")).to_contain_text(cause)
    expect(reader.lab.get_by_role("button", name="Retry")).to_be_visible()


def assert_baked_states_show(reader):
    reader.page.get_by_role("link", name="Seven").click()
    expect(reader.readout).to_have_text("Answer14")


def assert_live(reader):
    expect(reader.lab.locator(".lab-status")).to_contain_text("Live Python")
    expect(reader.lab).to_have_attribute("data-check", "identical")
    reader.type("Count", "4321")
    expect(reader.readout).to_have_text("Answer8642")


@pytest.mark.parametrize("cause", HARMS)
def test_a_missing_truncated_or_stale_file(page, guard, host, site, tmp_path, cause):
    guard.allow("404|Invalid or unexpected token")
    copy = shutil.copytree(site, tmp_path / "site")
    [file] = copy.glob("assets/python-1.*")
    HARMS[cause](file)
    reader = Reader(page, host(copy))
    assert_told(reader, cause)
    assert_baked_states_show(reader)
    shutil.copy(site / "assets" / file.name, file)
    reader.press("Retry")
    assert_live(reader)


def test_an_old_browser_keeps_the_baked_page_and_is_told_why(page, host, site):
    page.add_init_script("delete window.DecompressionStream")  # as in Safari 16.3
    reader = Reader(page, host(site))
    assert_told(reader, "too old to run Python")
    expect(reader.readout).to_contain_text("Answer")


def test_no_webassembly(page, host, site):
    page.add_init_script("window.kept = WebAssembly; delete window.WebAssembly")
    reader = Reader(page, host(site))
    assert_told(reader, "no WebAssembly")
    assert_baked_states_show(reader)
    page.evaluate("() => { window.WebAssembly = kept }")
    reader.press("Retry")
    assert_live(reader)


def test_a_crashed_worker(page, guard, host, site):
    guard.allow("(?i)fatal|abort|unreachable|Stack|File|^console:  ")
    reader = Reader(page, host(site))
    assert_live(reader)
    reader.type("Count", "13")
    assert_told(reader, "stopped unexpectedly")
    assert_baked_states_show(reader)
    reader.press("Retry")
    assert_live(reader)


def test_missing_frames_leave_the_lab_live(page, guard, host, site, tmp_path):
    guard.allow("404")
    copy = shutil.copytree(site, tmp_path / "site")
    [file] = copy.glob("assets/frames*")
    file.unlink()
    reader = Reader(page, host(copy))
    assert_told(reader, file.name)
    reader.type("Count", "21")
    expect(reader.readout).to_have_text("Answer42")
    shutil.copy(site / "assets" / file.name, file)
    reader.press("Retry")
    assert_live(reader)


def test_a_single_file_that_was_cut_short(page, guard, site, tmp_path):
    guard.allow("Content Security Policy")
    whole = (site / "offline.html").read_bytes()
    (tmp_path / "cut.html").write_bytes(whole[: len(whole) // 3])
    reader = Reader(page, (tmp_path / "cut.html").as_uri())
    assert_told(reader, "Python is not running")
    assert_baked_states_show(reader)
