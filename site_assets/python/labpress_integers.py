"""NumPy's default integer has 64 bits on the author's computer, and 32 in the page.

Libraries need those 32 bits for their indices, so the default stays. But a result that does not fit
is worked out in 64 bits instead. worker/integers.js shows an advisor here each call that might
overflow, and the advisor returns the true result, or None if NumPy's own will do.
"""

import json
import re
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy._core import _multiarray_umath as core  # type: ignore[attr-defined]

LIMIT = 2**31
DEFAULT = np.dtype(int)
NUMBERS = (np.ndarray, np.generic, int, float, list, tuple, range)  # pandas comes back with arrays
OPERATORS: list[Any] = [np.add, np.subtract, np.multiply, np.power, np.left_shift]
OPERATORS += [np.remainder, np.floor_divide, np.bitwise_and]
PRODUCTS = [np.lcm, np.matmul, np.vecdot, np.matvec, np.vecmat]
PROJECT, LIBRARY = str(Path.cwd()), str(Path(np.__file__).parents[2])

advisors: list[Callable[..., Any]] = []  # integers.js has only their addresses


def arithmetic(function: Any, *values: Any, **options: Any) -> Any:
    count = len(values) if function is core.c_einsum else getattr(function, "nin", 2)
    operands, rest, out = values[:count], values[count:], options.pop("out", None)
    if rest and isinstance(rest[0], np.ndarray):
        out, rest = rest[0], rest[1:]
    if "where" in options or not all(isinstance(each, (*NUMBERS, str)) for each in operands):
        return None
    numbers = [n if type(n) is int else np.asanyarray(n) for n in operands if type(n) is not str]
    dtype = options.pop("dtype", None)
    dtype = np.result_type(*(numbers if dtype is None else [dtype]))
    if dtype != DEFAULT and (dtype != np.int64 or getattr(_array_of(out), "dtype", "") != DEFAULT):
        return None
    wide = [each if type(each) is str else np.asanyarray(each, np.int64) for each in operands]
    result = function(*wide, *rest, **options)
    if _fits(result) and all(-LIMIT <= n < LIMIT for n in numbers if type(n) is int):
        return None
    return None if _means_32_bits() else _into(out, result)


def reduction(method: str, ufunc: Any, array: Any, *values: Any, **options: Any) -> Any:
    """Sums and products have 64 bits on the author's computer, whatever they are made of."""
    if not isinstance(array, NUMBERS):
        return None
    names = ["indices"] * (method == "reduceat") + ["axis", "dtype", "out", "keepdims", "initial"]
    options |= zip([*names, "where"], values, strict=False)
    array, dtype, out = np.asanyarray(array), options.pop("dtype", None), options.pop("out", None)
    if array.dtype.kind not in "iu" or array.itemsize > DEFAULT.itemsize:
        return None
    if dtype is not None and np.dtype(dtype) != DEFAULT:
        return None
    if getattr(_array_of(out), "dtype", DEFAULT) != DEFAULT:  # NumPy then works in that type
        return None
    wide = np.dtype(f"{array.dtype.kind}8")
    result = getattr(ufunc, method)(array.astype(wide), **options)
    if _fits(result) or (dtype is not None and dtype is not int and _means_32_bits()):
        return None
    return _into(out, result)


def outer(ufunc: Any, *values: Any, **options: Any) -> Any:
    return arithmetic(ufunc.outer, *values, **options) if ufunc in OPERATORS else None


def conversion(function: Any, source: Any, *values: Any, **options: Any) -> Any:
    dtype = values[0] if values else options.pop("dtype", None)
    if dtype is None or np.dtype(dtype) != DEFAULT or not isinstance(source, NUMBERS):
        return None
    if _fits(source) or (dtype is not int and _means_32_bits()):
        return None
    return function(source, np.int64, *values[1:], **options)


def assignment(_target: Any, values: Any, *_: Any, **__: Any) -> None:
    """An array cannot grow wider in place."""
    if not (_fits(values) or _means_32_bits()):
        raise OverflowError(_say("integers.no_room"))


def _array_of(out: Any) -> Any:
    return out[0] if type(out) is tuple else None if out is ... else out


def _into(out: Any, result: Any) -> Any:
    if (out := _array_of(out)) is None:
        return result
    out[...] = result
    return out


def _fits(values: Any) -> bool:
    """What 64 bits could not hold either, such as NaN, is left to NumPy."""
    if (values := np.asarray(values)).dtype.kind not in "iuf" or values.itemsize < DEFAULT.itemsize:
        return True
    if values.dtype.kind == "f":
        values = values[abs(values) < 2.0**63]
    return not values.size or (int(values.min()) >= -LIMIT and int(values.max()) < LIMIT)


def _means_32_bits() -> bool:
    """Code that names int32 may want it to overflow, and the page cannot tell it from the default.

    So it does overflow, with a warning. That code is the cells so far, or the lab that is running.
    """
    import linecache

    files, frame = {file for file in linecache.cache if file.startswith("<")}, sys._getframe()
    while frame.f_back:
        frame = frame.f_back
        files.add(frame.f_code.co_filename)
    ours = (LIBRARY, f"{PROJECT}/lab_core/", f"{PROJECT}/labpress_")
    lines = (
        line for file in files if not file.startswith(ours) for line in linecache.getlines(file)
    )
    if named := any(re.match(r"[^#]*(int32|\bintc\b|i4['\"])(?<!uint32)", line) for line in lines):
        warnings.warn(_say("integers.wrapped"), RuntimeWarning, skip_file_prefixes=ours)
    return named


def _say(key: str) -> str:
    from lab_core.kit.words import say

    return say(key)


def _address(advisor: Callable[..., Any], *first: Any, skip: int = 0) -> int:
    """A faulty call is left to NumPy, which has the right words for it."""

    def advise(*values: Any, **options: Any) -> Any:
        with suppress(TypeError, ValueError, IndexError):
            return advisor(*first, *values[skip:], **options)
        return None

    advisors.append(advise)
    return id(advise)


def guards() -> str:
    """For each C function: its kind, its owner, the test in integers.js, and its advisor."""
    ufunc, array = vars(np.ufunc), vars(np.ndarray)
    products = [core.dot, core.vdot, core.inner, core.correlate, core.correlate2, core.c_einsum]
    rows: list[tuple[str, object, str, int]] = [
        *(("ufunc", f, f.__name__, _address(arithmetic)) for f in [*OPERATORS, np.square]),
        *(("operator", np.int32, f.__name__, _address(arithmetic, f)) for f in OPERATORS),
        *(("ufunc", f, "products", _address(arithmetic)) for f in PRODUCTS),
        *(("function", f, "products", _address(arithmetic, f, skip=1)) for f in products),
        ("method", array["dot"], "products", _address(arithmetic, core.dot)),
        ("method", ufunc["outer"], "outer", _address(outer)),
        *(
            ("method", ufunc[name], "reduction", _address(reduction, name))
            for name in ("reduce", "accumulate", "reduceat")
        ),
        *(
            ("function", f, "conversion", _address(conversion, f, skip=1))
            for f in (core.array, core.asarray)
        ),
        ("method", array["astype"], "conversion", _address(conversion, np.ndarray.astype)),
        ("function", core.copyto, "assignment", _address(assignment, skip=1)),
        ("assignment", np.ndarray, "assignment", _address(assignment)),
    ]
    known: dict[str, object] = {"array": np.ndarray, "int": int, "list": list, "none": None}
    known |= {"add": np.add, "multiply": np.multiply}
    scalars = (np.int32, np.int64, np.float64, float, complex)
    return json.dumps(
        {name: id(value) for name, value in known.items()}
        | {
            "scalars": [(id(kind), np.dtype(kind).num) for kind in scalars],
            "defaults": [*map(id, (int, "int", np.int32, DEFAULT))],
            "guards": [(kind, id(owner), *rest) for kind, owner, *rest in rows],
        }
    )
