"""Matplotlib, pandas, SciPy and scikit-learn, for real, from the mirror."""

import json
import re
from hashlib import sha256
from urllib.parse import urlsplit

import pytest

from builder.build import build
from builder.commands.loopback import static_host
from builder.execute import process
from builder.runtime.distribution import LISTING, MIRROR
from builder.runtime.pyodide import unzip, zipped
from tests.mirrors import lab_of, page_of

pytestmark = pytest.mark.packages

# Each cell with what it prints, which was worked out by hand.
CELLS = {
    "print(6 * 7)": "42",
    """
    import io
    import matplotlib.pyplot as plt
    import numpy as np
    figure, axes = plt.subplots(figsize=(2, 1), dpi=50)
    axes.fill([0, 1, 1, 0], [0, 0, 1, 1], "red")
    axes.set_title("Red")
    figure.savefig(picture := io.BytesIO(), format="png")
    pixels = plt.imread(io.BytesIO(picture.getvalue()))
    print(pixels.shape, pixels[25, 50].tolist())
    """: "(50, 100, 4) [1.0, 0.0, 0.0, 1.0]\nA figure",
    """
    import pandas as pd
    table = pd.read_csv(io.StringIO("day,kind,size\\n2020-01-01,a,1\\n2020-01-09,a,2\\n,b,4"))
    days = pd.to_datetime(table.day)
    print(table.groupby("kind")["size"].sum().to_dict(), (days.max() - days.min()).days)
    """: "{'a': 3, 'b': 4} 8",
    """
    from scipy import linalg, optimize, stats
    root = optimize.brentq(lambda x: x * x - 2, 0, 2)
    print(f"{stats.binom.cdf(1, 3, 0.5):.6f} {linalg.det([[2, 1], [1, 3]]):.6f} {root:.6f}")
    """: "0.500000 5.000000 1.414214",
    """
    from sklearn.cluster import KMeans
    from sklearn.datasets import load_iris
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_score
    points = np.array([[0.0], [2], [10], [12]])
    scores = cross_val_score(LinearRegression(), points, 3 * points[:, 0], cv=2, n_jobs=2)
    print(KMeans(2, random_state=0).fit(points).inertia_, scores.round(6), load_iris().data.shape)
    """: "4.0 [1. 1.] (150, 4)",
    """
    n = np.arange(100_000)
    people = pd.Series([7e9, 1e9]).astype(int)
    colours = plt.get_cmap()(np.array([-1e12, np.nan, 1e12]))
    print(pd.Series(n).sum(), (pd.Series(n) ** 2).max(), people.sum(), colours[:, 3])
    print(pd.Series(n).groupby(n % 2).sum().tolist(), stats.describe(n**2).minmax[1])
    """: "4999950000 9999800001 8000000000 [1. 0. 1.]\n[2499950000, 2500000000] 9999800001",
}
PRINTED = list(CELLS.values())
# It needs parts that the build never used, and compiled code that throws a C++ exception.
BEYOND_THE_BUILD = r"""
import io, kiwisolver, matplotlib.pyplot as plt
plt.figure().add_subplot(projection="3d").set_title(r"$\alpha$", weight="bold")
plt.figure().add_subplot().contour([[0, 1], [1, 2]])
plt.figure(1).savefig(drawing := io.StringIO(), format="svg")
plt.close("all")
try:
    kiwisolver.Solver().removeEditVariable(kiwisolver.Variable())
except kiwisolver.UnknownEditVariable:
    print("DejaVuSans-Oblique-3b1" in drawing.getvalue())
"""
RUN = """async ([number, code]) => {
  const outputs = await labpress.cell(number, code ?? undefined);
  const said = (output) => (output["image/png"] ? "A figure" : output["text/plain"]);
  return outputs.map(said).join("").trim();
}"""


def run(page, number, code=None):
    return page.evaluate(RUN, [number, code])


def watch_packages(page):
    fetched = set()

    def note(request):
        if found := re.search(r"/package-([a-z-]+?)(-part\d+)?-\d+\.", urlsplit(request.url).path):
            fetched.add(found[1])

    page.on("request", note)
    return fetched


@pytest.fixture(scope="module")
def project(mirror, write_project):
    return write_project(page_of(*CELLS))


@pytest.fixture(scope="module")
def site(project, build_site):
    return build_site(project, strict=True)


def test_outputs_are_baked_and_licences_shipped(site):
    html = (site / "index.html").read_text(encoding="utf-8").replace("&#39;", "'")
    assert [text for text in PRINTED if text.partition("\n")[0] + "\n" not in html] == []
    notices = (site / "third-party-notices.txt").read_text(encoding="utf-8")
    for name in ("matplotlib", "pandas", "scipy", "scikit-learn", "pillow"):
        assert re.search(rf"\n{name} [\d.]+\n=+\n\n\[", notices)
    assert max(file.stat().st_size for file in site.rglob("*")) <= 25_000_000


def test_a_reader_downloads_only_what_the_cells_that_they_run_import(site, page):
    fetched = watch_packages(page)
    page.goto((site / "index.html").as_uri())
    large = ["matplotlib", "pandas", "scipy", "scikit-learn"]
    for number, printed in enumerate(PRINTED):
        assert run(page, number) == printed
        assert [name for name in large if name in fetched] == large[:number]
        assert number or not fetched
    assert not fetched & {"fonttools", "contourpy"}
    # Back to a state from before any library was linked, and on again.
    assert run(page, 0, "import sys; print('scipy' in sys.modules)") == "False"
    assert run(page, 4) == PRINTED[4]
    assert run(page, 0, BEYOND_THE_BUILD) == "True"


LARGE = """
import numpy as np, pandas as pd
from scipy import ndimage, signal, sparse
from scipy.sparse.csgraph import maximum_flow
v, m = np.array([2 * 10**9, -2 * 10**9]), np.array([[50_000, 70_000]]) % 10**6
days = pd.to_datetime(pd.Series(["1970-01-02", "2040-01-01"])).dt.as_unit("s")
table = pd.DataFrame(m).assign(k=np.arange(1))
table.loc[0, 0] = 10**10
shared = pd.Series(v, copy=False)
"""
IN_COMPILED_LOOPS = {
    "pd.Series(v).diff()[1], pd.DataFrame([v]).diff(axis=1).min().min()": [-4e9, -4e9],
    "(pd.Series([True, True]) * v).diff()[1]": -4e9,
    "days.astype(int), (days - days[0]).astype('int'), days.dt.to_period('M').astype(int)": [
        [86_400, 2_208_988_800],
        [0, 2_208_902_400],
        [0, 840],
    ],
    "pd.Series(['9000000001']).astype(int), pd.Series(2**40, [0], int)": [[9000000001], [2**40]],
    "table.iloc[0], table.dtypes == 'int64', table.dtypes == int": [
        [10**10, 70_000, 0],
        [1] * 3,
        [1] * 3,
    ],
    "pd.Series(v).equals(pd.Series(v.tolist())), pd.Index(v).dtype == 'int64'": [True, True],
    "days.dt.year.dtype.itemsize, pd.to_numeric(table[1], downcast='integer').dtype.itemsize": [
        4,
        4,
    ],
    "np.shares_memory(shared, v)": True,
    "pd.compat.IS64": False,  # it has read `sys.maxsize`
    "signal.convolve2d(m, m), signal.correlate(m.tolist(), in2=m)": [
        [[25 * 10**8, 7 * 10**9, 49 * 10**8]],
        [[35 * 10**8, 74 * 10**8, 35 * 10**8]],
    ],
    "ndimage.laplace(v), ndimage.convolve(m[0], [10**5], output=int)": [
        [-4 * 10**9, 4 * 10**9],
        [5 * 10**9, 7 * 10**9],
    ],
    "ndimage.sobel(m).dtype == int, signal.convolve(m, [[2]]).dtype == int": [True, True],
    "maximum_flow(sparse.csr_array([[0, 5], [0, 0]]) @ sparse.eye_array(2, dtype=int), 0, 1)"
    ".flow_value": 5,
}
NO_ROOM = [
    "sparse.csr_array(m) @ sparse.csc_matrix(m.T)",
    "sparse.lil_array(m) @ m[0]",
    "sparse.dia_array(m) @ sparse.dia_array(m.T)",
    "sparse.csr_array([v]) + sparse.csr_array([v])",
    "sparse.coo_array((abs(v), ([0, 0], [0, 0]))).toarray()",
    "ndimage.laplace(v, output=v.copy())",
]


def test_large_whole_numbers_come_through_compiled_loops_or_are_refused(site, page):
    page.goto((site / "index.html").as_uri())
    run(page, 0, LARGE)
    shown = "".join(f"print(np.array(({code})).tolist())\n" for code in IN_COMPILED_LOOPS)
    assert run(page, 1, shown).splitlines() == [*map(str, IN_COMPILED_LOOPS.values())]
    assert [code for code in NO_ROOM if "needs dtype=np.int64" not in run(page, 1, code)] == []
    for kind, told in [("int64", True), ("integer", False)]:
        code = f"((table > 0) * 1).select_dtypes('{kind}')"
        assert ("other columns" in run(page, 1, code)) == told


def test_no_cell_starts_again_for_a_pack_that_the_build_saw_it_use(site, page):
    page.add_init_script("""
        const post = Worker.prototype.postMessage;
        window.calls = [];
        Worker.prototype.postMessage = function (message) {
          calls.push(message.name);
          post.call(this, message);
        };""")
    page.goto((site / "index.html").as_uri())
    assert run(page, len(CELLS) - 1) == PRINTED[-1]
    calls = page.evaluate("calls")
    assert (calls.count("step"), calls.count("restore")) == (1 + len(CELLS), 0)


def test_typing_fetches_the_packages_of_the_cells_above_only(site, page):
    fetched = watch_packages(page)
    page.goto((site / "index.html").as_uri())
    cell = page.locator('.cell[data-number="2"]')
    cell.locator('[data-action="edit"]').click()
    with page.expect_request("**/package-matplotlib-1.*"):
        cell.locator(".cm-content").fill("print(plt.__name__)")
    assert run(page, 2) == "matplotlib.pyplot"
    assert "pandas" not in fetched


def test_the_single_file_has_them_all(project, build_site, page):
    page.goto((build_site(project, single_file=True) / "index.html").as_uri())
    for number in (4, 3, 2, 1):
        assert run(page, number) == PRINTED[number]


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_matplotlib_and_pandas_in_other_engines(site, system_tab, engine):
    with system_tab(engine) as tab:
        tab.navigate((site / "index.html").as_uri())
        for number, code in [(1, None), (2, None), (1, None), (0, BEYOND_THE_BUILD), (2, None)]:
            printed = tab.evaluate(f"({RUN})({json.dumps([number, code])})")
            assert printed == ("True" if code else PRINTED[number])


def test_verify_passes(site, labpress):
    finished = labpress("verify", site)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_unchanged_code_is_not_run_again_in_any_shell(site, project, build_site, monkeypatch):
    monkeypatch.setattr(process, "run_job", None)
    for name in ("OLDPWD", "MPLCONFIGDIR", "MPLBACKEND", "SKLEARN_ASSUME_FINITE"):
        monkeypatch.setenv(name, "another")
    again = build_site(project, strict=True)
    assert (again / "index.html").read_bytes() == (site / "index.html").read_bytes()


def test_the_authors_own_settings_and_fonts_play_no_part(mirror, write_project, labpress, tmp_path):
    for folder in (".config/matplotlib", ".matplotlib", "other"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "matplotlibrc").write_text("lines.linewidth: 9")
    code = """
        import matplotlib as m, matplotlib.font_manager as fonts
        own = [font.fname.startswith(m.get_data_path()) for font in fonts.fontManager.ttflist]
        print("said", m.rcParams["lines.linewidth"], all(own), len(own) > 20)
    """
    settings = {
        "XDG_CONFIG_HOME": str(tmp_path / ".config"),
        "MATPLOTLIBRC": str(tmp_path / "other"),
    }
    finished = labpress(
        "build", write_project(page_of(code)), "-o", tmp_path / "site", env=settings
    )
    assert finished.returncode == 0, finished.stderr
    assert "said 1.5 True True" in (tmp_path / "site/index.html").read_text(encoding="utf-8")


def test_a_lab_may_import_them(mirror, write_project, build_site, labpress, page):
    imports = "from scipy import special; import pandas"
    project = write_project(lab_of(imports, "pandas.Series([special.ndtr(state.x)]).mean()"))
    page.goto((build_site(project, strict=True) / "index.html").as_uri())
    live = page.evaluate("labpress.run('share', {x: 0})")
    assert json.loads(live) == {"share": 0.5}
    assert (
        labpress("run", "share", "--state", '{"x": 0}', "--project", project).stdout.strip() == live
    )


def test_a_mirror_on_a_server_with_a_zipped_shared_library(
    mirror, write_project, tmp_path, monkeypatch, page
):
    """The mirror has no such entry, so Pillow's wheel lends one of its modules to be a library."""
    lock = json.loads((mirror / LISTING).read_bytes())
    entries, folder = lock["packages"], tmp_path / "mirror"
    pillow = unzip((mirror / entries["pillow"]["file_name"]).read_bytes())
    [library] = [
        data for path, data in pillow.items() if "_imagingmorph." in path and ".so" in path
    ]
    six = unzip((mirror / entries["six"]["file_name"]).read_bytes())
    # The note makes both new to the cache.
    note = {"LICENSE": f"The terms for {tmp_path}.".encode()}
    entries["libgeos"] = entries["six"] | {"name": "libgeos", "file_name": "libgeos-1.zip"}
    entries["libgeos"]["imports"], entries["six"]["depends"] = [], ["libgeos"]
    folder.mkdir()
    for name, files in [("libgeos", {"liblent.so": library}), ("six", six)]:
        (folder / entries[name]["file_name"]).write_bytes(data := zipped(files | note))
        entries[name]["sha256"] = sha256(data).hexdigest()
    (folder / LISTING).write_text(json.dumps(lock))
    with static_host(folder) as address:
        monkeypatch.setenv(MIRROR, address)
        project = write_project(page_of("import six"))
        built = build(project, tmp_path / "site", strict=True)
    assert "127.0.0.1" not in (project / "labpress.lock").read_text()
    assert note["LICENSE"] in (tmp_path / "site/third-party-notices.txt").read_bytes()
    page.goto(built.page.as_uri())
    code = "import six, ctypes; print(bool(ctypes.CDLL('liblent.so').PyInit__imagingmorph))"
    assert run(page, 0, code) == "True"
