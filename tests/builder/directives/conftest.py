"""For tests that build one notebook."""

import html
import re

import pytest

from builder.build import build
from builder.execute import process
from tests.notebooks import code, notebook


@pytest.fixture
def publish(write_project, tmp_path):
    """Gives the build, and the text of the page's outputs."""

    def publish(*cells, files=(), project=None):
        project = project or write_project(dict(files))
        cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
        (project / "n.ipynb").write_bytes(notebook(*cells))
        built = build(project / "n.ipynb", tmp_path / "site")
        shown = re.findall("<samp>(.*?)</samp>", built.page.read_text(), re.DOTALL)
        return built, [html.unescape(text).strip() for text in shown]

    return publish


@pytest.fixture
def jobs(monkeypatch):
    """The jobs that really run."""
    ran, plain = [], process.run_job
    monkeypatch.setattr(process, "run_job", lambda *job: ran.append(job) or plain(*job))
    return ran
