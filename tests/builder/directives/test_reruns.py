"""How often a notebook's cells run, and how long the build waits for one."""

import sys
from uuid import uuid4

import pytest

from builder.execute import process
from builder.problems import BuildError
from tests.notebooks import ABSENT, code, stream


def test_cells_run_once_and_again_only_when_what_they_use_changes(publish, write_project, jobs):
    project = write_project({"a.txt": "1"})
    cells = [
        "%matplotlib inline\n%xmode Minimal\n%config InlineBackend.figure_format = 'retina'",
        "import numpy as np\nnp.random.seed(3)\n%timeit np.random.rand()",
        "%timeit -n 100000000 -r 50 sum(range(99))",
        "%time print(open('a.txt').read(), np.random.randint(100))",
        f"# {project}\n{ABSENT}",
    ]
    built, shown = publish(*cells, project=project)
    assert len(jobs) == 1 and built.pages[0].live == 4 and len(built.warnings) == 1
    assert "per loop" in shown[1] and "per loop" in shown[2] and shown[3].startswith("1 24\nCPU")
    (project / "unrelated.csv").write_text("")
    assert publish(*cells, project=project)[1] == shown and len(jobs) == 1
    (project / "a.txt").write_text("2")
    assert publish(*cells, project=project)[1][3].startswith("2 24") and len(jobs) == 2


def test_a_notebooks_clock_is_still_not_baked(publish):
    built, shown = publish("import time\ntime.time_ns()", code("time.time_ns()", stream("7")))
    assert shown == ["7"] and "saved with the notebook" in built.page.read_text()
    assert "changes with each run" in built.warnings[0].message


@pytest.mark.slow
def test_a_cell_that_takes_too_long_is_stored_or_else_named(publish, monkeypatch, capfd):
    monkeypatch.setattr(process, "MOST_SECONDS", 8)
    endless = "x = 2\nwhile True: pass"
    built, shown = publish("x = 1", code(endless, stream("at last")), "x", "print(3)")
    assert shown == ["at last", "3"] and "takes too long" in built.warnings[0].message
    with pytest.raises(BuildError, match=r"^n.ipynb:cell 2:1: error: .* stopped after \d+ sec"):
        publish("x = 1", "import os\nos._exit(1)")
    assert "most recent call" not in capfd.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit of processor time")
def test_a_cell_with_too_much_work_is_not_waited_for_until_its_data_change(
    publish, write_project, jobs, monkeypatch
):
    monkeypatch.setattr(process, "MOST_SECONDS", 3)
    monkeypatch.setattr(process, "LEEWAY", 20)  # or on a busy machine the clock would stop it
    project = write_project({"n.txt": str(10**15)})
    slow = code(f"sum(range(int(open('n.txt').read())))  # {uuid4()}", stream("saved"))
    assert publish(slow, project=project)[1] == ["saved"]
    jobs.clear()
    assert publish(slow, project=project)[1] == ["saved"] and not jobs
    (project / "n.txt").write_text("5")
    assert publish(slow, project=project)[1] == ["10"]


def test_a_cell_that_ends_python_is_tried_again(publish, jobs):
    for _ in range(2):
        jobs.clear()
        assert publish(code("import os\nos._exit(1)", stream("saved")))[1] == ["saved"]
        assert jobs
