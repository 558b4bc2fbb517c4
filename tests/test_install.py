"""labpress as a user gets it: in a clean environment, far from this checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from builder.commands.new.wheel import files_under

ROOT = Path(__file__).parent.parent
OUTER = ("PYTHONPATH", "VIRTUAL_ENV", "MAKEFLAGS", "MAKELEVEL", "PYENV_VERSION", "ARGS")
CLEAN = {name: value for name, value in os.environ.items() if name not in OUTER}


def run(*command, cwd, check=True):
    finished = subprocess.run(command, cwd=cwd, env=CLEAN, capture_output=True, text=True)
    assert not check or finished.returncode == 0, finished.stdout + finished.stderr
    return finished


def install(requirement, folder):
    """A new environment with only this in it. Returns its `labpress` command."""
    run(sys.executable, "-m", "venv", "env", cwd=folder)
    run(folder / "env/bin/pip", "install", requirement, cwd=folder)
    return folder / "env/bin/labpress"


@pytest.fixture
def clone(tmp_path):
    """A repository with the files of this one, as they are now."""
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    clone = tmp_path / "clone"
    for name in listed.stdout.split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    run("git", "init", cwd=clone)
    run("git", "add", ".", cwd=clone)
    run("git", "-c", "user.name=t", "-c", "user.email=t@t.test", "commit", "-m", "All", cwd=clone)
    return clone


def assert_the_example_works(labpress, folder, chapter):
    run(labpress, "new", "book", "--example", cwd=folder)
    run(labpress, "build", "--strict", cwd=folder / "book")
    assert files_under(folder / "book/dist").keys() == files_under(chapter).keys()
    verified = run(labpress, "verify", "--over", "http", cwd=folder / "book")
    assert "goldens identical" in verified.stdout


@pytest.mark.installs
def test_make_site_then_a_wheel(clone, chapter, tmp_path):
    printed = run("make", "site", cwd=clone).stdout
    assert printed.endswith(f"Open {clone / 'dist/index.html'}\n")
    site = files_under(clone / "dist")
    run("make", "wheel", cwd=clone)
    assert files_under(clone / "dist") == site

    [wheel] = clone.glob("build/*.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("dist")]
    labpress = install(wheel, tmp_path)
    shutil.rmtree(clone)
    assert_the_example_works(labpress, tmp_path, chapter)


@pytest.mark.installs
def test_from_a_git_address(clone, chapter, tmp_path):
    labpress = install(f"git+{clone.as_uri()}", tmp_path)
    shutil.rmtree(clone)
    assert_the_example_works(labpress, tmp_path, chapter)


@pytest.mark.installs
def test_the_commands_of_a_new_projects_workflow(labpress, tmp_path):
    labpress("new", project := tmp_path / "notes")
    workflow = yaml.safe_load((project / ".github/workflows/pages.yml").read_text())
    commands = [step["run"] for step in workflow["jobs"]["build"]["steps"] if "run" in step]
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    script = "\n".join([". ../env/bin/activate", *commands])
    assert run("sh", "-ec", script, cwd=project).stdout.count("goldens identical") == 3


def test_make_says_how_to_get_a_python_that_is_new_enough(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    finished = run("make", ".venv/bin/python", "CANDIDATES=false", cwd=tmp_path, check=False)
    assert finished.returncode and "needs Python 3.12 or newer. Get it" in finished.stderr


@pytest.mark.parametrize("lock", ["site.txt", "dev.txt"])
def test_a_lock_has_every_dependency_with_hashes_and_no_address(lock):
    text = (ROOT / "requirements" / lock).read_text()
    assert "://" not in text
    pins = [line.split(" --hash=sha256:") for line in text.replace(" \\\n   ", "").splitlines()]
    assert all(len(pin) > 1 for pin in pins)
    versions = dict(pin[0].split()[0].split("==") for pin in pins)
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for needed in map(Requirement, declared):
        assert versions[needed.name] in needed.specifier
