import json
import re
import socket
import ssl
import subprocess
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

import pytest

from builder.commands.loopback import listening
from builder.problems import LabpressError
from builder.runtime import Packages
from builder.runtime.distribution import (
    DEFAULT_ADDRESS,
    LISTING,
    MIRROR,
    fetch,
    findable,
    offered,
    pyodides_own,
)
from builder.toolchain import node_modules
from tests.builder.runtime.wheel_maker import make_wheel
from tests.mirrors import write_mirror


def test_the_default_address_is_the_one_in_pyodides_loader():
    pyodide = node_modules() / "pyodide"
    version = json.loads((pyodide / "package.json").read_bytes())["version"]
    loader = (pyodide / "pyodide.mjs").read_text(encoding="utf-8")
    [address] = re.findall(r"packageBaseUrl\?\?`(.*?)`", loader)
    assert re.sub(r"\$\{\w+\}", version, address) == DEFAULT_ADDRESS


def test_the_four_packages_resolve_against_pyodides_full_lock(monkeypatch, tmp_path):
    assert len(pyodides_own()) > 300
    monkeypatch.delenv(MIRROR)
    monkeypatch.setattr(socket, "socket", None)  # so that nothing here can reach the network
    packages = Packages([], tmp_path)

    def names(*modules):
        return " ".join(each.name for each in packages.providing(modules))

    assert names("pylab") == (
        "contourpy cycler fonttools kiwisolver matplotlib packaging pillow pyparsing "
        "python-dateutil pytz six"
    )
    assert names("pandas") == "pandas python-dateutil pytz six"
    assert names("scipy") == "scipy"
    assert names("sklearn") == "joblib scikit-learn scipy threadpoolctl"
    assert names("numpy", "IPython", "seaborn") == ""
    everything = packages.providing(findable())
    assert {each.file_name[-4:] for each in everything} == {".whl", ".zip"}
    needed = {name for each in everything for name in each.depends}
    ours = {"numpy", "charset-normalizer", "ipython", "pygments", "traitlets", "matplotlib-inline"}
    assert needed - {each.name for each in everything} <= ours


@pytest.fixture
def wheel(monkeypatch, tmp_path):
    """The one wheel of the mirror, with a cache that has never had it."""
    wheel = make_wheel(tmp_path / "mirror", "toolz", "1")
    monkeypatch.setenv(MIRROR, str(write_mirror(wheel.parent, (wheel, ["toolz"], []))))
    monkeypatch.setenv("LABPRESS_CACHE", str(tmp_path / "cache"))
    return wheel


@contextmanager
def serving(folder, alter=lambda data: data, tls=None):
    class Handler(BaseHTTPRequestHandler):
        def setup(self):
            self.request = tls.wrap_socket(self.request, server_side=True) if tls else self.request
            super().setup()

        def do_GET(self):
            data = (folder / self.path.removeprefix("/full/")).read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data if self.path.endswith(LISTING) else alter(data))

        def log_message(self, *_):
            pass

    with listening(Handler) as origin:
        yield f"{origin}/full"


@pytest.mark.parametrize(
    ("alter", "message"),
    [
        (lambda data: data[::-1], "does not have its pinned hash.*build again"),
        (lambda data: data[:100], "toolz 1 .* was cut short.*build again"),
    ],
)
def test_a_bad_download_is_named_and_leaves_the_cache_sound(wheel, monkeypatch, alter, message):
    with serving(wheel.parent, alter) as address:
        monkeypatch.setenv(MIRROR, address)
        with pytest.raises(LabpressError, match=message):
            fetch(offered()["toolz"])
    with serving(wheel.parent) as address:
        monkeypatch.setenv(MIRROR, address)
        assert fetch(offered()["toolz"]) == wheel.read_bytes()
    assert fetch(offered()["toolz"]) == wheel.read_bytes()  # the server has gone


def test_a_python_with_no_certificates_of_its_own_uses_certifis(wheel, monkeypatch, tmp_path):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out own.pem -subj /CN=test"
    subprocess.run(
        [*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "own.pem", tmp_path / "key.pem")
    with serving(wheel.parent, tls=tls) as address:
        monkeypatch.setenv(MIRROR, address.replace("http:", "https:"))
        with pytest.raises(LabpressError, match="CERTIFICATE_VERIFY_FAILED"):
            offered()
        monkeypatch.setattr("certifi.where", lambda: str(tmp_path / "own.pem"))
        assert fetch(offered()["toolz"]) == wheel.read_bytes()


def test_with_no_network_the_message_says_what_to_do(wheel, monkeypatch):
    def unreachable(address, **_):
        asked.append(address)
        raise OSError("Network is unreachable")

    toolz, asked = offered()["toolz"], []
    monkeypatch.setattr("urllib.request.urlopen", unreachable)
    monkeypatch.delenv(MIRROR)
    with pytest.raises(LabpressError, match=f"toolz 1.*unreachable.*connection.*set {MIRROR} to"):
        fetch(toolz)
    assert asked == [DEFAULT_ADDRESS + wheel.name]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "<html>Sign in</html>",
        lambda text: "[]",
        lambda text: text.replace("2026_0", "2025_0"),
        lambda text: text.replace('"toolz-1', '"../toolz-1'),
    ],
)
def test_a_mirror_with_a_wrong_listing_is_refused(wheel, change):
    listing = wheel.with_name(LISTING)
    listing.write_text(change(listing.read_text()))
    with pytest.raises(LabpressError, match="is damaged, or is not for Pyodide"):
        offered()


def test_no_message_shows_a_mirrors_password(wheel, monkeypatch):
    monkeypatch.setenv(MIRROR, "http://me:secret@127.0.0.1/full")
    with pytest.raises(LabpressError, match="password") as raised:
        offered()
    assert "secret" not in str(raised.value)
