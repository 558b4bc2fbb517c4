"""The chapter as readers get it: from a poor host, and as one file with the network off."""

import json
import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.authoring import ROOT


@pytest.fixture(scope="module")
def single(build_site, chapter):
    """After the chapter, whose results are then in the cache."""
    return build_site(ROOT / "content", single_file=True) / "index.html"


def test_the_site_suits_any_host(chapter, page, chapter_url):
    files = [file for file in chapter.rglob("*") if file.is_file()]
    assert chapter / ".nojekyll" in files
    assert max(file.stat().st_size for file in files) < 25_000_000
    for asset in (chapter / "assets").iterdir():
        assert re.search(r"\.[0-9a-f]{12}\.", asset.name)
    page.goto(chapter_url)
    addresses = page.evaluate(
        "[...document.querySelectorAll('[src], [href]')]"
        ".map(e => e.getAttribute('src') ?? e.getAttribute('href'))"
    )
    assert [address for address in addresses if address.startswith("/")] == []
    for tag in ('name="description"', 'property="og:title"', 'property="og:description"'):
        assert page.locator(f"meta[{tag}]").get_attribute("content")


def test_the_download_works_alone_with_the_network_off(new_page, chapter_url, labpress, tmp_path):
    hosted = new_page()
    hosted.goto(chapter_url)
    with hosted.expect_download() as download:
        hosted.get_by_role("link", name="Download for offline use").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    hosted.close()
    assert saved.suffix == ".html"

    page, requests = new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(saved.as_uri())
    result = page.evaluate("labpress.run('capacity', {degree: 5, noise_seed: 77})")
    state = json.dumps({"degree": 5, "noise_seed": 77})
    assert result + "\n" == labpress("run", "capacity", "--state", state).stdout
    assert [url for url in requests if not url.startswith(("blob:", "data:"))] == [saved.as_uri()]
    expect(page.get_by_text("Download for offline use")).to_have_count(0)


def test_the_single_file_holds_its_fonts_editor_and_source(new_page, single, tmp_path):
    assert single.stat().st_size <= 17_000_000
    page = new_page(offline=True)
    page.goto(shutil.copy(single, tmp_path / "alone.html").as_uri())
    states = page.evaluate(
        "Promise.all([...document.fonts].map(f => f.load().then(f => f.status)))"
    )
    assert set(states) == {"loaded"}
    cell = page.locator(".cell:not([data-tests]):visible").first
    cell.get_by_role("button", name="Edit").click()
    cell.locator(".cm-content").fill(
        "import numpy as np; print(np.linalg.det([[41.0]]).round() + 1)"
    )
    cell.locator('[data-action="run"]').click()
    expect(cell.locator(".cell-output")).to_have_text("42.0")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the source").click()
    assert any(name.endswith(".py") for name in zipfile.ZipFile(download.value.path()).namelist())


def test_the_text_shows_before_the_rest_has_arrived(page, single, tmp_path):
    start = single.read_bytes()[:2_000_000]
    (tmp_path / "start.html").write_bytes(start[: start.index(b"</footer>")])
    page.goto((tmp_path / "start.html").as_uri())
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator("figure.lab svg").first).to_be_visible()
    expect(page.get_by_text("Made with labpress")).to_be_visible()


@pytest.mark.parametrize("single_file", [False, True])
def test_an_authors_script_runs_only_when_allowed(page, labpress, write_project, single_file):
    text = "# Notes\n\n<script>window.ran = true</script>\n"
    for front, ran in [("", None), ("---\nallow: [scripts]\n---\n", True)]:
        folder = write_project({"index.md": front + text})
        warning = labpress("build", *["--single-file"] * single_file, cwd=folder).stderr
        assert ("allow" in warning) != bool(ran)
        page.goto((folder / "dist/index.html").as_uri())
        assert page.evaluate("window.ran") is ran
