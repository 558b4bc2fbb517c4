"""labpress as a user gets it: in a clean environment, far from this checkout."""

import os
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from builder.runtime.pyodide import unzip
from tests.builder.runtime.wheel_maker import make_wheel
from tests.folders import contents
from tests.installing import ROOT, UV, run, wheel_in
from tests.mirrors import page_of

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
NO_NETWORK = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && "$@"', "-"]
PREVIEW = """
import re, subprocess, urllib.request
with subprocess.Popen(["labpress", "serve", "--port", "0"], stdout=-1, text=True) as server:
    address = next(re.search("http\\\\S+", line)[0] for line in server.stdout if "Serving" in line)
    print(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read())
    server.terminate()
"""


def install(requirement, folder):
    """A new environment with only this in it. Returns its `labpress` command."""
    run(sys.executable, "-m", "venv", "env", cwd=folder)
    run(folder / "env/bin/pip", "install", requirement, cwd=folder)
    return folder / "env/bin/labpress"


def bare_machine(folder):
    """Runs commands with folder/env, an empty home and cache, no Node.js and no network."""
    (programs := folder / "programs").mkdir()
    for place in ("/usr/bin", "/usr/sbin"):
        for file in Path(place).iterdir():
            if not re.match("node|np[mx]", file.name) and not os.path.lexists(programs / file.name):
                (programs / file.name).symlink_to(file)
    (folder / "home").mkdir()
    (folder / "link").symlink_to("home")
    settings = {"PATH": f"{folder}/env/bin:{programs}", "HOME": folder / "home"}
    settings["LABPRESS_CACHE"] = "../link/cache"
    return lambda *command, cwd: run(*NO_NETWORK, *command, cwd=cwd, **settings).stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return wheel_in(tmp_path_factory.getbasetemp())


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


def files_of(wheel):
    return {name: data for name, data in unzip(wheel.read_bytes()).items() if "RECORD" not in name}


@pytest.mark.installs
def test_the_wheel_needs_nothing_but_python(wheel, build_site, write_project, tmp_path):
    install(wheel, tmp_path)
    bare, starter = bare_machine(tmp_path), tmp_path / "starter"
    starter.mkdir()
    bare("labpress", "new", ".", cwd=starter)
    bare("labpress", "build", "--strict", cwd=starter)
    assert bare("labpress", "verify", cwd=starter).count(" identical") == 3
    assert "katex" in bare("python", "-c", PREVIEW, cwd=starter)
    assert not (tmp_path / "home/cache/npm").exists()
    assert contents(starter / "dist") == contents(build_site(starter))
    assert files_of(starter / ".github/labpress" / wheel.name) == files_of(wheel)

    bare("labpress", "new", "--book", "../book", cwd=starter)
    bare("labpress", "build", "--strict", cwd=tmp_path / "book")
    assert contents(tmp_path / "book/dist") == contents(build_site(tmp_path / "book"))

    # Packing a package takes Pyodide, and drawing an output takes the sanitiser and KaTeX.
    code = "import tiny, IPython.display as show; show.Markdown('**$x^2$**')"
    notebook = tmp_path / "notebook"
    shutil.copytree(write_project(page_of(code)), notebook)
    tiny = make_wheel(notebook, "tiny", "1.0")
    assert "1 of 1" in bare("labpress", "build", "--strict", "--with", tiny.name, cwd=notebook)
    assert b'<strong><span class="katex' in (notebook / "dist/index.html").read_bytes()
    assert list(notebook.glob("dist/assets/packages-1.*"))


@pytest.mark.installs
def test_the_oldest_version_of_each_dependency_works(wheel, tmp_path):
    needs, python = PROJECT["project"]["dependencies"], tmp_path / "env/bin/python"
    oldest = [need.replace(">=", "==").partition(",")[0] for need in needs]
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    run(*UV, "pip", "install", "--python", python, wheel, *oldest, "pytest", cwd=tmp_path)
    readers = ["tests/builder/test_cases.py", "tests/builder/runtime/test_packages.py"]
    run(python, "-m", "pytest", "-p", "no:cacheprovider", *readers, cwd=ROOT)
    bare, starter = bare_machine(tmp_path), tmp_path / "starter"
    starter.mkdir()
    bare("labpress", "new", ".", cwd=starter)
    bare("labpress", "build", "--strict", cwd=starter)
    assert " identical" in bare("labpress", "verify", "--over", "http", cwd=starter)
    assert "katex" in bare("python", "-c", PREVIEW, cwd=starter)


@pytest.mark.installs
def test_make_site_then_the_same_wheel(clone, wheel):
    printed = run("make", "site", cwd=clone).stdout
    assert printed.endswith(f"Open {clone / 'dist/index.html'}\n")
    site = contents(clone / "dist")
    run("make", "wheel", cwd=clone)
    assert contents(clone / "dist") == site
    assert files_of(clone / "build" / wheel.name) == files_of(wheel)
    assert not [name for name in files_of(wheel) if name.startswith(("dist", "builder/making"))]


@pytest.mark.installs
def test_from_a_git_address(clone, chapter, tmp_path):
    labpress = install(f"git+{clone.as_uri()}", tmp_path)
    shutil.rmtree(clone)
    run(labpress, "new", "book", "--example", cwd=tmp_path)
    run(labpress, "build", "--strict", cwd=tmp_path / "book")
    assert contents(tmp_path / "book/dist").keys() == contents(chapter).keys()
    verified = run(labpress, "verify", "--over", "http", cwd=tmp_path / "book")
    assert " identical" in verified.stdout


@pytest.mark.installs
def test_the_commands_of_a_new_projects_workflow(labpress, tmp_path):
    labpress("new", project := tmp_path / "notes")
    workflow = yaml.safe_load((project / ".github/workflows/pages.yml").read_text())
    commands = [step["run"] for step in workflow["jobs"]["build"]["steps"] if "run" in step]
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    script = "\n".join([". ../env/bin/activate", *commands])
    assert run("sh", "-ec", script, cwd=project).stdout.count(" identical") == 3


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
    hook = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["hooks"]["custom"]
    for needed in map(Requirement, PROJECT["project"]["dependencies"] + hook["dependencies"]):
        assert versions[needed.name] in needed.specifier


def test_every_dependency_has_a_lower_bound():
    extras = PROJECT["project"]["optional-dependencies"]
    needs = [*PROJECT["project"]["dependencies"], *extras["engines"]]
    assert [need for need in needs if not re.search("[>=]=", need)] == []
