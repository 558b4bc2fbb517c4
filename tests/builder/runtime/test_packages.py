import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest

from builder.cache import _entry
from builder.problems import LabpressError
from builder.runtime import Packages
from builder.runtime.distribution import Listed
from builder.runtime.lock import LOCK
from builder.runtime.target import PLATFORM
from tests.builder.runtime.wheel_maker import make_wheel

WASM = f"cp314-cp314-{PLATFORM}"


@pytest.fixture
def index(monkeypatch, tmp_path):
    """The only place where pip looks."""
    monkeypatch.setenv("LABPRESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    (tmp_path / "index").mkdir()
    return tmp_path / "index"


@pytest.fixture
def root(tmp_path, index):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


def lock(packages, root):
    return Packages(packages, root).named


def host_packages(packages, root):
    return Packages(packages, root).folders()


def versions(packages, root):
    return {pin.name: pin.version for pin in lock(packages, root).pins}


def test_dependencies_follow_extras_markers_and_later_limits(index, root):
    needs = ["numpy>=2", "low", "mid ; extra == 'more'", "absent ; sys_platform != 'emscripten'"]
    make_wheel(root, "top", "1", *needs, "absent ; extra == 'test'")
    make_wheel(root, "user", "1", "top[more]")
    make_wheel(index, "mid", "1", "low<2", "top")
    make_wheel(index, "low", "1")
    make_wheel(index, "low", "2", "top")
    found = versions(["top-1-py3-none-any.whl", "user-1-py3-none-any.whl"], root)
    assert found == {"low": "1", "mid": "1", "top": "1", "user": "1"}


def test_the_lock_holds_the_version_and_the_hash(index, root, monkeypatch):
    first = make_wheel(index, "low", "1")
    assert versions(["low"], root) == {"low": "1"}
    text = (root / LOCK).read_text()
    digest = sha256(first.read_bytes()).hexdigest()
    assert json.loads(text)["wheels"] == [{"name": "low", "version": "1", "sha256": digest}]
    assert str(index) not in text

    make_wheel(index, "low", "2")
    make_wheel(root, "own", "1")
    with monkeypatch.context() as offline:
        offline.setattr(subprocess, "run", None)
        assert versions(["low", "own-1-py3-none-any.whl"], root) == {"low": "1", "own": "1"}

    _entry("wheels", digest).write_bytes(b"damaged")
    [folder] = host_packages(["low"], root)
    assert (folder / "low/__init__.py").read_text() == "version = '1'\n"

    _entry("wheels", digest).unlink()
    make_wheel(index, "low", "1", files={"low/swapped.py": ""})
    with pytest.raises(LabpressError, match="does not have its pinned hash"):
        lock(["low"], root).wheels()


def test_a_lock_of_the_first_release_stands(root):
    wheel = make_wheel(root, "own", "1")
    digest = sha256(wheel.read_bytes()).hexdigest()
    recorded = {
        "version": 1,
        "runtime": ["pyemscripten_2026_0_wasm32", "charset-normalizer==3.5.3", "numpy==2.6.0"],
        "packages": [wheel.name],
        "own wheels": {wheel.name: digest},
        "wheels": [{"name": "own", "version": "1", "sha256": digest}],
    }
    (root / "labpress.lock").write_text(text := json.dumps(recorded))
    assert (host_packages([wheel.name], root)[0] / "own").is_dir()
    assert (root / "labpress.lock").read_text() == text


def test_an_edited_wheel_reaches_the_host(root):
    for text in ("first", "second"):
        wheel = make_wheel(root, "own", "1", files={"own-1.data/purelib/extra.py": text})
        [folder] = host_packages([wheel.name], root)
        assert (folder / "extra.py").read_text() == text


def test_a_compiled_wheel_of_ones_own_needs_a_twin_for_the_host(index, root):
    wheel = make_wheel(root, "fast", "1", tag=WASM, files={"fast/core.so": ""})
    make_wheel(index, "fast", "1", files={"fast/namesake.py": ""})
    with pytest.raises(LabpressError, match="put a wheel of fast==1 for this computer beside"):
        host_packages([wheel.name], root)
    make_wheel(root, "fast", "1", tag=f"py3{sys.version_info.minor}-none-any")
    [folder] = host_packages([wheel.name], root)
    assert [file.name for file in (folder / "fast").glob("*.*")] == ["__init__.py"]


@pytest.mark.parametrize(
    ("python", "remedy"), [("3.15", "Install labpress in Python 3.14"), ("3.14", "another kind")]
)
def test_a_python_that_has_no_wheel_is_not_taken_for_a_bad_connection(
    index, root, monkeypatch, python, remedy
):
    make_wheel(index, "fast", "1", tag=WASM, files={"fast/core.so": ""})
    monkeypatch.setattr("sysconfig.get_python_version", lambda: python)
    with pytest.raises(
        LabpressError, match=f"fast 1.*no wheel of it for Python {python}.*{remedy}"
    ):
        host_packages(["fast"], root)


@pytest.mark.parametrize("setting", ["USER", "ROOT"])
def test_pips_settings_for_installing_do_no_harm(index, root, monkeypatch, setting):
    make_wheel(index, "fast", "1", tag=WASM, files={"fast/core.so": ""})
    make_wheel(index, "fast", "1", tag=f"py3{sys.version_info.minor}-none-any")
    monkeypatch.setenv(f"PIP_{setting}", "1")
    [folder] = host_packages(["fast"], root)
    assert [file.name for file in (folder / "fast").glob("*.*")] == ["__init__.py"]


def test_pages_that_record_at_once_lose_nothing(root, monkeypatch):
    entries = {name: Listed(name, "1", f"{name}.whl", "0" * 64, [name], []) for name in "abcdefgh"}
    monkeypatch.setattr(Packages, "providing", lambda _, names: [entries[name] for name in names])
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(Packages([], root).record, entries))
    assert Packages([], root).recorded() == list(entries)


def test_a_dependency_with_no_wheel_for_the_browser_is_named(index, root):
    make_wheel(index, "native", "1", tag="cp314-cp314-manylinux_2_28_x86_64")
    wheel = make_wheel(root, "top", "1", "native")
    with pytest.raises(LabpressError, match="native, which top needs, has no wheel that runs in"):
        lock([wheel.name], root)
    assert not (root / LOCK).exists()


@pytest.mark.parametrize(
    ("package", "reason"),
    [
        ("numpy<2", "does not accept the numpy 2.6.0"),
        ("--index-url x", "neither a name"),
        ("low @ file:///low", "names an address"),
        ("../low-1-py3-none-any.whl", "outside the project"),
        ("absent-1-py3-none-any.whl", "does not exist"),
        ("native-1-cp313-cp313-win_amd64.whl", "cannot run in a browser"),
        ("cut-1-py3-none-any.whl", "not a wheel, or it is damaged"),
        ("climber-1-py3-none-any.whl", "outside its own folder"),
        ("misnamed.whl", "Invalid wheel filename"),
    ],
)
def test_refusals_give_the_reason(root, package, reason):
    make_wheel(root.parent, "low", "1")
    make_wheel(root, "native", "1", tag="cp313-cp313-win_amd64")
    make_wheel(root, "climber", "1", files={"../escape.py": ""})
    (root / "cut-1-py3-none-any.whl").write_bytes(b"PK")
    (root / "misnamed.whl").touch()
    with pytest.raises(LabpressError, match=reason):
        lock([package], root)


@pytest.mark.parametrize(
    ("text", "reason"),
    [("<<<<<<< HEAD", "damaged"), ("[]", "damaged"), ('{"version": 3}', "another version")],
)
def test_a_bad_lock_file_is_left_for_the_author(root, text, reason):
    (root / LOCK).write_text(text)
    with pytest.raises(LabpressError, match=reason):
        lock(["numpy"], root)
    assert (root / LOCK).read_text() == text
