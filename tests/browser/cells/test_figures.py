"""Figures, tables, sounds and timings: baked, live, and compared. They need Pyodide's packages."""

import json
import re

import pytest

from builder.build import build
from builder.commands.verify.built import read_pages
from lab_core.cells.comparing import compare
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
    code("%prun -l 3 sorted(np.sin(x))\n%whos module\nprint(np, helper)"),
    code("open('pandas/a.txt', 'w').write('abc')"),  # that folder must not hide the package
    code("import pandas as pd\npd.DataFrame(np.arange(2000).reshape(50, 40))"),
]
FILES = {"helper.py": "import numpy\nx = numpy.loadtxt('in/x.txt')", "pandas/old.txt": ""}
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


KINDS = """\
a.errorbar(x, y, 0.1); a.annotate("top", (1, 1), (2, 0), arrowprops={}); a.twinx().step(x, y)
a.boxplot([x, y]); a.violinplot([x, y]); a.table([["a", "b"]]); a.text(0, 0, "$e^x$")
a.pie([1, 2, 3], labels=[*"abc"], shadow=True)
a.quiver(X, Y, Z, -Z); a.barbs(X, Y, Z, Z); a.streamplot(X, Y, Z + 2, X, density=0.3)
plt.colorbar(a.hexbin(x, y, gridsize=5)); a.inset_axes([0, 0, 0.3, 0.3]).plot(x)
a.fill_between(x, y); a.stem(x, y); a.axhline(0); a.axvspan(1, 2); a.hlines(y, 0, 1); a.stairs(y)
a.clabel(a.contour(X, Y, Z)); a.tripcolor(x, y, y); a.arrow(0, 0, 1, 1); a.axline((0, 0), slope=1)
a.imshow(np.dstack([Z * Z] * 3)); a.imshow(Z > 0); a.eventplot(x); a.plot([], [])
a.plot(np.datetime64("2020-01-01") + np.arange(9), [1, None, *range(7)])
a.loglog(x, x - 1); a.secondary_xaxis("top"); a.axis("off")
plt.subplot(polar=True).bar(x, y + 1)
b = plt.subplot(projection="3d"); b.plot(x, y, x); b.scatter(x, y, x, c=x); b.text(0, 0, 0, "o")
b = plt.subplot(projection="3d"); b.plot_wireframe(X, Y, Z); b.contour(X, Y, Z); b.bar(x, y)
b = plt.subplot(projection="3d"); b.plot_trisurf(x, y, y * x); b.contourf(X, Y, Z)
plt.subplot(projection="3d").bar3d(x, y, 0, 1, 1, 1)
""".splitlines()


def test_every_kind_of_plot_is_live_and_agrees(mirror, build_site, write_project, labpress):
    start = """\
import matplotlib.pyplot as plt, numpy as np
x = np.linspace(0.1, 3, 9); y = np.sin(3 * x); X, Y = np.meshgrid(x, x); Z = np.sin(X * Y)"""
    cells = [code(f"a = plt.figure(figsize=(3, 2)).gca()\n{kind};") for kind in KINDS]
    project = write_project({"n.ipynb": notebook(code(start), *cells)})
    run = labpress("verify", build_site(project / "n.ipynb", strict=True), "--over", "file")
    assert f"{len(KINDS)} goldens agree in the numbers" in run.stdout, run.stderr


def test_one_changed_number_in_a_figure_fails_verify(mirror, build_site, write_project, labpress):
    cell = """\
import matplotlib.pyplot as plt, numpy as np, sys
y = np.sin(np.arange(5000) / 99)
y[2000] += 0.01 * (sys.platform == "emscripten")
plt.plot(y);"""
    project = write_project({"n.ipynb": notebook(code(cell))})
    run = labpress("verify", build_site(project / "n.ipynb"), "--over", "file")
    assert run.returncode == 1 and "Line2D" in run.stderr


def test_a_package_has_its_version_before_its_import(mirror, build_site, write_project, labpress):
    ask = "from importlib.metadata import version\nversion('Python_Dateutil'), version('pandas')"
    project = write_project({"n.ipynb": notebook(code(ask), code("import pandas"))})
    run = labpress("verify", build_site(project / "n.ipynb", strict=True), "--over", "file")
    assert "2 goldens identical" in run.stdout, run.stderr


def test_verify_names_a_tiny_number_that_it_takes_for_zero(build_site, write_project, labpress):
    cell = "import math, sys\nprint(math.sin(math.pi) * (sys.platform == 'emscripten'))"
    project = write_project({"n.ipynb": notebook(code(cell))})
    run = labpress("verify", build_site(project / "n.ipynb"), "--over", "file")
    assert run.returncode == 0, run.stderr
    assert re.search(r"of zero: .*Cell 1.* 0 in CPython and 1.22e-16 in the browser", run.stdout)


CHANGES = """\
a.plot(x, color=(0, n / 9, 0))
a.scatter(x, x, c=[(0, 0, 0)] * 2 + [(n / 9, 0, 0)])
a.bar(x, x, color=["red", "blue", f"C{n}"])
a.imshow([x], vmax=n)
a.imshow([x], cmap=["gray", "hot"][n - 3])
a.plot(x, alpha=n / 9)
a.plot(x, linewidth=n)
a.text(0, 0, "a", color=f"C{n}")
a.plot(x * 1e-15, [1e-19, 2e-19, n * 1e-19]); a.set_ylim(0, 9e-19)
plt.subplot(projection="3d").scatter(x, x, x, c=[1, 9, n])
plt.subplot(projection="3d").view_init(n, 30)
a.plot([1, n]); plt.savefig("a.png"); plt.close(); display(Image("a.png"))
a.plot([1, n]); plt.savefig("a.svg"); plt.close(); display(SVG("a.svg"))
plt.imsave("b.png", [[0, n, 9]]); plt.close(); display(Image("b.png"))
f = FuncAnimation(a.figure, lambda i: a.plot([i, n]), 2); plt.close(); display(HTML(f.to_jshtml()))
""".splitlines()


def test_each_change_in_a_figure_differs_and_no_figure_differs_from_itself(
    mirror, build_site, write_project, page
):
    start = """import matplotlib.pyplot as plt, numpy as np
from IPython.display import HTML, Image, SVG
from matplotlib.animation import FuncAnimation"""
    cells = [f"n = 3; a = plt.figure(figsize=(1, 1)).gca()\n{change};" for change in CHANGES]
    project = write_project(
        {"n.ipynb": notebook(code(f"{start}\nx = np.arange(3)"), *map(code, cells))}
    )
    site = build_site(project / "n.ipynb", strict=True)
    page.goto((site / "index.html").as_uri())
    [only] = read_pages(site)
    for golden, change in zip(only.goldens[1:], CHANGES, strict=True):
        verdicts = []
        for n in (3, 4):
            request = golden.request | {"code": golden.request["code"].replace("n = 3", f"n = {n}")}
            reply = page.evaluate("request => labpress.ask(request)", request)
            verdicts.append(compare(json.loads(golden.reply), json.loads(reply)).verdict)
        assert verdicts == ["agrees", "differs"], change


@pytest.mark.installs
def test_sympy_is_typeset_after_init_printing(mirror, write_project, tmp_path):
    cell = code("import sympy\nsympy.init_printing()\n[sympy.sqrt(2) / 3]")
    project = write_project({"n.ipynb": notebook(cell)})
    page = build(project / "n.ipynb", tmp_path, strict=True, with_packages=["sympy"]).page
    assert "<msqrt>" in page.read_text()
