"""Imports run one way, and neither the builder nor the page knows a lab by name."""

import ast
import re
import sys
from pathlib import Path

import pytest

from lab_core.kit.catalog import lab_modules

ROOT = Path(__file__).parent.parent


def imports(folder):
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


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
