"""Figures, tables, sounds and timings: baked, live, and compared. They need Pyodide's packages."""

import re

import pytest

from builder.build import build
from tests.notebooks import code, notebook

pytestmark = pytest.mark.packages

WAVE = """\
plt.plot(x, np.exp(np.sin(x)), label="wave")
plt.xlabel("$t$"); plt.legend();"""
GALLERY = """\
figure, axes = plt.subplots(2, 3)
field = np.sin(x[:, None]) * np.cos(x) + 0.05
a, b, c, d, e, f = axes.flat
a.hist(np.sin(x)); b.imshow(field); c.contourf(field); d.pcolormesh(field)
e.scatter(x, np.exp(x), c=x); e.set_yscale("log"); f.bar(["one", "two"], [1, 2])
figure.add_subplot(projection="3d").plot_surface(x[:, None], x, field);"""
CELLS = [
    code("%matplotlib inline\nimport matplotlib.pyplot as plt, numpy as np, helper\nx = helper.x"),
    code(WAVE, mystnb={"image": {"alt": "One wave."}}),
    code(GALLERY),
    code("from IPython.display import Audio\nAudio(np.sin(np.arange(4000) / 3), rate=8000)"),
    code("%timeit np.sin(x)\n%time print(len(x))"),
    code("open('out/a.txt', 'w').write('abc')"),
    code("import pandas as pd\npd.DataFrame(np.arange(2000).reshape(50, 40))"),
]
FILES = {"helper.py": "import numpy\nx = numpy.loadtxt('in/x.txt')", "out/old.txt": ""}
FILES["in/x.txt"] = " ".join(str(n / 8) for n in range(50))


@pytest.fixture(scope="module")
def site(mirror, write_project, tmp_path_factory):
    project = write_project({"n.ipynb": notebook(*CELLS), **FILES})
    built = build(project / "n.ipynb", tmp_path_factory.mktemp("site"), strict=True)
    return built.page.parent


def test_a_figure_is_one_file_with_its_size_and_words_in_the_page(site):
    text = (site / "index.html").read_text()
    first, second = re.findall(r"<img [^>]*assets/output[^>]*>", text)
    assert 'alt="One wave."' in first and re.search(r'width="\d+" height="\d+"', second)
    assert len([*site.glob("assets/output.*.png")]) == 2
    assert not any(b"iVBORw0KGgo" in f.read_bytes() for f in site.glob("assets/cells.*"))


def test_verify_says_that_figures_agree(site, labpress):
    run = labpress("verify", site, "--over", "file")
    assert run.returncode == 0, run.stderr
    assert "3 goldens agree in the numbers and words" in run.stdout


def test_outputs_in_the_page(site, browser):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto((site / "index.html").as_uri())
    page.wait_for_function("() => document.querySelector('audio').duration === 0.5")
    table = page.locator(".rich:has(table)")
    assert table.evaluate("e => e.scrollWidth > e.clientWidth && e.scrollHeight > e.clientHeight")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 390

    picture = page.locator(".cell img").first
    baked = picture.bounding_box()
    [output] = page.evaluate("() => labpress.cell(1)")
    assert "image/png" in output and picture.get_attribute("src").startswith("data:")
    assert picture.get_attribute("alt") == "One wave." and not page.locator(".cell-differs").count()
    assert picture.bounding_box()["height"] == pytest.approx(baked["height"], abs=2)
    assert picture.evaluate("e => e.naturalWidth / e.getAttribute('width')") > 1.9
    page.close()


def test_one_changed_number_in_a_figure_fails_verify(mirror, build_site, write_project, labpress):
    cell = """\
import matplotlib.pyplot as plt, numpy as np, sys
y = np.sin(np.arange(5000) / 99)
y[2000] += 0.01 * (sys.platform == "emscripten")
plt.plot(y);"""
    project = write_project({"n.ipynb": notebook(code(cell))})
    run = labpress("verify", build_site(project / "n.ipynb"), "--over", "file")
    assert run.returncode == 1 and "Line2D" in run.stderr
