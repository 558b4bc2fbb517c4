"""`verify` fails for a site that has changed since it was built."""

import lzma
import math
import re
import shutil

import pytest

from builder.commands.verify.built import read_pages
from builder.publish.folder import seal
from tests.browser.authoring import project
from tests.browser.verify.failing import failure


def swap(file, old, new):
    data = file.read_bytes()
    assert old.encode() in data
    file.write_bytes(data.replace(old.encode(), new.encode()))


@pytest.mark.parametrize(
    "engine",
    ["chromium", *(pytest.param(e, marks=pytest.mark.engines) for e in ("firefox", "webkit"))],
)
def test_one_changed_bit_of_a_golden_fails(labpress, site, engine):
    [goldens] = site.glob("assets/goldens-twice-checks.*")
    changed = math.nextafter(1000 / 3, 0)
    text = lzma.decompress(goldens.read_bytes()).decode()
    text = text.replace(f":{1000 / 3}", f":{changed}").replace('"digest": "', '"digest": "0')
    goldens.write_bytes(lzma.compress(text.encode()))
    message = failure(labpress("verify", site, "--browser", engine))
    assert "path:    result.value" in message
    assert f"CPython: {changed}\n  browser: {1000 / 3}" in message
    assert f"assets/{goldens.name} has changed" in message


def test_one_changed_line_of_the_shipped_python_fails(labpress, site):
    [sources] = site.glob("assets/sources-*")
    swap(sources, "state.count / 3", "state.count / 4")
    message = failure(labpress("verify", site))
    assert "browser: 250.0" in message
    assert "labs/twice.py:17 is not the line that made the goldens" in message


def test_so_does_a_line_of_a_single_file_that_no_golden_reaches(labpress, build_site, tmp_path):
    lone = tmp_path / "My nötes #1.html"
    shutil.copy(build_site(project(), single_file=True) / "index.html", lone)
    swap(lone, "[:20]", "[:21]")
    lone.write_bytes(seal(lone.read_bytes()))
    finished = labpress("verify", lone)
    assert re.findall(r", (.+): \d+ goldens? identical", finished.stdout) == ["HTTP", "single file"]
    assert "labs/twice.py:21 is not the line" in failure(finished)


@pytest.mark.slow
def test_a_control_that_does_nothing_fails(labpress, site):
    swap(site / "index.html", '<div class="lab-controls"', '<div inert class="lab-controls"')
    assert 'the slider "count" of #lab-twice' in failure(labpress("verify", site))


def test_a_lab_that_does_not_redraw_fails(labpress, site):
    [script] = site.glob("assets/main.*")
    swap(script, "showPanels(", "unused(")
    swap(script, ".unused(", ".part&&String(")
    assert 'after the slider "count"' in failure(labpress("verify", site))


def test_a_changed_number_in_the_page_fails(labpress, site):
    swap(site / "index.html", "333.3333", "333.3433")
    assert 'after loading #lab-twice, the panel is "Answer333.34' in failure(
        labpress("verify", site)
    )


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (
            'data-asset="assets/python-rest-1',
            'data-asset="assets/other',
            r"python-rest-1\S+ is miss",
        ),
        ('labpressAsset("python-rest-1"', 'labpressAsset("python-rest-0"', "has changed since"),
    ],
    ids=["lost", "damaged"],
)
def test_a_pack_of_the_offline_file_that_no_golden_needs_is_checked(site, old, new, told):
    assert read_pages(site)[0].damage == []
    swap(site / "offline.html", old, new)
    [fault] = read_pages(site)[0].damage
    assert re.match(f"offline.html: .*{told}", fault)


def test_a_stale_offline_file_fails_though_its_first_golden_holds(labpress, site, build_site):
    older = build_site(project("min(state.count, 2000) / 3", "tolerance=0"))
    shutil.copy(older / "offline.html", site)
    finished = labpress("verify", site)
    assert re.search(r"offline.html: assets/sources-1\S+ is missing", failure(finished))
    assert "single file: 1 golden identical" in finished.stdout


def test_a_missing_file_is_named(labpress, site):
    [sources] = site.glob("assets/sources-*")
    sources.unlink()
    assert f"assets/{sources.name} is missing" in failure(labpress("verify", site))
