"""Fixtures for any test. Those that need a browser are in tests/browser/conftest.py.

chapter                     The built chapter's folder, made once a run. Do not change it.
                            LABPRESS_TEST_SITE may name one that is already built.
write_project(files)        Writes {"index.md": text, "labs/x.py": text, "a.png": bytes} to a new
                            folder and returns it. Text is dedented.
build_site(files, **flags)  The same, built: returns the site's folder. `files` may also be a
                            project's path; the flags are `single_file` and `strict`.
labpress(*args, cwd=, env=) Runs the command in a process of its own, and returns the
                            CompletedProcess. `env` adds to the environment.
corpus                      The folder that LABPRESS_CORPUS names, for tests marked `corpus`.
mirror                      For tests marked `packages`: builds in this module use the folder that
                            LABPRESS_PYODIDE_PACKAGES names. In others they use an empty one.

All but those two last for the session, so module-scoped fixtures can use them.
"""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from filelock import FileLock

from tests.mirrors import write_mirror

ROOT = Path(__file__).parent.parent
MIRROR = "LABPRESS_PYODIDE_PACKAGES"


@pytest.fixture(scope="session", autouse=True)
def given_mirror(tmp_path_factory):
    """No test may reach Pyodide's own distribution, so all start with a mirror that is empty."""
    with pytest.MonkeyPatch.context() as patch:
        given = os.environ.get(MIRROR, "")
        patch.setenv(MIRROR, str(write_mirror(tmp_path_factory.mktemp("mirror"))))
        yield given


@pytest.fixture(scope="module")
def mirror(given_mirror):
    assert given_mirror and Path(given_mirror).is_dir(), f"{MIRROR} must name the mirror's folder"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(MIRROR, str(folder := Path(given_mirror).resolve()))
        yield folder


@pytest.fixture(scope="session")
def labpress():
    def run(*args, cwd=ROOT, env=None, timeout=600):
        return subprocess.run(
            [sys.executable, "-P", "-m", "builder", *map(str, args)],
            cwd=cwd,
            env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"} | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )

    return run


@pytest.fixture(scope="session")
def chapter(labpress, tmp_path_factory):
    if built := os.environ.get("LABPRESS_TEST_SITE"):
        return Path(built).resolve()
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:  # each worker's folder is inside that of the run
        shared = shared.parent
    folder = shared / "chapter"
    with FileLock(shared / "chapter.lock"):
        if not (folder / "index.html").exists():
            finished = labpress("build", "content", "-o", folder, "--strict")
            assert finished.returncode == 0, finished.stderr
    return folder


@pytest.fixture(scope="session")
def write_project(tmp_path_factory):
    def write(files):
        root = tmp_path_factory.mktemp("project")
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            data = dedent(content).encode() if isinstance(content, str) else content
            (root / name).write_bytes(data)
        return root

    return write


@pytest.fixture(scope="session")
def build_site(write_project, tmp_path_factory):
    def build_site(files, **flags):
        from builder.build import build

        project = files if isinstance(files, Path) else write_project(files)
        return build(project, tmp_path_factory.mktemp("site"), **flags).page.parent

    return build_site


@pytest.fixture
def corpus():
    folder = os.environ.get("LABPRESS_CORPUS", "")
    assert folder and Path(folder).is_dir(), "LABPRESS_CORPUS must name the folder of test files"
    return Path(folder).resolve()
