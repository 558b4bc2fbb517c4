import shutil
import socket

import pytest

from builder import toolchain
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


@pytest.mark.parametrize("version", [None, "v18.19.0"])
def test_a_missing_or_old_node_says_what_to_install(empty_cache, monkeypatch, tmp_path, version):
    if version:
        (tmp_path / "node").write_text(f"#!/bin/sh\necho {version}\n")
        (tmp_path / "node").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(LabpressError, match=rf"Node\.js 20 or newer.*{version or ''}.*nodejs\.org"):
        toolchain.node_modules()


@pytest.mark.parametrize(
    "fetch", [toolchain.node_modules, lambda: pinned_wheels(read_pins("shipped.txt")[:1])]
)
def test_no_network_on_first_use_is_explained_briefly(empty_cache, no_network, fetch):
    with pytest.raises(LabpressError, match="first build needs the network") as raised:
        fetch()
    assert len(str(raised.value)) < 500


def test_a_bundle_follows_an_edit_to_any_script(monkeypatch, tmp_path, request):
    for name in ("package.json", "package-lock.json"):
        shutil.copy(toolchain.SITE_ASSETS / name, tmp_path)
    monkeypatch.setattr(toolchain, "SITE_ASSETS", tmp_path)
    request.addfinalizer(toolchain.scripts_fingerprint.cache_clear)
    (tmp_path / "js").mkdir()
    (tmp_path / "js/main.js").write_text('import { word } from "./word.js"; alert(word);')
    for word in ("first", "second"):
        (tmp_path / "js/word.js").write_text(f'export const word = "{word}";')
        toolchain.scripts_fingerprint.cache_clear()
        assert word.encode() in toolchain.bundle("main.js")
