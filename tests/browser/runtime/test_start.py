import re
import shutil

import pytest

FIRST_PACKS = {"worker", "engine", "python", "sources", "kit", "kit-bytecode", "numpy", "snapshot"}
SUM = {"code": "import numpy as np, sys", "value": "sys.platform, np.arange(5).sum().item()"}
SEND = "code => new Promise((onOutput) => python.ask({code}, {onOutput}))"


@pytest.mark.parametrize("name", ["index.html", "single.html"])
def test_runs_from_a_file(open_console, site, name):
    console = open_console((site / name).as_uri())
    assert console.ask(**SUM) == "('emscripten', 10)"
    assert console.ask("np.linalg.det(2 * np.eye(2)).round()") == "4.0"


def test_starts_only_when_asked_and_reports_progress(open_console):
    console = open_console()
    assert (console.status["phase"], console.packs) == ("idle", set())
    seen = console.page.evaluate("""async () => {
        const seen = [];
        python.addEventListener("status", () => seen.push(python.status));
        await python.start();
        return seen;
    }""")
    progress = [status["progress"] for status in seen]
    assert progress == sorted(set(progress)) and len(progress) > 8
    assert (progress[0], progress[-1]) == (0, 1)
    assert [status["phase"] for status in seen] == ["loading"] * (len(seen) - 1) + ["ready"]
    assert console.packs == FIRST_PACKS


def test_project_files_arrive_byte_for_byte(console):
    assert console.ask("open('data/raw.bin', 'rb').read() == bytes(range(256))") == "True"
    assert console.ask("open('data/größe.csv', 'rb').read()") == str(
        "\ufeffµ,</script>\r\n".encode()
    )


def test_tracebacks_show_the_projects_lines(console):
    code = """
import traceback, labs.broken
try: labs.broken.fail()
except ValueError: shown = traceback.format_exc()
"""
    assert "raise ValueError('on purpose')" in console.ask("shown", code)


def test_our_own_code_is_not_compiled_in_the_page(console):
    code = """
import sys
compiled = []
sys.addaudithook(lambda event, what: event == "compile" and compiled.append(what[1]))
came_ready = "lab_core.kit.plot.marks" in sys.modules
import lab_core.kit.plot.heat_map
"""
    assert console.ask("came_ready, [n for n in compiled if 'kit/' in n]", code) == "(True, [])"


@pytest.mark.parametrize(
    ("module", "name"),
    [("words", "SHIPPED_OVERRIDES"), ("plot.heat_map", "HeatMap")],
    ids=["in the snapshot", "in a file"],
)
def test_a_changed_line_beats_its_bytecode(open_console, site, tmp_path, module, name):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    [sources] = tmp_path.glob("assets/kit-1.*")
    sources.write_text(sources.read_text().replace(name, "Changed"))
    console = open_console((tmp_path / "index.html").as_uri())
    code = f"import lab_core.kit.{module} as module"
    assert console.ask("hasattr(module, 'Changed')", code) == "True"


def remove(file):
    file.unlink()


def truncate(file):
    file.write_bytes(file.read_bytes()[:5000])


def swap_for_another_version(file):
    file.write_text(re.sub(r'"stamp":"\w+"', '"stamp":"0123456789ab"', file.read_text()))


def flip_a_bit(file):
    text = file.read_text()
    file.write_text(text[:9000] + ("B" if text[9000] == "A" else "A") + text[9001:])


@pytest.mark.parametrize(
    ("part", "harm", "cause"),
    [
        ("worker-1", remove, "could not be loaded"),
        ("worker-1", flip_a_bit, "incomplete or damaged"),
        ("engine-2", truncate, "incomplete or damaged"),
        ("engine-1", flip_a_bit, "incomplete or damaged"),
        ("numpy-1", swap_for_another_version, "another version"),
        ("snapshot-1", flip_a_bit, "incomplete or damaged"),
        ("python-1", flip_a_bit, "incomplete or damaged"),
        ("numpy-rest-1", remove, "could not be loaded"),
    ],
)
def test_a_bad_file_is_named_and_a_retry_works(
    open_console, host, site, guard, tmp_path, part, harm, cause
):
    guard.allow("404|Invalid or unexpected token")
    shutil.copytree(site / "assets", tmp_path / "assets")
    shutil.copy(site / "index.html", tmp_path)
    [file] = tmp_path.glob(f"assets/{part}.*")
    harm(file)
    console = open_console(host(tmp_path))
    rejection = console.ask("1", "import numpy.fft")
    assert console.status["phase"] == "failed"
    assert cause in rejection and file.name in rejection
    assert console.status["cause"] in rejection

    shutil.copy(site / "assets" / file.name, file)
    assert console.ask("1", "import numpy.fft") == "1"


def test_a_browser_without_webassembly_is_told(open_console):
    console = open_console()
    console.page.evaluate("delete globalThis.WebAssembly")
    assert "no WebAssembly" in console.ask()
    assert (console.status["phase"], console.packs) == ("failed", set())


def test_a_crash_is_reported_and_a_restart_downloads_nothing(open_console, guard):
    guard.allow("(?i)fatal|abort|unreachable|Stack|File|^console:  ")
    console = open_console()
    assert "stopped unexpectedly" in console.ask(code="import os; os.abort()")
    assert console.status["phase"] == "failed"
    console.packs.clear()
    assert console.ask(**SUM) == "('emscripten', 10)"
    assert console.packs == set()


TRAMPOLINE = """
import ctypes
offset = ctypes.c_int.in_dll(ctypes.pythonapi, "_PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET").value
runtime = ctypes.addressof(ctypes.c_int.in_dll(ctypes.pythonapi, "_PyRuntime"))
collected = ctypes.c_int.from_address(runtime + offset).value != 0
"""


def test_an_ipad_runs_without_webassemblys_collector(browser, console, host, site):
    assert console.ask("collected", TRAMPOLINE) == "True"
    mac = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/18.3"
    with browser.new_context(user_agent=mac) as context:
        context.add_init_script("Object.defineProperty(navigator, 'maxTouchPoints', {value: 5})")
        ipad = type(console)(
            context.new_page(), host(site), stateful=True, startWith=["python-rest"]
        )
        assert ipad.ask("collected", TRAMPOLINE) == "False"
        ipad.page.evaluate("python.states('save', 0, 0)")
        assert ipad.ask("int(np.arange(5).sum())", "import numpy as np") == "10"
        assert "ZeroDivisionError" in ipad.ask("1 / 0")
        ipad.page.evaluate("python.states('restore', 0)")
        assert ipad.ask("'np' in globals()") == "False"


@pytest.mark.parametrize("start", ["", "µ", "Ã©", "ï»¿", "≈"])
def test_a_long_text_arrives_whole(console, start):
    """Some of these are other characters if their Latin-1 is read as UTF-8."""
    text = start + "plain\0" * 100
    sent = console.page.evaluate(SEND, f"from labpress_page import send; send({text!a})")
    assert sent == text
