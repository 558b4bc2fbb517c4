"""A bare page around the runtime, whose protocol runs the Python that a request holds."""

from functools import cache
from pathlib import Path

import pytest

from builder.assets import Asset, script_json
from builder.listing import read_files
from builder.making.scripts import bundled
from builder.problems import Problems
from builder.publish.folder import write_folder
from builder.publish.hosted import OFFLINE_FILE, PAGE, hosted_files
from builder.runtime import Packages, pack_runtime
from builder.toolchain import SITE_ASSETS
from lab_core.kit.words import default_words
from tests.builder.publish.pages import made_pages

PROTOCOL = b'''
import json

names = {}

def respond(text):
    """Runs "code", yields from the expression "steps", and returns the expression "value"."""
    request = json.loads(text)
    exec(request.get("code", ""), names)
    yield from eval(request.get("steps", "()"), names)
    return str(eval(request.get("value", "None"), names))
'''
SOURCES = {
    "lab_core/kit/protocol.py": PROTOCOL,
    "labs/broken.py": b"def fail():\n    raise ValueError('on purpose')\n",
    "labs/halves/__init__.py": b"import labs.halves.first\nimport numpy.random\n",
    "labs/halves/first.py": b"value = 1\n",
    "data/größe.csv": "\ufeffµ,</script>\r\n".encode(),
    "data/raw.bin": bytes(range(256)),
}
ENTRY = """
import { config } from "./config.js";
import { Python } from "./runtime/python.js";
globalThis.newPython = (options) => new Python(config.runtime, options);
globalThis.python = newPython();
globalThis.settle = (promise) => promise.catch((error) => `${error.name}: ${error.message}`);
"""


@cache
def page_script():
    sources = read_files(SITE_ASSETS / "js") | {"test.js": ENTRY.encode()}
    return Asset.of("main.js", bundled(sources)["test.js"])


@pytest.fixture(scope="session")
def make_site(tmp_path_factory):
    """Writes index.html with its assets, and single.html."""

    def make(packages=(), root=Path(), policy=True):
        folder = tmp_path_factory.mktemp("runtime")
        runtime = pack_runtime(SOURCES, Packages(packages, root))
        script = page_script()
        config = script_json({"runtime": runtime.config, "words": default_words()})
        (text := tmp_path_factory.mktemp("text") / "index.md").write_text("# Runtime")
        [bare] = made_pages(text, Problems())
        values = {**bare.values, "config": config, "css": ""}
        site = bare._replace(values=values, script=script, late=runtime.assets)
        files = hosted_files(site)
        files["single.html"] = files.pop(OFFLINE_FILE)
        if not policy:
            files[PAGE] = files[PAGE].replace(b"Content-Security-Policy", b"none")
        write_folder(folder, files)
        return folder

    return make


@pytest.fixture(scope="session")
def site(make_site):
    return make_site()


class Console:
    """A page, and the names of the packs that it has fetched."""

    def __init__(self, page, address, **options):
        self.page = page
        self.packs = set()
        page.on("request", self._note)
        page.goto(address)
        page.evaluate("options => { python = newPython(options); }", options)

    def _note(self, request):
        if "/assets/" in request.url and "/main." not in request.url:
            self.packs.add(request.url.rpartition("/")[2].partition(".")[0].rpartition("-")[0])

    def ask(self, value="None", code="", **options):
        """The value as text, or the error with which the request was rejected."""
        request = {"code": code, "value": value}
        return self.page.evaluate("([r, o]) => settle(python.ask(r, o))", [request, options])

    @property
    def status(self):
        return self.page.evaluate("python.status")


@pytest.fixture
def open_console(new_page, host, site):
    def open_console(address=None, **options):
        return Console(new_page(), address or host(site), **options)

    return open_console


@pytest.fixture(scope="module")
def console(browser, host, site):
    """One running Python for a module's tests."""
    with browser.new_context() as context:
        console = Console(context.new_page(), host(site))
        console.ask()
        yield console
