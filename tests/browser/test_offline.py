"""The whole site as one zip, which the reader's browser makes."""

import io
import random
import zipfile
from base64 import b64decode

import pytest
from playwright.sync_api import expect

from builder.publish.offline import offline_files

FILES = {
    "index.html": b'<!doctype html><title>Heat</title><a href="offline.html">Offline</a></body>',
    "week 2/chaleur #1 é.html": b"<p>Warm</p>" * 1000,
    "assets/python.0123456789ab.js": random.Random(0).randbytes(1_500_000),
    "assets/empty.0123456789ab.txt": b"",
    ".nojekyll": b"",
}
PYTHON = "assets/python.0123456789ab.js"


@pytest.fixture
def site(tmp_path):
    """On a host that adds a script to every page, and does not serve hidden files."""
    for path, data in (FILES | offline_files(FILES, "Heat & <light>", {})).items():
        file = tmp_path / "site" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if path.endswith(".html"):
            data = data.replace(b"</body>", b"<!-- analytics --></body>")
        if not path.startswith("."):
            file.write_bytes(data)
    return tmp_path / "site"


def check(archive):
    with zipfile.ZipFile(archive) as opened:
        held = {name.removeprefix("Heat-light/"): opened.read(name) for name in opened.namelist()}
    assert b"you have it all" in held.pop("offline.html")
    assert held == {path: data for path, data in FILES.items() if path != ".nojekyll"}


def test_a_file_that_differs_is_refused_and_the_zip_is_exact(page, host, site, axe, guard):
    guard.allow("404|ERR_INTERNET_DISCONNECTED")
    saved, status = [], page.get_by_role("status")
    page.on("download", lambda download: saved.append(download))
    page.goto(f"{host(site)}offline.html")
    button = page.get_by_role("button", name="Download (1.5 MB)")
    assert axe(page) == []

    for spoil in (lambda file: file.write_bytes(FILES[PYTHON][::-1]), lambda file: file.unlink()):
        spoil(site / PYTHON)
        button.click()
        expect(status).to_contain_text(f"Nothing was saved, because {PYTHON} did not arrive")
    (site / PYTHON).write_bytes(FILES[PYTHON])
    page.context.set_offline(True)
    button.click()
    expect(status).to_contain_text("could not be fetched")
    page.context.set_offline(False)
    assert saved == []

    with page.expect_download() as download:
        button.click()
    assert download.value.suggested_filename == "Heat-light.zip"
    check(download.value.path())


def test_a_reader_with_the_folder_has_it_all(page, site):
    page.goto((site / "offline.html").as_uri())
    expect(page.get_by_role("status")).to_contain_text("you have it all already")
    expect(page.get_by_role("button")).to_have_count(0)


DOWNLOAD = """new Promise(resolve => {
    URL.createObjectURL = blob => {
        const reader = new FileReader();
        reader.onload = () => resolve(reader.result.split(",")[1]);
        reader.readAsDataURL(blob);
        return "#";
    };
    HTMLAnchorElement.prototype.click = () => {};
    document.querySelector("button").click();
    setTimeout(() => resolve(document.body.innerText), 30_000);
})"""


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_other_engines_make_the_same_zip(system_tab, host, site, engine):
    with system_tab(engine) as tab:
        tab.navigate(f"{host(site)}offline.html")
        check(io.BytesIO(b64decode(tab.evaluate(DOWNLOAD))))
