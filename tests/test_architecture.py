"""Imports run one way, and neither the builder nor the page knows a lab by name."""

import ast
import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from lab_core.kit.catalog import lab_modules

ROOT = Path(__file__).parent.parent
LAYERS = [  # of the builder, lowest first: each may import itself and those before it
    *("signals", "problems", "trail", "listing", "fingerprints"),
    *("cache", "assets", "toolchain", "goldens"),
    *("project", "read", "resolve", "runtime", "execute", "directives", "render", "publish"),
    *("reuse", "plan", "page", "book", "build", "making", "commands", "cli", "__main__"),
]


def modules(folder):
    """Each module, with all that it imports anywhere in its text."""
    found = {}
    for file in (ROOT / folder).rglob("*.py"):
        name = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        found[name] = set()
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                found[name].update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                found[name].update(f"{node.module}.{alias.name}" for alias in node.names)
    return found


def graph(package):
    """For each module of a package, the modules of that package that it imports."""
    found = modules(package)
    return {
        module: {name if name in found else name.rpartition(".")[0] for name in names} & {*found}
        for module, names in found.items()
    }


def imports(folder):
    return set().union(*modules(folder).values())


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [
        ("lab_core/numerics", ("numpy", "lab_core.numerics")),
        (
            "lab_core/kit",
            (
                "numpy",
                "lab_core.kit",
                "lab_core.numerics.arrays",
                "lab_core.numerics.elementary",
                "labpress_page",
            ),
        ),
        ("lab_core/labs", ("numpy", "charset_normalizer", "lab_core")),
    ],
)
def test_lab_core_imports_only_what_lies_beneath(folder, allowed):
    outside = {
        name for name in imports(folder) if name.split(".")[0] not in sys.stdlib_module_names
    }
    assert outside
    assert {name for name in outside if not name.startswith(allowed)} == set()


def test_the_builder_imports_only_the_kit():
    assert {
        n for n in imports("builder") if n.startswith(("lab_core.labs", "lab_core.numerics"))
    } == set()


def test_the_builder_and_the_page_know_no_lab():
    named = re.compile(rf"""["'`]({"|".join(lab_modules())})["'`]""")
    files = [*(ROOT / "builder").rglob("*.py"), *(ROOT / "site_assets/js").rglob("*.js")]
    assert [file.name for file in files if named.search(file.read_text(encoding="utf-8"))] == []


def test_no_step_of_the_builder_reaches_back():
    edges = [(module, other) for module, others in graph("builder").items() for other in others]
    assert len(edges) > 100

    def layer(module):
        return LAYERS.index(module.split(".")[1])

    assert [edge for edge in edges if "." in edge[1] and layer(edge[0]) < layer(edge[1])] == []


@pytest.mark.parametrize("package", ["builder", "lab_core"])
def test_no_imports_form_a_circle(package):
    assert list(TopologicalSorter(graph(package)).static_order())  # or it raises CycleError
