"""`verify` by each route and in each engine, and what it says when it has no site or browser."""

import json
import re
import shutil
from http.server import BaseHTTPRequestHandler

import pytest

from builder.commands.loopback import listening
from builder.commands.verify.built import read_pages
from builder.commands.verify.chromium import NAMES, SETTING, first_found
from tests.browser.verify.failing import failure


def assert_verified(finished, chapter, routes):
    assert finished.returncode == 0, finished.stderr
    goldens = read_pages(chapter)[0].goldens
    tried = [golden for golden in goldens if not golden.untried]
    labs_and_cells = {golden.request.get("lab") for golden in tried}
    counts = [len(tried)] + [len(labs_and_cells)] * (len(routes) - 1)
    assert len(tried) >= 450 and finished.stdout.count("Not tried") == len(goldens) - len(tried)
    assert {golden.untried for golden in goldens} <= {
        "",
        "needs more work than the build gives one state",
    }
    passed = re.findall(r", (.+): (\d+) goldens? identical; controls tried: \d\d", finished.stdout)
    assert passed == list(zip(routes, map(str, counts), strict=True)), finished.stdout


def test_the_chapter_is_identical_in_chromium(labpress, chapter):
    assert_verified(labpress("verify", chapter, "--over", "file"), chapter, ["file://"])


@pytest.mark.engines
def test_so_it_is_by_the_other_routes_in_a_whole_browser(labpress, chapter):
    whole = {SETTING: first_found(*NAMES) or "chromium"}
    finished = labpress("verify", chapter, "--over", "http", "--over", "single-file", env=whole)
    assert_verified(finished, chapter, ["HTTP", "single file"])


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_the_chapter_is_identical_in_other_engines(labpress, chapter, engine):
    finished = labpress("verify", chapter, "--browser", engine, timeout=1800)
    assert_verified(finished, chapter, ["file://", "HTTP", "single file"])
    assert finished.stdout.lower().startswith(engine)


@pytest.mark.engines
@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_webkit_is_driven_directly_and_by_no_deprecated_call(monkeypatch):
    from builder.commands.verify.system import webkit_tab

    with listening(BaseHTTPRequestHandler) as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        with webkit_tab(shutil.which("WebKitWebDriver")) as tab:
            assert tab.evaluate("6 * 7") == "42"


def test_goldens_of_version_1_are_still_read(labpress, site):
    def verified(value):
        request = {"op": "run", "lab": "twice", "state": {"count": 6}}
        reply = f'{{"result":{{"value":{value}}}}}'
        golden = {"name": "twice", "request": request, "reply": reply, "tolerance": None}
        (site / "old.json").write_text(json.dumps([golden]))
        index = {"version": 1, "goldens": ["old.json"], "sources": {}, "assets": ["old.json"]}
        (site / "goldens.json").write_text(json.dumps(index))
        return labpress("verify", site, "--over", "file")

    assert ": 1 golden identical;" in verified(2.0).stdout
    assert "CPython: 2.5\n  browser: 2.0" in failure(verified(2.5))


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
