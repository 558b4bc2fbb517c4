"""Compiled loops that labpress_integers.py cannot guard. Each gets 64 bits, or refuses."""

import gc
import inspect
import re
import sys
from collections.abc import Callable
from functools import wraps
from itertools import compress
from typing import Any

import numpy as np
from labpress_int32 import is_meant, tell
from labpress_integers import DEFAULT, LIMIT, fits, refuse

from lab_core.kit.importing import after_import

DRAWS = ("geometric", "negative_binomial", "logseries", "hypergeometric", "zipf")
FILTERS = "^(convolve|correlate)|laplace|gradient|prewitt|sobel|zoom|shift|rotate|transform|map_co"
INPUTS = ("input", "in1", "in2")  # as those functions name them
SPARSE_ARITHMETIC = r"_mat(vec|mat(?!_max))|_(plus|minus|elmul)_|todense|sum_duplicates|r_diagonal"


def mend_libraries() -> None:
    vars(np)["uint"] = np.sctypeDict["uint"] = np.uint64  # no index is unsigned
    np.fromiter, np.fromstring = _reading(np.fromiter), _reading(np.fromstring)
    np.fromfile = _reading(np.fromfile, is_text=lambda count=-1, sep="", *_, **__: sep)
    after_import("numpy.random.mtrand", _mend_random_state)
    after_import("numpy.random._generator", _mend_generator)
    after_import("pandas", _mend_pandas)
    for name in ("ndimage._filters", "ndimage._interpolation", "signal._signaltools"):
        after_import(f"scipy.{name}", _mend_filters)
    after_import("scipy.sparse._sparsetools", _mend_sparse)


def _is_narrow(values: Any) -> bool:
    return isinstance(values, np.ndarray) and values.dtype == DEFAULT


def _widened(values: Any) -> Any:
    return values.astype(np.int64) if _is_narrow(values) else values


def _narrowed(values: Any, dtype: Any = None) -> Any:
    keeps_64 = not fits(values) and not is_meant(dtype)
    return values if keeps_64 else values.astype(DEFAULT)


def _reading(read: Any, is_text: Callable[..., object] = lambda *_, **__: True) -> Any:
    @wraps(read)
    def read_wide(*values: Any, **options: Any) -> Any:
        dtype, rest = values[1] if values[1:] else options.get("dtype"), values[2:]
        if dtype is None or np.dtype(dtype) != DEFAULT or not is_text(*rest, **options):
            return read(*values, **options)
        if values[1:]:
            return _narrowed(read(values[0], np.int64, *rest, **options), dtype)
        return _narrowed(read(*values, **options | {"dtype": np.int64}), dtype)

    return read_wide


def _mend_pandas(pandas: Any) -> None:
    pandas.core.algorithms._diff_special.discard("int32")  # NumPy then subtracts
    select = pandas.DataFrame.select_dtypes

    @wraps(select)
    def select_dtypes(self: Any, include: Any = None, exclude: Any = None) -> Any:
        if re.search(r"\bint(32|64)", f"{include} {exclude}") and DEFAULT in [*self.dtypes]:
            tell("integers.selected")
        return select(self, include, exclude)

    pandas.DataFrame.select_dtypes = select_dtypes


def _mend_filters(module: Any) -> None:
    for name in module.__all__:
        if re.search(FILTERS, name):
            setattr(module, name, _in_64_bits(getattr(module, name)))


def _in_64_bits(plain: Any) -> Any:
    """For a function whose result has the type of its inputs, unless it is given an `output`."""
    signature = inspect.signature(plain)

    @wraps(plain)
    def call(*values: Any, **options: Any) -> Any:
        given = signature.bind(*values, **options)
        named, output = given.arguments, given.arguments.get("output")
        inputs = {name: np.asarray(named[name]) for name in INPUTS if name in named}
        if output is None and inputs and np.result_type(*inputs.values()) == DEFAULT:
            named.update((name, each.astype(np.int64)) for name, each in inputs.items())
        elif output is int or _is_narrow(output):
            named["output"] = np.int64 if output is int else _widened(output)
        else:
            return plain(*values, **options)
        result = plain(*given.args, **given.kwargs)
        if isinstance(output, np.ndarray):
            output[...] = result
            return output
        return _narrowed(result, output)

    return call


def _mend_sparse(loops: Any) -> None:
    for name in filter(re.compile(SPARSE_ARITHMETIC).search, dir(loops)):
        setattr(loops, name, _tried_in_64_bits(getattr(loops, name)))


def _tried_in_64_bits(loop: Any) -> Any:
    """For a loop that returns arrays, or writes into some of its arguments."""

    def call(*values: Any) -> Any:
        arrays = [each for each in values if isinstance(each, np.ndarray)]
        if all(each.dtype.kind == "i" for each in arrays) and all(map(_is_narrow, arrays[-1:])):
            made = loop(*(wide := [*map(_widened, values)])) or ()
            if not all(map(fits, [*made, *compress(wide, map(_is_narrow, values))])):
                refuse()
        return loop(*values)

    return call


def _around(kind: type, name: str, change: Callable[..., Any]) -> None:
    """`change` takes the method's place and gets it as its first argument."""
    plain = getattr(kind, name)
    [methods] = gc.get_referents(vars(kind))  # a compiled class refuses `setattr`
    methods[name] = wraps(plain)(lambda *values, **options: change(plain, *values, **options))
    sys._clear_internal_caches()


def _mend_generator(module: Any) -> None:
    def choice(
        plain: Any,
        self: Any,
        a: Any,
        size: Any = None,
        replace: Any = True,
        *values: Any,
        **options: Any,
    ) -> Any:
        if not replace and isinstance(a, int | np.integer) and a >= LIMIT:
            refuse()
        return plain(self, a, size, replace, *values, **options)

    _around(module.Generator, "choice", choice)


def _mend_random_state(module: Any) -> None:
    for name in DRAWS:
        _around(module.RandomState, name, _zipf if name == "zipf" else _unsaturated)
        setattr(module, name, getattr(module._rand, name))


def _unsaturated(draw: Any, *values: Any, **options: Any) -> Any:
    """These counts stop at the largest int32, or turn negative if a population is past it."""
    counts = draw(*values, **options)
    if np.any((counts == LIMIT - 1) | (counts < 0)):
        refuse()
    return counts


def _zipf(draw: Any, state: Any, a: Any, size: Any = None) -> Any:
    """NumPy draws again past the largest int32. This is its method, Devroye's, in 64 bits."""
    if np.ndim(a):
        powers = np.broadcast_to(a, np.shape(a) if size is None else size)
        return np.array([_zipf(draw, state, each) for each in powers.flat]).reshape(powers.shape)
    draw(state, a, 0)  # it checks `a`
    shape, power = () if size is None else size, min(float(a), 1000) - 1
    drawn, total = np.empty(0, np.int64), np.empty(shape, bool).size
    while len(drawn) < total:
        u, v = state.random_sample((total - len(drawn), 2)).T
        x = np.floor((1 - u) ** (-1 / power))
        t = (1 + 1 / x) ** power
        is_kept = (x < 2.0**63) & (v * x * (t - 1) / (2**power - 1) <= t / 2**power)
        drawn = np.append(drawn, x[is_kept].astype(np.int64))
    return drawn.item() if size is None else _narrowed(drawn.reshape(shape), int)
