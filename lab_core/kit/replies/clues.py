"""What a run really did that may come out differently in the browser.

    with watch(lambda file: file.startswith("labs/")) as clues:
        ...

Afterwards `clues` is plain data such as {"libm": [["labs/wave.py", 12]]}. Watch in CPython, where
the reference is made: only there does `errstate` raise, or a processor fuse and sort its own way.
Each place in the code reports once and then runs at full speed.
"""

import dis
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import CodeType
from typing import Any

type Clues = dict[str, list[tuple[str, int]]]

TOOL = 3  # an id that `sys.monitoring` keeps for no debugger, and that the executor leaves free
MOST_SORTS = 100  # looked at in one place, since only later data may have ties
LIBRARIES = {"numpy", "scipy", "pandas", "math", "cmath", "random", "time", "datetime", "builtins"}
CALLS = {
    "blas": r"v?dot|inner|matmul|tensordot|einsum|cov|corrcoef|convolve|correlate|\w*fit|roots"
    r"|lstsq|solve\w*|p?inv|svd|qr|cholesky|eig\w*|norm|det|cond|multivariate_normal",
    "libm": r"exp(2|m1)?|log(2|10|1p|space|addexp)?|geomspace|(arc|a)?(sin|cos|tan)[h2]?|sinc|cbrt"
    r"|(float_)?pow(er)?|hypot|erfc?|l?gamma|angle|\w*fft\w*|\w*normal|randn|gauss|\w*exponential",
    "errstate": r"errstate|seterr",
    "sort": r"argsort|(arg)?partition|sort_values",
    "chance": r"time(_ns)?|perf_counter|monotonic|now|today|hash|id",
}
OPERATORS = {"@": "blas", "@=": "blas", "**": "libm", "**=": "libm"}


@contextmanager
def watch(
    is_own: Callable[[str], bool], on_error: Callable[[BaseException], None] = lambda error: None
) -> Iterator[Clues]:
    """Gather clues from the code of the files whose names `is_own` accepts.

    `on_error` hears of each exception that reaches that code, whether or not it is then caught.
    """
    monitoring, events = sys.monitoring, sys.monitoring.events
    clues: Clues = {}
    watched: dict[CodeType, dict[int, dis.Instruction]] = {}
    calls: Counter[tuple[CodeType, int]] = Counter()

    def note(clue: str | None, code: CodeType, offset: int) -> None:
        line = next(line for _, end, line in code.co_lines() if offset < end)
        place = code.co_filename, line or 0
        if clue and place not in clues.setdefault(clue, []):
            clues[clue].append(place)

    def on_start(code: CodeType, _: int) -> object:
        if is_own(code.co_filename):
            watched[code] = {step.offset: step for step in dis.get_instructions(code)}
            monitoring.set_local_events(TOOL, code, events.CALL | events.INSTRUCTION)
        return monitoring.DISABLE

    def on_call(code: CodeType, offset: int, function: Any, first: Any) -> object:
        name = _library_name(function)
        clue = next((clue for clue, names in CALLS.items() if re.fullmatch(names, name)), None)
        if clue == "sort":
            if _asks_for_stable(watched[code], offset):
                return monitoring.DISABLE
            if _orders_ties_its_own_way(name, getattr(function, "__self__", first)):
                clue = "ties"
        note("fused" if name in FUSABLE and fuses(name) else clue, code, offset)
        calls[code, offset] += 1
        return None if clue == "sort" and calls[code, offset] < MOST_SORTS else monitoring.DISABLE

    def on_instruction(code: CodeType, offset: int) -> object:
        step = watched[code].get(offset)
        if step and step.opname == "BINARY_OP":
            if step.argrepr in ("*", "*=") and _has_complex_array(sys._getframe(1).f_locals):
                note("fused" if fuses("complex") else None, code, offset)
            elif not _squares(watched[code], offset):
                note(OPERATORS.get(step.argrepr), code, offset)
        return monitoring.DISABLE

    def on_raise(code: CodeType, offset: int, error: BaseException) -> None:
        if code in watched:
            on_error(error)
            if isinstance(error, FloatingPointError):
                note("raised", code, offset)

    monitoring.use_tool_id(TOOL, "labpress")
    monitoring.register_callback(TOOL, events.PY_START, on_start)
    monitoring.register_callback(TOOL, events.CALL, on_call)
    monitoring.register_callback(TOOL, events.INSTRUCTION, on_instruction)
    monitoring.register_callback(TOOL, events.RAISE, on_raise)
    monitoring.set_events(TOOL, events.PY_START | events.RAISE)
    monitoring.restart_events()
    try:
        yield clues
    finally:
        monitoring.set_events(TOOL, 0)
        for code in watched:
            monitoring.set_local_events(TOOL, code, 0)
        monitoring.free_tool_id(TOOL)


def _library_name(function: Any) -> str:
    """The name of a library's function. One of ours or the author's has none here."""
    with suppress(Exception):  # anything may be called, with any `__getattr__`
        owner = getattr(function, "__objclass__", type(getattr(function, "__self__", function)))
        module = getattr(function, "__module__", None) or owner.__module__
        if module.partition(".")[0] in LIBRARIES and owner not in (str, bytes):
            return str(function.__name__)
    return ""


def _asks_for_stable(steps: dict[int, dis.Instruction], offset: int) -> bool:
    call = steps[offset].positions
    lines = range(call.lineno or 0, (call.end_lineno or 0) + 1) if call else range(0)
    texts = (step.argrepr for step in steps.values() if step.line_number in lines)
    return any("'stable'" in text or "'mergesort'" in text for text in texts)


def _orders_ties_its_own_way(name: str, values: Any) -> bool:
    """NumPy has no vectorised sort for long doubles, so it sorts them as the browser would."""
    if name == "argsort" and (np := sys.modules.get("numpy")):
        with suppress(TypeError, ValueError):
            if (array := np.asarray(values)).dtype.kind in "iuf":
                return bool((array.argsort() != array.astype(np.longdouble).argsort()).any())
    return False


def _squares(steps: dict[int, dis.Instruction], offset: int) -> bool:
    return steps[offset].argrepr == "**" and getattr(steps.get(offset - 2), "argval", 0) == 2


def _has_complex_array(variables: Any) -> bool:
    np = sys.modules.get("numpy")
    array = getattr(np, "ndarray", ())
    return any(type(value) is array and value.dtype.kind == "c" for value in variables.values())


def _ramp(np: Any) -> Any:
    return np.arange(64) / 63


# For each operation, NumPy's result and the same formula with a rounding after every product.
FUSABLE: dict[str, Callable[[Any], tuple[Any, Any]]] = {
    "arange": lambda np: (np.arange(0.1, 19.2, 0.3), 0.1 + np.arange(64) * (0.1 + 0.3 - 0.1)),
    "interp": lambda np: (
        np.interp(_ramp(np), [0, 2], [0.1, 0.8]),
        (0.8 - 0.1) / 2 * _ramp(np) + 0.1,
    ),
    "uniform": lambda np: (
        np.random.default_rng(0).uniform(0.1, 0.8, 64),
        0.1 + (0.8 - 0.1) * np.random.default_rng(0).random(64),
    ),
    "complex": lambda np: (
        ((_ramp(np) + 0.7j) * (_ramp(np) + 0.3j)).real,
        _ramp(np) * _ramp(np) - 0.7 * 0.3,
    ),
}


@cache
def fuses(operation: str) -> bool:
    """Whether this machine's NumPy rounds a × b + c only once there. WebAssembly never does."""
    if not (np := sys.modules.get("numpy")):
        return False
    found, unfused = FUSABLE[operation](np)
    return bool((found != unfused).any())
