"""Licence texts for all that a site ships."""

import json
from functools import cache
from pathlib import Path

from builder.cache import fingerprint, remember
from builder.runtime.downloads import pinned_wheels, read_pins
from builder.runtime.pyodide import recipe
from builder.toolchain import SITE_ASSETS, node_modules

LICENCES = Path(__file__).with_name("licences")  # for what comes without its licence
NOT_IN_PAGE = ("@esbuild/", "@types/", "commander", "esbuild", "pyodide", "ws")


def notice(title: str, text: str) -> str:
    return f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}\n\n\n"


@cache
def page_notices() -> str:
    """For the npm packages of which code, styles or fonts may be in a site."""

    def make() -> str:
        lock = json.loads((SITE_ASSETS / "package-lock.json").read_bytes())["packages"]
        text = "labpress builds its sites from the works below. A site may hold only some.\n\n\n"
        for path, package in lock.items():
            name = path.removeprefix("node_modules/")
            if name and not package.get("dev") and not name.startswith(NOT_IN_PAGE):
                [file] = (node_modules() / name).glob("LICEN[CS]E*", case_sensitive=False)
                text += notice(f"{name} {package['version']}", file.read_text(encoding="utf-8"))
        return text + _kept("page")

    return remember("packs", fingerprint(recipe(), "page notices"), make)


@cache
def python_notices() -> str:
    """For Pyodide, CPython, the libraries that they link, and the wheels that every site ships."""
    pins = read_pins("shipped.txt") + read_pins("shell.txt")

    def make() -> str:
        from builder.runtime.wheel import Wheel

        texts = [
            notice(f"{pin.name} {pin.version}", Wheel(data, pin.name).licence)
            for pin, data in zip(pins, pinned_wheels(pins), strict=True)
        ]
        return "".join([_kept("python"), *texts])

    return remember("packs", fingerprint(recipe(), "Python notices"), make)


def _kept(folder: str) -> str:
    """The first line of each file is its title."""
    texts = [file.read_text(encoding="utf-8") for file in sorted((LICENCES / folder).iterdir())]
    return "".join(notice(*text.split("\n", 1)) for text in texts)
