import json
import os
import signal
import subprocess
import sys
import time
from importlib.metadata import version

import pytest

from builder import toolchain
from builder.assets import Asset
from builder.runtime import pack_runtime, page_notices, target
from builder.runtime.downloads import read_pins

SOURCES = {"labs/wave.py": b"speed = 1\n"}
LIST_ASSETS = f"""
import json, pathlib
from builder.runtime import pack_runtime
runtime = pack_runtime({SOURCES})
print(json.dumps([[asset.path for asset in runtime.assets], runtime.config, runtime.notices]))
"""


@pytest.fixture(scope="module")
def runtime():
    return pack_runtime(SOURCES)


def test_the_page_and_the_host_have_the_same_versions():
    pins = read_pins("shipped.txt") + read_pins("shell.txt")
    assert {"numpy", "ipython"} < {pin.name for pin in pins}
    assert [pin.version for pin in pins] == [version(pin.name) for pin in pins]


def test_the_versions_beside_pyodide_are_those_of_its_own_lock():
    info = json.loads((toolchain.node_modules() / "pyodide/pyodide-lock.json").read_bytes())["info"]
    platform = f"emscripten_{target.EMSCRIPTEN_VERSION}".replace(".", "_")
    ours = {"python": target.PYTHON_VERSION, "abi_version": target.ABI, "platform": platform}
    assert ours.items() <= info.items()


def test_a_lab_edit_changes_one_file_and_starts_no_tool(runtime, monkeypatch):
    monkeypatch.setattr(subprocess, "run", None)
    edited = pack_runtime({"labs/wave.py": b"speed = 2\n"})
    before = {asset.path for asset in runtime.assets}
    [changed] = [asset for asset in edited.assets if asset.path not in before]
    assert b'"labs/wave.py":"speed = 2\\n"' in changed.data


def test_assets_are_ascii_named_by_their_content_and_within_budget(runtime):
    for asset in runtime.assets:
        assert asset.data.isascii()
        assert Asset.of(asset.path.split(".")[0] + ".js", asset.data).path == asset.path
    assert sum(len(asset.data) for asset in runtime.assets) < 13_200_000


def test_our_labs_come_first_only_on_a_page_that_uses_them(runtime):
    def first(runtime):
        return {name for name, pack in runtime.config["packs"].items() if pack.get("first")}

    assert first(runtime) == {"sources", "kit", "kit-bytecode"}
    ours = pack_runtime({}, library_first=True)
    assert first(ours) - first(runtime) == {"library", "library-bytecode"}
    [sources] = [asset.data for asset in runtime.assets if "/kit-1" in asset.path]
    assert b'"lab_core/kit/' in sources and b'"lab_core/labs/' not in sources


def test_notices_cover_what_ships(runtime):
    for name in ("Pyodide", "CPython", "libffi", "bzip2", "musl", "numpy 2", "charset-normalizer"):
        assert name in runtime.notices
    assert all(f"\n{pin.name} {pin.version}\n" in runtime.notices for pin in read_pins("shell.txt"))
    assert "Mozilla Public License" in runtime.notices and "NumPy Developers" in runtime.notices
    direct = json.loads((toolchain.SITE_ASSETS / "package.json").read_bytes())["dependencies"]
    for name in direct.keys() - {"esbuild", "pyodide"}:
        assert f"\n{name} {direct[name]}\n" in page_notices()


@pytest.mark.installs
def test_packs_from_an_empty_cache_are_the_same_after_a_kill_and_a_race(runtime, tmp_path):
    scratch = tmp_path / "tëmp dir"
    scratch.mkdir()
    elsewhere = {"LABPRESS_CACHE": str(tmp_path / "cache"), "TMPDIR": str(scratch)}
    elsewhere |= {"TZ": "Pacific/Kiritimati", "LC_ALL": "tr_TR.UTF-8", "PYTHONHASHSEED": "77"}
    elsewhere |= {"PYTHONPATH": str(toolchain.SITE_ASSETS.parent)}

    def start():
        return subprocess.Popen(
            [sys.executable, "-c", LIST_ASSETS],
            cwd=scratch,
            env=os.environ | elsewhere,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )

    killed = start()
    while killed.poll() is None and not list(tmp_path.glob("cache/npm/*.draft*/new/node_modules")):
        time.sleep(0.01)
    os.killpg(killed.pid, signal.SIGKILL)
    assert killed.communicate()[0] == b""

    expected = [[asset.path for asset in runtime.assets], runtime.config, runtime.notices]
    for build in [start(), start()]:
        assert json.loads(build.communicate()[0]) == expected
