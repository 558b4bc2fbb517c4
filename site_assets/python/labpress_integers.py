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
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy._core import _multiarray_umath as core  # type: ignore[attr-defined]

LIMIT = 2**31
DEFAULT = np.dtype(int)
NUMBERS = (np.ndarray, np.generic, int, float, list, tuple, range)  # pandas comes back with arrays
OPERATORS: list[Any] = [np.add, np.subtract, np.multiply, np.power, np.left_shift]
OPERATORS += [np.remainder, np.floor_divide, np.bitwise_and, np.bitwise_xor, np.bitwise_or]
OPERATORS += [np.negative, np.absolute]
OTHERS = [np.square, np.maximum, np.minimum]
TWINS = (np.long, np.intc)  # two types of 32 bits, and NumPy's functions return either
PRODUCTS = [np.lcm, np.matmul, np.vecdot, np.matvec, np.vecmat]
GROWING = [np.multiply, np.lcm, np.subtract, np.power]  # under `reduce`, besides `add`
LOOPS = ("strided", "contiguous", "unaligned", "unaligned_contiguous")
CASTS = [  # to the default, from each type whose values may not fit
    (np.dtype(code).name, core._get_castingimpl(type(np.dtype(code)), type(DEFAULT)))
    for code in "dfqQIL"
]
PROJECT, LIBRARY = str(Path.cwd()), str(Path(np.__file__).parents[2])

advisors: list[Callable[..., Any]] = []  # integers.js has only their addresses
sourceless: set[str] = set()  # linecache would search all of sys.path for them each time


def arithmetic(function: Any, *values: Any, **options: Any) -> Any:
    count = len(values) if function is core.c_einsum else getattr(function, "nin", 2)
    operands, rest, out = values[:count], values[count:], options.pop("out", None)
    if rest and isinstance(rest[0], np.ndarray):
        out, rest = rest[0], rest[1:]
    defers = isinstance(getattr(function, "__self__", function), np.ufunc)  # to pandas, say
    if defers and not all(isinstance(each, (*NUMBERS, str)) for each in operands):
        return None
    numbers = [n if type(n) is int else np.asanyarray(n) for n in operands if type(n) is not str]
    if any(n.dtype.kind not in "biu" for n in numbers if isinstance(n, np.ndarray)):
        return None
    dtype = options.pop("dtype", None)
    dtype = np.result_type(*(numbers if dtype is None else [dtype]))
    if dtype != DEFAULT and (dtype != np.int64 or getattr(_array_of(out), "dtype", "") != DEFAULT):
        return None
    wide = [each if type(each) is str else np.asanyarray(each, np.int64) for each in operands]
    where = options.pop("where", True)
    result = function(*wide, *rest, **options)
    if where is not True:
        result = np.where(where, result, 0)
    if all(map(_fits, (result, *numbers))):  # `isin` asks for a small difference of large numbers
        return None
    return None if _means_32_bits() else _into(out, result, where)


def operator(ufunc: Any, *operands: Any) -> Any:
    """A scalar repeats a list, as any whole number does."""
    repeats = ufunc is np.multiply and any(isinstance(each, list | tuple) for each in operands)
    return None if repeats else arithmetic(ufunc, *operands)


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
    if array.dtype.kind == "u" and ufunc in (np.add, np.multiply) and dtype is out is None:
        return getattr(ufunc, method)(array, dtype=np.uint64, **options)  # no index is unsigned
    if array.dtype != DEFAULT and ufunc not in (np.add, np.multiply):
        return None
    wide = np.dtype(f"{array.dtype.kind}8")
    result = getattr(ufunc, method)(array.astype(wide), **options)
    if _fits(result) or (dtype is not None and dtype is not int and _means_32_bits()):
        return None
    return _into(out, result)


def outer(ufunc: Any, *values: Any, **options: Any) -> Any:
    return arithmetic(ufunc.outer, *values, **options) if ufunc in (*OPERATORS, np.lcm) else None


def conversion(function: Any, source: Any, *values: Any, **options: Any) -> Any:
    dtype = values[0] if values else options.pop("dtype", None)
    if dtype is None or np.dtype(dtype) != DEFAULT:
        return None
    if _fits(source) or (dtype is not int and _means_32_bits()):
        return None
    return function(source, np.int64, *values[1:], **options)


def counting(*values: Any, **options: Any) -> Any:
    dtype = values[3] if len(values) > 3 else options.pop("dtype", None)
    if all(map(_fits, (*values[:3], *options.values()))):  # a trial would take twice the memory
        return None
    wide = np.arange(*values[:3], dtype=np.int64, **options)
    return None if _fits(wide) or (dtype is not int and _means_32_bits()) else wide


def assignment(_target: Any, values: Any, casting: str = "", where: Any = True) -> None:
    """An array cannot grow wider in place."""
    if where is not True:
        values = np.where(where, values, 0)
    if not _fits(values):
        refuse()


def refuse() -> None:
    """The last resort, for any way in which NumPy would cut a value down to 32 bits."""
    if not _means_32_bits():
        raise OverflowError(_say("integers.no_room"))


def _array_of(out: Any) -> Any:
    return out[0] if type(out) is tuple else None if out is ... else out


def _into(out: Any, result: Any, where: Any = True) -> Any:
    if (out := _array_of(out)) is None:
        return result
    np.copyto(out, result, "unsafe", where)
    return out


def _fits(values: Any) -> bool:
    """What 64 bits could not hold either, such as NaN, is left to NumPy."""
    if (values := np.asarray(values)).dtype.kind in "mM":
        values = values.astype(np.int64)
    if values.dtype.kind not in "iuf" or values.itemsize < DEFAULT.itemsize:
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
    files = {file for file in files if not file.startswith(ours)} - sourceless
    texts = {file: "".join(linecache.getlines(file)) for file in files}
    sourceless.update(file for file, text in texts.items() if not (text or file.startswith("<")))
    if named := any(map(_names_32_bits, texts.values())):
        warnings.warn(_say("integers.wrapped"), RuntimeWarning, skip_file_prefixes=ours)
    return named


@lru_cache(1000)  # a loop may ask at every step
def _names_32_bits(code: str) -> bool:
    return bool(re.search(r"(?m)^[^#\n]*(int32|\bintc\b|i4['\"])(?<!uint32)", code))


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
        *(("ufunc", f, f.__name__, _address(arithmetic)) for f in [*OPERATORS, *OTHERS]),
        *(("operator", t, f.__name__, _address(operator, f)) for f in OPERATORS for t in TWINS),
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
            for f in (np.array, np.asarray, np.asanyarray, np.ascontiguousarray, np.asfortranarray)
        ),
        *(
            ("method", vars(kind)["astype"], "conversion", _address(conversion, kind.astype))
            for kind in (np.ndarray, np.generic)
        ),
        ("function", core.arange, "counting", _address(counting, skip=1)),
        ("function", core.copyto, "assignment", _address(assignment, skip=1)),
        ("assignment", np.ndarray, "assignment", _address(assignment)),
        *(("cast", cast, f"{name} {loop}", id(refuse)) for name, cast in CASTS for loop in LOOPS),
    ]
    known: dict[str, object] = {"array": np.ndarray, "int": int, "list": list, "none": None}
    known["add"] = np.add
    scalars = (*(np.dtype(code).type for code in "?bBhHlqfd"), bool, float, complex)
    return json.dumps(
        {name: id(value) for name, value in known.items()}
        | {
            "scalars": [(id(kind), np.dtype(kind).num) for kind in scalars]
            + [(id(np.intc), DEFAULT.num)],
            "growing": [*map(id, GROWING)],
            "defaults": [*map(id, (int, "int", *TWINS, DEFAULT))],
            "guards": [(kind, id(owner), *rest) for kind, owner, *rest in rows],
        }
    )
