"""Licence texts for all that every site may ship."""

import json
from pathlib import Path

from builder.cache import remember
from builder.fingerprints import fingerprint
from builder.listing import Files
from builder.making.npm import every_package
from builder.runtime.downloads import PINS, RUNTIME, pinned_wheels, read_pins
from builder.runtime.packs import notice
from builder.runtime.pyodide import recipe
from builder.toolchain import SITE_ASSETS, npm_fingerprint

LICENCES = Path(__file__).with_name("licences")  # for what comes without its licence
NOT_IN_PAGE = ("@esbuild/", "@types/", "commander", "esbuild", "pyodide", "ws")


def page_notices() -> Files:
    key = fingerprint(recipe(Path(__file__), LICENCES), npm_fingerprint())
    return {"text.txt": remember("packs", key, _page)}


def python_notices() -> Files:
    key = recipe(Path(__file__), LICENCES, *PINS, RUNTIME / "wheel.py")
    return {"text.txt": remember("packs", key, _python)}


def _page() -> bytes:
    """For the npm packages of which code, styles or fonts may be in a site."""
    lock = json.loads((SITE_ASSETS / "package-lock.json").read_bytes())["packages"]
    text = "labpress builds its sites from the works below. A site may hold only some.\n\n\n"
    for path, package in lock.items():
        name = path.removeprefix("node_modules/")
        if name and not package.get("dev") and not name.startswith(NOT_IN_PAGE):
            [file] = (every_package() / name).glob("LICEN[CS]E*", case_sensitive=False)
            text += notice(f"{name} {package['version']}", file.read_text(encoding="utf-8"))
    return (text + _kept("page")).encode()


def _python() -> bytes:
    """For Pyodide, CPython, the libraries that they link, and the wheels that every site ships."""
    from builder.runtime.wheel import Wheel

    pins = [pin for file in PINS for pin in read_pins(file)]
    texts = [
        notice(f"{pin.name} {pin.version}", Wheel(data, pin.name).licence)
        for pin, data in zip(pins, pinned_wheels(pins), strict=True)
    ]
    return "".join([_kept("python"), *texts]).encode()


def _kept(folder: str) -> str:
    """The first line of each file is its title."""
    texts = [file.read_text(encoding="utf-8") for file in sorted((LICENCES / folder).iterdir())]
    return "".join(notice(*text.split("\n", 1)) for text in texts)
