import json
import lzma
import math
import re
import shutil
from http.server import BaseHTTPRequestHandler

import numpy as np
import pytest
from playwright.sync_api import expect

from builder.commands.loopback import listening
from builder.commands.verify.built import read_pages
from builder.commands.verify.chromium import NAMES, SETTING, first_found
from builder.publish.folder import seal
from lab_core.kit.replies.clues import fuses
from tests.browser.authoring import CHAPTER, LAB, project
from tests.programs import page_of


@pytest.fixture(scope="module")
def original(build_site):
    return build_site(project("state.count / 3", "tolerance=0"))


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
    assert re.findall(r", (.+): \d+ goldens? identical", finished.stdout) == ["HTTP", "single file"]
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


# It overflows only in the page.
SUM = "sum(dtype=np.int32 if np.dtype(int).itemsize == 4 else int)"
SQUARES = f"(np.arange(1, state.count + 1) ** 2).{SUM}"


def test_a_lab_may_pass_32_bits_at_any_state(labpress, build_site):
    site = build_site(project("(np.arange(1, state.count + 1) ** 2).sum()"))
    assert labpress("verify", site, "--over", "file").returncode == 0


def test_a_lab_that_names_int32_says_when_one_overflows(page, build_site):
    page.goto((build_site(project("np.int32([state.count]) ** 2")) / "index.html").as_uri())
    status = page.locator(".lab-status")
    for count, said in [(777, "Only the opening result"), (77_777, "overflowed 32 bits")]:
        page.get_by_role("textbox", name="Count").fill(str(count))
        page.keyboard.press("Enter")
        expect(status).to_contain_text(said, timeout=60_000)
    reply = json.loads(page.evaluate("labpress.run('twice', {count: 77777})"))
    assert reply["value"] == [77_777**2 - 2**32]


def test_an_overflow_at_a_state_that_nothing_shows_is_found(labpress, build_site):
    message = failure(labpress("verify", build_site(project(SQUARES))))
    assert "CPython: 333338333350000\n  browser: 1626540144" in message
    assert '{"count": 100000}' in message and "32-bit integers" in message


def test_an_array_with_no_room_is_named_as_the_cause(labpress, build_site):
    files = project("np.multiply(x := np.array([state.count]), x, out=x)")
    message = failure(labpress("verify", build_site(files)))
    assert "needs dtype=np.int64" in message and "32-bit integers" in message


def test_an_overflow_at_a_state_that_only_the_prose_runs_is_found(labpress, build_site):
    prose = CHAPTER + '\nThe sum is {eval}`run("twice", count=2000).value`.\n'
    files = project(f"{SQUARES} if state.count == 2000 else 0") | {"index.md": prose}
    message = failure(labpress("verify", build_site(files)))
    assert "browser: -1626300296" in message and "32-bit integers" in message


@pytest.mark.parametrize(
    "panel", ['Readout({"Sum": str(TOTAL)})', 'Download("Save", "sum.txt", lambda: str(TOTAL))']
)
def test_a_tolerance_does_not_hide_a_wrong_view_or_download(labpress, build_site, panel):
    files = project("np.arange(1, 2001) ** 2")
    lab = re.sub(
        "yield .*",
        "yield " + panel.replace("TOTAL", f'result["value"].{SUM}'),
        files["labs/twice.py"],
    )
    files["labs/twice.py"] = lab.replace("import Lab", "import Download, Lab")
    message = failure(labpress("verify", build_site(files)))
    assert "2668667000" in message and "-1626300296" in message and "32-bit integers" in message


CAUSES = LAB.replace(
    "def compute",
    """def divided():
    with np.errstate(all="raise"):
        try:
            return str(np.array([1.0]) / 0)
        except FloatingPointError:
            return "raised"


def compute""",
)
TIED = np.arange(999) % 3


@pytest.mark.parametrize(
    ("value", "differs", "told"),
    [
        ("divided()", True, "np.errstate never raises"),
        (
            "np.argsort(np.arange(999) % 3)[:9]",
            (TIED.argsort() != TIED.astype(np.longdouble).argsort()).any(),
            "ties",
        ),
        ("((z := np.arange(99) / 7 + 0.3j) * z).real", fuses("complex"), "fused multiply-add"),
        ("state.loud and np.random.default_rng().random()", True, "chance or the clock"),
        ("__import__('sys').platform + str(np.exp(0))", True, "The cause is unknown"),
    ],
    ids=["errstate", "ties", "fused", "chance", "unknown"],
)
def test_the_true_cause_is_named(labpress, build_site, value, differs, told):
    """Ties and fused products differ only where the processor has vector instructions for them."""
    files = {"index.md": CHAPTER, "labs/twice.py": CAUSES.replace("2 * state.count", value)}
    files["labs/twice.py"] = files["labs/twice.py"].replace("view=view", "view=view, tolerance=0")
    finished = labpress("verify", build_site(files), "--over", "file")
    assert told in failure(finished) if differs else finished.returncode == 0


@pytest.mark.parametrize(
    ("code", "told"),
    [
        (f"print(np.arange(1, 100001).{SUM})", "32-bit integers"),
        (
            'with np.errstate(all="raise"):\n    try: print(np.array([1.0]) / 0)\n'
            '    except FloatingPointError: print("raised")',
            "np.errstate never raises",
        ),
    ],
)
def test_so_it_is_for_a_cell(labpress, build_site, code, told):
    page = f"# T\n\n```{{code-cell}} python\nimport numpy as np\n{code}\n```\n"
    assert told in failure(labpress("verify", build_site({"index.md": page})))


def test_cells_are_replayed_in_order_and_may_differ_by_rounding(labpress, build_site):
    cells = ["import sys, numpy as np\nrng = np.random.default_rng()", "rng.random()"]
    cells += ["np.arange(3).sum()", "0.1 + 1e-16 * (sys.platform == 'emscripten')"]
    finished = labpress("verify", build_site({"index.md": page_of(cells)}), "--over", "file")
    assert "2 goldens identical, 2 goldens agree but for rounding" in finished.stdout


def test_the_width_of_integers_agrees_and_a_crash_is_told_of(labpress, build_site):
    site = build_site(project("[repr(np.arange(2).sum()), 1 / (state.count - 1)]", "tolerance=0"))
    finished = labpress("verify", site, "--over", "file")
    assert "goldens agree but for the width of integers" in finished.stdout, finished.stderr
    assert 'Not tried: twice {"count": 1} crashes in CPython.' in finished.stdout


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


def test_rounding_passes_unless_a_lab_demands_the_same_bytes(labpress, build_site, page, host):
    value = "[np.sinh(x := np.arange(2000) / 700), np.tan(x), np.cbrt(x), np.exp(x)]"
    message = failure(labpress("verify", build_site(project(value, "tolerance=0"))))
    assert "(libm)" in message and "twice.py:17" in message and "tolerance=" in message
    files = project(f"{value} + [dict(left=1e-16 * len(__import__('sys').platform))]")
    errors = 'Plot([Line(range(2000), result["value"][3] - np.exp(np.arange(2000) / 1400) ** 2)])'
    lab = files["labs/twice.py"].replace("import Lab", "import Lab, Line, Plot")
    tolerant = build_site(files | {"labs/twice.py": lab.replace("})\n", f"}}); yield {errors}\n")})
    finished = labpress("verify", tolerant, "--over", "file")
    assert "goldens agree but for rounding" in finished.stdout, finished.stderr
    assert "leaves of zero: result.value of twice, which is 5e-16 in CPython" in finished.stdout
    page.goto(host(tolerant))
    expect(page.locator(".lab-status")).to_contain_text("agrees with the reference, but for round")


IN_BROWSER = "(__import__('sys').platform == 'emscripten')"


def test_one_value_of_a_long_array_counts_or_verify_says_that_it_did_not(
    labpress, build_site, tmp_path
):
    wrong = f"(n == 4321) * state.loud * {IN_BROWSER}"
    site = build_site(project(f"1e6 + (n := np.arange(6000)) + 0.03 * {wrong}"))
    message = failure(labpress("verify", site))
    assert "result.value[4321]\n  CPython: 1004321.0\n  browser: 1004321.03" in message
    elsewhere = labpress("verify", site, "--over", "file", env={"LABPRESS_CACHE": str(tmp_path)})
    assert "goldens agree in outline (to compare every value" in elsewhere.stdout


def test_an_overflow_in_tiny_units_is_not_taken_for_zero(labpress, build_site):
    site = build_site(project(f"dict(volts=5.0, joules=6.6e-34 * {SQUARES})"))
    assert "path:    result.value.joules" in failure(labpress("verify", site))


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
