"""Why a browser might differ from CPython, and what an author can do about it."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from builder.commands.verify.built import BuiltSite
from builder.goldens import Golden
from lab_core.kit.replies.compare import Difference

MOST_SUSPECTS = 5
NAME = r"[^\W\d]\w*"
CELL_TOLERANCE = "Or round what the cell prints, or give it the tag `platform-dependent`."
TOLERANCE = (
    "Or, if rounding does not matter here, declare Lab(..., tolerance=1e-8); the page then says "
    '"agrees to 1e-8" and not "identical".'
)


class Cause(NamedTuple):
    why: str
    remedy: str
    calls: str = ""  # a pattern for the calls and operators that bring it about


BLAS = Cause(
    "BLAS. Matrix products and numpy.linalg add in an order that depends on the processor.",
    "Write a product as (a * b).sum(axis=-1), and fit polynomials with "
    "lab_core.numerics.gram_schmidt.least_squares.",
    r"@|(.*\.)?(linalg\..*|dot|vdot|inner|matmul|tensordot|einsum|cov|corrcoef|convolve|correlate"
    r"|\w*fit|roots|lstsq|solve|inv|svd|eig\w*|multivariate_normal)",
)
LIBM = Cause(
    "libm. Each platform rounds exp, log, sin, powers and their kin in its own way.",
    "lab_core.numerics.elementary has exp, expm1, log, log10, power, sin, cos, tanh, arctan, "
    "arccos and cbrt that give the same bits everywhere.",
    r"\*\*|(.*\.)?(exp(2|m1)?|log(2|10|1p|space|addexp)?|geomspace|(arc|a)?(sin|cos|tan)[h2]?|sinc"
    r"|(float_)?pow(er)?|cbrt|hypot|erfc?|l?gamma|angle|\w*fft\w*|\w*normal|gauss|\w*exponential)",
)
INTEGERS = Cause(
    "32-bit integers. NumPy's default integer has 32 bits in the browser and 64 in CPython.",
    "Give integer arrays dtype=np.int64, or use floats or Python's own integers.",
    r"(.*\.)?(arange|cumsum|cumprod|prod|integers|randint)",
)
IMPURITY = Cause(
    "something that is not a function of the state: the clock, an unseeded generator, hash(), "
    "or the order of a set.",
    "Seed generators from a field of the state, and sort sets before use.",
    r"(.*\.)?(time|now|today|hash|id|set|urandom|uuid4|default_rng|random\.\w+)",
)
CRASH = Cause(
    "the code fails in the browser alone. It may need a module or file that the site lacks.",
    "Name extra packages under `packages` in the front matter, and keep files in data/.",
)


def explain(golden: Golden, reply: str, difference: Difference, site: BuiltSite) -> str:
    request = golden.request
    state = request.get("link") or json.dumps(request.get("state", request.get("code", request)))
    lines = [
        f"`{golden.name[:100]}` differs.",
        f"  state:   {state[:2000]}",
        f"  path:    {difference.path}",
        f"  CPython: {_shown(difference.expected)}",
        f"  browser: {_shown(difference.actual)}",
    ]
    if error := json.loads(reply).get("error"):
        lines.append(f"  error:   {error}")
    if site.is_single_file and difference.path == "panels":
        lines.append(
            "A single file keeps only a hash of each drawing. Verify a folder to see more."
        )
    if site.damage:
        return "\n".join([*lines, "Likely cause: the site was changed after it was built."])

    if is_cell := "code" in request:
        code = {"cell": request["code"]}
    else:
        code = _code_behind(request.get("lab") or request.get("subject", ""), site.sources)
    causes = _causes(difference, str(error or ""), code)
    names = set(re.findall(NAME, difference.path)) - {"result"}

    def unrelated(suspect: str) -> bool:
        """A line that names the value which differs is likelier than any other."""
        return names.isdisjoint(re.findall(NAME, suspect.partition(": ")[2]))

    suspects = {cause: sorted(_suspects(cause, code), key=unrelated) for cause in causes}
    for cause in sorted(causes, key=lambda cause: all(map(unrelated, suspects[cause]))):
        lines.append(f"Likely cause: {cause.why}")
        lines += [f"  {suspect}" for suspect in suspects[cause][:MOST_SUSPECTS]]
        lines.append(cause.remedy)
    if is_cell:
        lines.append(CELL_TOLERANCE)
    elif (BLAS in causes or LIBM in causes) and golden.tolerance is None:
        lines.append(TOLERANCE)
    return "\n".join(lines)


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)[:300]


def _causes(difference: Difference, error: str, code: Mapping[str, str]) -> list[Cause]:
    match difference.expected, difference.actual:
        case _ if re.search("int32|OverflowError|too large to convert", error):
            return [INTEGERS]
        case _ if error:
            return [CRASH]
        case int() | float() as expected, int() | float() as actual:
            whole = expected % 1 == actual % 1 == 0
            if whole and abs(expected) < 2**63 and (expected - actual) % 2**32 == 0 != expected:
                return [INTEGERS]
            if abs(expected - actual) <= 1e-6 * (1 + abs(expected)):
                return [cause for cause in (BLAS, LIBM) if _suspects(cause, code)] or [BLAS, LIBM]
    causes = [INTEGERS, BLAS, LIBM, IMPURITY]
    return [cause for cause in causes if _suspects(cause, code)] or [IMPURITY]


def _code_behind(lab: str, sources: Mapping[str, str]) -> dict[str, str]:
    """The lab's own files, and the helpers of the project that they name."""
    own = re.compile(rf"(lab_core/)?labs/{re.escape(lab)}(\.py|/.*)")
    code = {path: text for path, text in sources.items() if own.fullmatch(path)}
    named = " ".join(code.values())
    for path, text in sources.items():
        if (helper := re.match(r"labs/(_\w+)", path)) and helper[1] in named:
            code[path] = text
    return code


def _suspects(cause: Cause, code: Mapping[str, str]) -> list[str]:
    found = {
        (path, line): text.splitlines()[line - 1].strip()
        for path, text in code.items()
        for line, call in _calls(text)
        if re.fullmatch(cause.calls, call)
    }
    return [f"{path}:{line}: {text}" for (path, line), text in sorted(found.items())]


def _calls(source: str) -> Iterator[tuple[int, str]]:
    """Each call and operator with its line, less those that are known to be reproducible."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:  # a cell may be meant to show one
        return
    ours = {
        alias.asname or alias.name
        for node in nodes
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("lab_core")
        for alias in node.names
    }
    for node in nodes:
        match node:
            case ast.Call(func=function) if ast.unparse(function).split(".")[0] not in ours:
                yield node.lineno, ast.unparse(function)
            case ast.BinOp(op=ast.MatMult()) | ast.AugAssign(op=ast.MatMult()):
                yield node.lineno, "@"
            case ast.BinOp(op=ast.Pow(), right=exponent) if ast.unparse(exponent) != "2":
                yield node.lineno, "**"
