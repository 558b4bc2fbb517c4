"""NumPy's default integer has 64 bits on the author's computer, and 32 in the page.

Libraries need those 32 bits for their indices, so the default stays. But a result that does not fit
is worked out in 64 bits instead. worker/integers.js shows an advisor here each call that might
overflow, and the advisor returns the true result, or None if NumPy's own will do.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from labpress_int32 import is_meant, is_named, is_surely_default
from numpy._core import _multiarray_umath as core  # type: ignore[attr-defined]

LIMIT = 2**31
DEFAULT = np.dtype(int)
NUMBERS = (np.ndarray, np.generic, int, float, list, tuple, range)  # pandas comes back with arrays
OPERATORS: list[Any] = [np.add, np.subtract, np.multiply, np.power, np.left_shift]
OPERATORS += [np.remainder, np.floor_divide, np.bitwise_and, np.bitwise_xor, np.bitwise_or]
OPERATORS += [np.negative, np.absolute, np.divmod]
OTHERS = [np.square, np.maximum, np.minimum, np.gcd, np.fmod]
TWINS = (np.long, np.intc)  # two types of 32 bits, and NumPy's functions return either
PRODUCTS = [np.lcm, np.matmul, np.vecdot, np.matvec, np.vecmat]
GROWING: list[Any] = [np.multiply, np.lcm, np.subtract, np.power, np.left_shift]  # besides `add`
GROWING += [np.square, np.negative, np.absolute, np.floor_divide]
# These fill an array of their argument's type, and have no other effect.
FILLING = [np.where, np.select, np.insert, np.pad, np.full_like, np.histogram, np.vander, np.cross]
LOOPS = ("strided", "contiguous", "unaligned", "unaligned_contiguous")
CASTS = [  # to those, from each type whose values may not fit
    (np.empty(0, code).real.dtype.name, core._get_castingimpl(type(np.dtype(code)), kind))
    for code in "fdgFDGqQIL"
    for kind in (np.dtypes.LongDType, np.dtypes.IntDType)
]

advisors: list[Callable[..., Any]] = []  # integers.js has only their addresses


def arithmetic(function: Any, *values: Any, **options: Any) -> Any:
    values += tuple(options.pop(name) for name in "ab" if name in options)  # as `dot` has them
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
    asked = options.pop("dtype", None)
    dtype = np.result_type(*(numbers if asked is None else [asked]))
    if dtype != DEFAULT and (dtype != np.int64 or getattr(_array_of(out), "dtype", "") != DEFAULT):
        return None
    wide = [each if type(each) is str else np.asanyarray(each, np.int64) for each in operands]
    where = options.pop("where", True)
    result = function(*wide, *rest, **options)
    if where is not True:
        result = np.where(where, result, 0)
    if all(map(fits, (result, *numbers))):  # `isin` asks for a small difference of large numbers
        return None
    if asked is None and all(type(n) is int for n in numbers):
        asked = int
    return None if is_meant(asked) else _into(out, result, where)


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
    promotes = ufunc in (np.add, np.multiply)
    if array.dtype.kind == "u" and promotes and dtype is out is None:
        return getattr(ufunc, method)(array, dtype=np.uint64, **options)  # no index is unsigned
    if array.dtype != DEFAULT and not promotes:
        return None
    wide = np.dtype(f"{array.dtype.kind}8")
    result = getattr(ufunc, method)(array.astype(wide), **options)
    if fits(result) or _asks_for_int32(array.dtype if dtype is None and not promotes else dtype):
        return None
    return _into(out, result)


def repeated(ufunc: Any, values: tuple[Any, ...]) -> None:
    """`ufunc.at`, which works in place."""
    target, indices, *operand = values
    if not isinstance(target, np.ndarray) or target.dtype != DEFAULT:
        return
    if ufunc is np.add:  # a bound spares a copy of the whole array
        before, most = target[indices], np.abs(np.asarray(operand[0], float)).max(initial=0)
        if np.abs(np.asarray(before, float)).max(initial=0) + most * before.size < LIMIT:
            return
    ufunc.at(wide := target.astype(np.int64), indices, *operand)
    assignment(target, wide)


def outer(ufunc: Any, *values: Any, **options: Any) -> Any:
    return arithmetic(ufunc.outer, *values, **options) if ufunc in (*OPERATORS, np.lcm) else None


def conversion(function: Any, source: Any, *values: Any, **options: Any) -> Any:
    dtype = values[0] if values else options.pop("dtype", None)
    if dtype is None or np.dtype(dtype) != DEFAULT:
        return None
    if fits(source) or _asks_for_int32(dtype):
        return None
    return function(source, np.int64, *values[1:], **options)


def constructor(kind: Any, values: tuple[Any, ...]) -> Any:
    return conversion(lambda value, wide: wide(value), *values, dtype=kind)


def viewing(array: Any, dtype: Any = None, *values: Any, **options: Any) -> Any:
    """Dates and floats are often viewed as `int`, which should then cover 64 of their bits."""
    might_be_int = isinstance(dtype, np.dtype) and dtype == DEFAULT and array.itemsize == 8
    is_int = is_surely_default(dtype) or (might_be_int and not is_named())
    is_wide = is_int and array.dtype != DEFAULT
    return np.ndarray.view(array, np.int64, *values, **options) if is_wide else None


def counting(*values: Any, **options: Any) -> Any:
    dtype = values[3] if len(values) > 3 else options.pop("dtype", None)
    if all(map(fits, (*values[:3], *options.values()))):  # a trial would take twice the memory
        return None
    wide = np.arange(*values[:3], dtype=np.int64, **options)
    return None if fits(wide) or _asks_for_int32(dtype) else wide


def second_try(function: Any, *values: Any, **options: Any) -> Any:
    """After an OverflowError."""

    def wide(value: Any) -> Any:
        if type(value) is list:
            return [np.int64(each) if type(each) is int else wide(each) for each in value]
        return np.int64(value) if type(value) is int and not fits(value) else widened(value)

    named = {name: wide(value) for name, value in options.items()}
    return function._implementation(*map(wide, values), **named)


def assignment(_target: Any, values: Any, casting: str = "", where: Any = True) -> None:
    """An array cannot grow wider in place."""
    if where is not True:
        values = np.where(where, values, 0)
    if not fits(values):
        refuse()


def refuse() -> None:
    """The last resort, for any way in which NumPy would cut a value down to 32 bits."""
    from lab_core.kit.words import say

    if not is_meant():
        raise OverflowError(say("integers.no_room"))


def _asks_for_int32(dtype: Any) -> bool:
    return dtype is not None and is_meant(dtype)


def _array_of(out: Any) -> Any:
    return out[0] if type(out) is tuple else None if out is ... else out


def _into(out: Any, result: Any, where: Any = True) -> Any:
    if (out := _array_of(out)) is None:
        return result
    np.copyto(out, result, "unsafe", where)
    return out


def is_narrow(values: Any) -> bool:
    return isinstance(values, np.ndarray) and values.dtype == DEFAULT


def widened(values: Any) -> Any:
    return values.astype(np.int64) if is_narrow(values) else values


def fits(values: Any) -> bool:
    """What 64 bits could not hold either, such as NaN, is left to NumPy."""
    if (values := np.asarray(values)).dtype.kind in "mMOSTU":  # times, objects and strings
        values = values.astype(np.int64)
    if values.dtype.kind == "c":
        values = values.real
    if values.dtype.kind not in "iuf" or values.itemsize < DEFAULT.itemsize:
        return True
    if values.dtype.kind == "f":
        values = values[abs(values) < 2.0**63]
    return not values.size or (int(values.min()) >= -LIMIT and int(values.max()) < LIMIT)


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
        ("packed", ufunc["at"], "at", _address(repeated)),
        ("method", array["view"], "typed", _address(viewing)),
        *(("constructor", kind, "always", _address(constructor)) for kind in TWINS),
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
        *(("retried", f, "always", _address(second_try)) for f in FILLING),
        ("comparison", np.dtypes.Int64DType, "", 0),
        ("function", core.arange, "typed", _address(counting, skip=1)),
        ("function", core.copyto, "assignment", _address(assignment, skip=1)),
        ("assignment", np.ndarray, "assignment", _address(assignment)),
        *(("cast", cast, f"{name} {loop}", id(refuse)) for name, cast in CASTS for loop in LOOPS),
    ]
    known: dict[str, object] = {"array": np.ndarray, "int": int, "list": list, "none": None}
    known |= {"add": np.add, "overflow": OverflowError, "intName": "int", "int64": np.dtype("i8")}
    scalars = (*(np.dtype(code).type for code in "?bBhHlqfd"), bool, float, complex)
    return json.dumps(
        {name: id(value) for name, value in known.items()}
        | {
            "scalars": [(id(kind), np.dtype(kind).num) for kind in scalars]
            + [(id(np.intc), DEFAULT.num)],
            "growing": [*map(id, GROWING)],
            "defaults": [*map(id, (int, "int", DEFAULT.char, *TWINS, *map(np.dtype, TWINS)))],
            "guards": [(kind, id(owner), *rest) for kind, owner, *rest in rows],
        }
    )
