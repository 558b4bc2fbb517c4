import re
import socket

import pytest

from builder import toolchain
from builder.listing import read_files
from builder.making import scripts
from builder.problems import LabpressError
from builder.runtime.downloads import pinned_wheels, read_pins


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("LABPRESS_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def no_network(monkeypatch, tmp_path):
    """npm and pip talk to a port that we hold and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{held.getsockname()[1]}/"
        monkeypatch.setenv("npm_config_registry", address)
        monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))
        monkeypatch.setenv("PIP_INDEX_URL", address)
        monkeypatch.setenv("PIP_EXTRA_INDEX_URL", address)
        monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
        yield


def test_a_clone_without_npm_says_what_to_install(empty_cache, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(LabpressError, match=r"needs npm.*nodejs\.org.*wheel"):
        toolchain.node_modules()


def test_a_missing_node_says_how_to_get_it_back(monkeypatch, tmp_path):
    monkeypatch.setenv("PLAYWRIGHT_NODEJS_PATH", str(tmp_path / "gone"))
    with pytest.raises(LabpressError, match=r"gone is missing.*pip install"):
        toolchain.node_program.__wrapped__()


@pytest.mark.parametrize(
    "fetch", [toolchain.node_modules, lambda: pinned_wheels(read_pins("shipped.txt")[:1])]
)
def test_no_network_on_first_use_is_explained_briefly(empty_cache, no_network, fetch):
    with pytest.raises(LabpressError, match="needs the network once") as raised:
        fetch()
    assert len(str(raised.value)) < 500


def test_each_script_that_no_other_imports_is_bundled():
    made = scripts.bundled(
        {
            "main.js": b'import { word } from "./deep/word.js"; alert(word);',
            "deep/word.js": b'export const word = "first";',
            "deep/late.js": b'/** @type {import("../main.js")} */ export const late = alert(2);',
            "types.d.ts": b"",
        }
    )
    assert made.keys() == {"main.js", "deep/late.js"} and b"first" in made["main.js"]


def test_every_script_that_the_builder_names_is_in_the_runtime():
    """A checkout's `bundle` has the same scripts as a wheel's, so any build tests this too."""
    code = b"".join(read_files(toolchain.SITE_ASSETS.with_name("builder")).values()).decode()
    named = re.findall(r'\bbundle\("([\w/]+\.js)"', code)
    assert named and {*named} <= toolchain.finished("scripts").keys()


def test_a_bundle_follows_an_edit_to_any_script(monkeypatch, tmp_path, request):
    toolchain.npm_fingerprint()  # of the real packages, for good
    for module in (toolchain, scripts):
        monkeypatch.setattr(module, "SITE_ASSETS", tmp_path)
    request.addfinalizer(toolchain.scripts_fingerprint.cache_clear)
    (tmp_path / "js").mkdir()
    (tmp_path / "js/main.js").write_text('import { word } from "./word.js"; alert(word);')
    for word in ("first", "second"):
        (tmp_path / "js/word.js").write_text(f'export const word = "{word}";')
        toolchain.scripts_fingerprint.cache_clear()
        assert word.encode() in scripts.scripts()["main.js"]
