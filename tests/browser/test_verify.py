import json
import math
import re
import shutil
from http.server import BaseHTTPRequestHandler

import pytest

from builder.commands.loopback import listening
from builder.publish.folder import seal
from tests.browser.authoring import project


@pytest.fixture(scope="module")
def original(build_site):
    return build_site(project("state.count / 3"))


@pytest.fixture
def site(original, tmp_path):
    return shutil.copytree(original, tmp_path / "site")


def swap(file, old, new):
    data = file.read_bytes()
    assert old.encode() in data
    file.write_bytes(data.replace(old.encode(), new.encode()))


def failure(finished):
    assert finished.returncode == 1, finished.stdout + finished.stderr
    assert "Traceback" not in finished.stderr
    return finished.stderr


def assert_verified(finished, chapter, routes):
    assert finished.returncode == 0, finished.stderr
    index = json.loads((chapter / "goldens.json").read_bytes())
    count = sum(len(json.loads((chapter / path).read_bytes())) for path in index["goldens"])
    assert count >= 200
    passed = re.findall(
        rf", (.+): {count} goldens identical; controls tried: \d\d", finished.stdout
    )
    assert passed == routes, finished.stdout


def test_the_chapter_is_identical_in_chromium(labpress, chapter):
    assert_verified(labpress("verify", chapter, "--over", "file"), chapter, ["file://"])


@pytest.mark.engines
def test_so_it_is_by_the_other_routes(labpress, chapter):
    finished = labpress("verify", chapter, "--over", "http", "--over", "single-file")
    assert_verified(finished, chapter, ["HTTP", "single file"])


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_the_chapter_is_identical_in_other_engines(labpress, chapter, engine):
    finished = labpress("verify", chapter, "--browser", engine, timeout=1800)
    assert_verified(finished, chapter, ["file://", "HTTP", "single file"])
    assert finished.stdout.lower().startswith(engine)


@pytest.mark.parametrize(
    "engine",
    ["chromium", *(pytest.param(e, marks=pytest.mark.engines) for e in ("firefox", "webkit"))],
)
def test_one_changed_bit_of_a_golden_fails(labpress, site, engine):
    [goldens] = site.glob("assets/goldens-*")
    changed = math.nextafter(1000 / 3, 0)
    swap(goldens, f":{1000 / 3}", f":{changed}")
    message = failure(labpress("verify", site, "--browser", engine))
    assert "path:    result.value" in message
    assert f"CPython: {changed}\n  browser: {1000 / 3}" in message
    assert f"assets/{goldens.name} has changed" in message


@pytest.mark.engines
@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_webkit_is_driven_directly_and_by_no_deprecated_call(monkeypatch):
    from builder.commands.verify.system import webkit_tab

    with listening(BaseHTTPRequestHandler) as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        with webkit_tab(shutil.which("WebKitWebDriver")) as tab:
            assert tab.evaluate("6 * 7") == "42"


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
    assert re.findall(r", (.+): \d+ goldens identical", finished.stdout) == ["HTTP", "single file"]
    assert "labs/twice.py:21 is not the line" in failure(finished)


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


def test_a_missing_file_is_named(labpress, site):
    [sources] = site.glob("assets/sources-*")
    sources.unlink()
    assert f"assets/{sources.name} is missing" in failure(labpress("verify", site))


def test_an_overflow_in_the_browser_is_explained(labpress, build_site):
    message = failure(labpress("verify", build_site(project("np.arange(1, 100001).sum()"))))
    assert "CPython: 5000050000\n  browser: 705082704" in message
    assert "count=1000" in message and "32-bit integers" in message and "twice.py:17" in message


def test_rounding_is_explained_and_a_tolerance_accepts_it(labpress, build_site):
    value = "[np.sinh(x := np.arange(2000) / 700), np.tan(x), np.cbrt(x), np.exp(x)]"
    message = failure(labpress("verify", build_site(project(value))))
    assert "Likely cause: libm" in message and "tolerance=" in message
    tolerant = build_site(project(value, "tolerance=1e-8"))
    finished = labpress("verify", tolerant, "--over", "file")
    assert "agree to 1e-08" in finished.stdout, finished.stderr
    assert "identical" not in finished.stdout


def test_a_page_without_python_passes_and_a_stranger_does_not(labpress, build_site, tmp_path):
    assert "nothing to compare" in labpress("verify", build_site({"index.md": "# Words"})).stdout
    assert "Run `labpress build` first" in failure(labpress("verify", tmp_path))
    (tmp_path / "index.html").write_text("<p>Hello")
    assert "has no goldens.json" in failure(labpress("verify", tmp_path))


@pytest.mark.parametrize("engine", ["chromium", "firefox"])
def test_no_browser_gets_a_short_message(labpress, original, tmp_path, engine):
    bare = {"PATH": "", "LABPRESS_BROWSER": "", "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
    message = failure(labpress("verify", original, "--browser", engine, env=bare))
    assert message.endswith(f"playwright install {engine}\n") and message.count("\n") == 1


def test_a_named_browser_is_the_one_used(labpress, original):
    message = failure(labpress("verify", original, env={"LABPRESS_BROWSER": "false"}))
    assert f"{shutil.which('false')} did not start" in message
