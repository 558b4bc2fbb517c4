"""Which packages a page gets. The mirror's are stand-ins, under names that Pyodide's lock lists."""

import json
import re

import pytest

from builder.execute import process
from builder.problems import LabpressError, Problems
from builder.runtime.distribution import MIRROR
from builder.runtime.lock import LOCK
from tests.builder.publish.pages import made_pages
from tests.builder.runtime.wheel_maker import make_wheel
from tests.mirrors import lab_of, page_of, write_mirror

TOOLZ = """
try:
    import affine
except ImportError:
    affine = None

def draw():
    try:
        import munch
    except ImportError:
        raise RuntimeError("drawing needs munch") from None
    return munch.version

def style():
    if not affine:
        raise AttributeError("The '.style' accessor requires affine")
    return affine.version
"""


@pytest.fixture(scope="module", autouse=True)
def small_mirror(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirror")
    entries = [
        (make_wheel(folder, name, "7"), [name], []) for name in ("affine", "munch", "six", "jinja2")
    ]
    toolz = make_wheel(folder, "toolz", "7", files={"toolz/__init__.py": TOOLZ})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(MIRROR, str(write_mirror(folder, *entries, (toolz, ["toolz"], ["six"]))))
        yield folder


def built(project, **options):
    """What the page says, and the packages that it has."""
    [page] = made_pages(project, Problems(strict=True), **options)
    packs = json.loads(page.values["config"]).get("runtime", {}).get("packs", {})
    names = [name.removeprefix("package-") for name in packs if name.startswith("package-")]
    return page.values["page"].body, " ".join(sorted(names))


@pytest.mark.parametrize(
    ("code", "printed", "packages"),
    [
        ("def f():\n    import munch\n    return munch.version\nsaid = f()", "7", "munch"),
        ("from labs.helper import said", "7", "munch"),
        (
            "try:\n    from munch import version as said\nexcept ImportError:\n    pass",
            "7",
            "munch",
        ),
        ("import importlib\nsaid = importlib.import_module('mun' + 'ch').version", "7", "munch"),
        ("def never():\n    import munch\nsaid = 'import affine'[:2]", "im", ""),
        ("import toolz\nsaid = toolz.affine", "None", "six toolz"),
        ("import toolz, affine\nsaid = toolz.affine.version", "7", "affine six toolz"),
        ("import toolz\nsaid = toolz.draw()", "7", "munch six toolz"),
        ("import toolz\nsaid = toolz.style()", "7", "affine six toolz"),
        ("import jinja2\nsaid = jinja2.version", "7", "jinja2"),  # labpress has another
        ("try:\n    import yaml\nexcept ImportError:\n    said = 'no'", "no", ""),
        ("import munch\nsaid = munch.__path__[0]", "/lib/python/site-packages/munch", "munch"),
    ],
)
def test_packages_are_those_that_a_run_needs(write_project, code, printed, packages):
    helper = {"labs/helper.py": "from munch import version as said\n"}
    text, found = built(write_project(page_of(f"{code}\nprint('said', said)") | helper))
    assert f"said {printed}\n" in text
    assert found == packages


def test_a_run_does_not_do_without_what_the_page_has_for_another(write_project):
    files = page_of("import toolz\nprint('said', toolz.affine.version if toolz.affine else 'no')")
    lab = lab_of("import affine", "affine.version")
    text, found = built(write_project(lab | {"index.md": files["index.md"] + lab["index.md"]}))
    assert "said 7" in text
    assert found == "affine six toolz"


def test_a_cell_that_is_not_run_still_makes_its_other_imports(write_project):
    project = write_project(page_of("import absent\nimport munch", "print('said', munch.version)"))
    [page] = made_pages(project, Problems())
    assert "said 7" in page.values["page"].body


def test_a_page_with_no_such_import_needs_no_mirror(write_project, monkeypatch, tmp_path):
    monkeypatch.setenv(MIRROR, str(tmp_path / "absent"))
    guarded = "try:\n    import absent\nexcept ImportError:\n    import numpy, json"
    for files in ({"index.md": "# Only prose"}, page_of(guarded)):
        assert built(project := write_project(files))[1] == ""
        assert not (project / LOCK).exists()
    with pytest.raises(LabpressError, match=f"Could not get the list of packages.*set {MIRROR}"):
        built(write_project(page_of("import munch")))


def test_the_lock_pins_what_was_found(write_project, small_mirror, monkeypatch, tmp_path):
    project = write_project(page_of("import toolz"))
    first, text = built(project), (project / LOCK).read_text()
    lock = json.loads(text)
    assert lock["version"] == 2
    assert [each["name"] for each in lock["pyodide"]["packages"]] == ["six", "toolz"]
    assert not re.search("/|http", text)

    monkeypatch.setenv(MIRROR, str(tmp_path / "absent"))
    with monkeypatch.context() as warm:
        warm.setattr(process, "run_job", None)
        assert built(project) == first
    (project / "index.md").write_text(page_of("import six")["index.md"])
    assert built(project)[1] == "six"
    assert (project / LOCK).read_text() == text

    monkeypatch.setenv(MIRROR, str(small_mirror))
    (project / LOCK).write_text(re.sub(r"[0-9a-f]{64}", "0" * 64, text))
    with pytest.raises(
        LabpressError, match=r"does not have its pinned hash.*delete labpress\.lock"
    ):
        built(project)


def test_another_version_in_the_mirror_is_never_stale(write_project, monkeypatch, tmp_path):
    files = page_of("import munch\nprint('said', munch.version)")
    assert "said 7" in built(write_project(files))[0]
    newer = write_mirror(tmp_path, (make_wheel(tmp_path, "munch", "8"), ["munch"], []))
    monkeypatch.setenv(MIRROR, str(newer))
    assert "said 8" in built(write_project(files))[0]


def test_a_named_package_takes_its_dependencies_from_pyodide(write_project, monkeypatch, tmp_path):
    make_wheel(tmp_path, "plots", "1", "toolz>=7", "munch<7")
    for name, version in [("toolz", "9"), ("munch", "6")]:
        make_wheel(tmp_path, name, version)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    project = write_project(page_of("import plots, munch\nprint('said', munch.version)"))
    text, found = built(project, with_packages=["plots", "affine"])
    assert "said 6" in text
    assert found == "affine six toolz"
    lock = json.loads((project / LOCK).read_text())
    assert [each["name"] for each in lock["wheels"]] == ["munch", "plots"]
    with pytest.raises(LabpressError, match="Pyodide has only affine 7"):
        built(project, with_packages=["affine>7"])


def test_urllibs_search_for_proxies_leaves_the_build_warm(write_project, monkeypatch):
    code = "import urllib.request\nopener = urllib.request.build_opener()"
    first = built(project := write_project(page_of(code)))
    monkeypatch.setenv("OLDPWD", "another")
    monkeypatch.setattr(process, "run_job", None)
    assert built(project) == first
