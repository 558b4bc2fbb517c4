"""lab_core uses only operations that give the same bits on every machine (docs/numerics.md)."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

from lab_core.kit.catalog import lab_modules
from tests.asking import reply_text
from tests.descent_states import random_requests

ROOT = Path(__file__).parents[2]
READERS_CODE = ROOT / "lab_core/cells"
# These write a lab's complex numbers part by part, and do no arithmetic on them.
PASS_COMPLEX_ON = [
    f"lab_core/kit/{name}.py" for name in ("replies/canonical", "display/numbers", "display/panels")
]

MATHS_LIBRARY = """cos sin tan acos asin atan atan2 arccos arcsin arctan arctan2 sinc cosh sinh tanh
    acosh asinh atanh arccosh arcsinh arctanh exp exp2 expm1 log log2 log10 log1p logaddexp
    logaddexp2 cbrt pow power float_power erf erfc gamma lgamma i0"""
NUMPY_ONLY = """hypot geomspace logspace angle dot vdot vecdot matmul matvec vecmat inner tensordot
    einsum convolve correlate cov corrcoef linalg fft polyfit roots interp random longdouble
    float128 complex64 complex128 cdouble"""
POLYNOMIAL = ("fit", "roots", "gauss", "pts1", "pts2", "interpolate", "mul", "pow")
FORBIDDEN = {f"{module}.{name}" for module in ("math", "numpy") for name in MATHS_LIBRARY.split()}
FORBIDDEN |= {f"numpy.{name}" for name in NUMPY_ONLY.split()} | {"cmath", "scipy", "pow", "complex"}
METHODS = {"dot", "randn", "gauss", "normalvariate", "expovariate"}


def faults(source):
    tree, names = ast.parse(source), {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {(a.asname or a.name): a.name for a in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {(a.asname or a.name): f"{node.module}.{a.name}" for a in node.names}
    exact_powers = "decimal.Decimal" in names.values()
    return [ast.unparse(n) for n in ast.walk(tree) if is_fault(n, names, exact_powers)]


def is_fault(node, names, exact_powers):
    match node:
        case ast.BinOp(op=ast.MatMult()) | ast.AugAssign(op=ast.MatMult() | ast.Pow()):
            return True
        case ast.BinOp(left=ast.Constant(int()), op=ast.Pow(), right=ast.Constant(int())):
            return False
        case ast.BinOp(op=ast.Pow(), right=exponent):  # what is raised is checked by running it
            return not (exact_powers or ast.unparse(exponent) == "2")
        case ast.Constant(complex()):
            return True
        case ast.Attribute(attr=method) if method in METHODS:
            return True
        case ast.Attribute() | ast.Name(ctx=ast.Load()):
            first, *rest = ast.unparse(node).split(".")
            parts = [*names.get(first, first).split("."), *rest]
            fitted = parts[:2] == ["numpy", "polynomial"] and parts[-1].endswith(POLYNOMIAL)
            return fitted or not FORBIDDEN.isdisjoint([parts[0], ".".join(parts[:2])])
    return False


def test_no_source_uses_an_operation_that_rounds_differently():
    files = [f for f in (ROOT / "lab_core").rglob("*.py") if not f.is_relative_to(READERS_CODE)]
    files.remove(ROOT / "lab_core/kit/replies/clues.py")  # its probes are meant to differ
    assert len(files) > 50
    found = {file.relative_to(ROOT).as_posix(): faults(file.read_bytes()) for file in files}
    for name in PASS_COMPLEX_ON:
        found[name] = [line for line in found[name] if line not in ("complex", "isfinite")]
    assert {name: lines for name, lines in found.items() if lines} == {}


@pytest.mark.parametrize(
    "source",
    [
        "a @ b",
        "a.dot(b)",
        "x ** 0.5",
        "x **= 2",
        "pow(x, 3)",
        "x * 1j",
        "import numpy as np; np.linalg.norm(x)",
        "import numpy.fft as f; f.rfft(x)",
        "from numpy import cos as c; c(x)",
        "import math; math.log(x)",
        "from math import exp; map(exp, x)",
        "from numpy.polynomial import legendre; legendre.legfit(x, y, 3)",
    ],
)
def test_the_check_finds(source):
    assert faults(source)


# Answers requests with each `**` of lab_core replaced by a check of what it raises.
WATCHED = """
import ast, builtins, decimal, importlib.machinery, json, sys
import numpy as np
from numpy._core._multiarray_umath import __cpu_dispatch__, __cpu_features__

assert not any(__cpu_features__[name] for name in __cpu_dispatch__)

def checked_power(base, exponent):
    array = isinstance(base, np.ndarray) and base.ndim and (base.dtype == object or exponent == 2)
    whole = isinstance(base, int | decimal.Decimal) and isinstance(exponent, int)
    assert array or whole, f"{type(base).__name__} ** {exponent} calls the maths library"
    return base ** exponent

class Watch(ast.NodeTransformer):
    def visit_BinOp(self, node):
        self.generic_visit(node)
        call = ast.Call(ast.Name("checked_power", ast.Load()), [node.left, node.right], [])
        return ast.copy_location(call, node) if isinstance(node.op, ast.Pow) else node

def get_code(loader, name, plain=importlib.machinery.SourceFileLoader.get_code):
    if not name.startswith("lab_core"):
        return plain(loader, name)
    tree = Watch().visit(ast.parse(loader.get_data(loader.path)))
    return compile(ast.fix_missing_locations(tree), loader.path, "exec")

builtins.checked_power = checked_power
importlib.machinery.SourceFileLoader.get_code = get_code
from tests.asking import reply_text
json.dump([reply_text(request) for request in json.load(sys.stdin)], sys.stdout)
"""


def test_replies_are_the_same_without_cpu_features_and_square_only_arrays():
    requests = [{"op": "show", "lab": lab, "state": {}, "result": True} for lab in lab_modules()]
    requests += random_requests(Random(2), 40, 3)
    requests.append({"op": "run", "lab": "descent", "state": {"points": 600}})
    finished = subprocess.run(
        [sys.executable, "-c", WATCHED],
        input=json.dumps(requests),
        cwd=ROOT,
        env=os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__)},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
    for request, reply in zip(requests, json.loads(finished.stdout), strict=True):
        assert "error" not in json.loads(reply), reply
        assert reply == reply_text(request), request
