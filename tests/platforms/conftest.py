"""The wheel, installed for the Pythons of other platforms. Each fixture runs that Python."""

import shutil
import sys
from functools import partial

import pytest

from tests.installing import UV, run, wheel_in

PYTHON = "3.13"


def install(tmp_path_factory, conda_platform, triple, site_packages, *, conda=(), pip=()):
    """conda-forge's Python, with PyPI's wheels."""
    folder, wheel = (
        tmp_path_factory.mktemp(conda_platform),
        wheel_in(tmp_path_factory.getbasetemp()),
    )
    create = [needed("micromamba"), "create", "--yes", "--quiet", "--channel", "conda-forge"]
    create += ["--prefix", folder / "python", "--platform", conda_platform]
    run(*create, f"python={PYTHON}", *conda, cwd=folder)
    target = ["--python", sys.executable, "--python-platform", triple, "--python-version", PYTHON]
    target += ["--target", folder / "python" / site_packages]
    run(*UV, "pip", "install", *target, wheel, *pip, cwd=folder)
    return folder / "python"


def needed(program):
    assert shutil.which(program), f"These tests need {program} on PATH: see docs/developing.md"
    return program


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    # The Node.js in a newer Playwright reserves memory in a way that Wine 8 lacks.
    oldest = ["playwright==1.49.0"]
    home = install(tmp_path_factory, "win-64", "windows", "Lib/site-packages", pip=oldest)
    settings = {"WINEPREFIX": home.with_name("wine"), "WINEDEBUG": "-all", "PYTHONUTF8": 0}
    settings["WINEDLLOVERRIDES"] = "ucrtbase=n,b"  # Microsoft's, which comes with that Python
    wine = partial(run, needed("wine"), **settings)
    wine("winecfg", "-v", "win10", cwd=home)
    yield partial(wine, home / "python.exe")
    run("wineserver", "--wait", cwd=home, **settings)


@pytest.fixture(scope="session")
def arm(tmp_path_factory):
    triple, packages = "aarch64-manylinux_2_28", f"lib/python{PYTHON}/site-packages"
    conda = ["sysroot_linux-aarch64"]
    home = install(tmp_path_factory, "linux-aarch64", triple, packages, conda=conda)
    emulator = [needed("qemu-aarch64-static"), "-L", home / "aarch64-conda-linux-gnu/sysroot"]
    return partial(run, *emulator, home / "bin/python")
