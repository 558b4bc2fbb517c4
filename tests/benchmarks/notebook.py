"""A lecturer's notebook, built again after a change to its prose, beside nbconvert."""

import subprocess
import tempfile
from base64 import b64encode
from pathlib import Path

from tests.benchmarks.chapters import TOOLS, timed
from tests.benchmarks.harness import report
from tests.notebooks import code, display, markdown, notebook

NAME = "Build of a notebook whose code is unchanged, against `jupyter nbconvert --to html`"
ROUNDS = 7
SECTIONS = 10
IMPORTS = "%matplotlib inline\nimport matplotlib.pyplot as plt\nimport numpy as np"
PROSE = "## Mode {0}\n\nThe string's mode $u_{{{0}}}(x) = \\sin {0} \\pi x$ keeps its *shape*."
SUM = "x = np.linspace(0, 1, 200)\nu = np.sin({0} * np.pi * x)\nu.max().round(3)"


def lecture(edit, figure):
    """`figure` is saved as each plot's output, so that nbconvert has pictures to show too."""
    saved = display({"image/png": b64encode(figure).decode()})
    cells = [markdown(f"# Waves\n\nEdit {edit}."), code(IMPORTS), code("%timeit np.ones(9)")]
    for n in range(1, SECTIONS + 1):
        cells += [markdown(PROSE.format(n)), code(SUM.format(n)), code("plt.plot(x, u);", saved)]
    return notebook(*cells)


def measure(rounds=ROUNDS):
    with tempfile.TemporaryDirectory() as scratch:
        file, site = Path(scratch, "course/waves.ipynb"), Path(scratch, "site")
        ours = [TOOLS / "labpress", "build", file, "-o", site]
        theirs = [TOOLS / "jupyter", "nbconvert", "--to", "html", file, "--output-dir", scratch]
        file.parent.mkdir()
        file.write_bytes(lecture("first", b""))
        subprocess.run(ours, check=True, stdout=subprocess.DEVNULL)
        figure, turns = min(site.glob("assets/output.*.png")).read_bytes(), []
        for edit in range(rounds + 1):  # the first turn warms both up
            file.write_bytes(lecture(edit, figure))
            turns.append((timed(*ours)[0], timed(*theirs, "--log-level", "ERROR")[0]))
        report(NAME, turns[1:])
