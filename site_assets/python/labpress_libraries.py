"""Functions that labpress_integers.py cannot guard. Each gets 64 bits, or refuses."""

import inspect
import re
import sys
from collections.abc import Callable
from functools import wraps
from itertools import compress
from typing import Any

import numpy as np
from labpress_changing import replace
from labpress_int32 import is_authors, is_meant, is_surely_default
from labpress_integers import DEFAULT, LIMIT, fits, is_narrow, refuse, widened
from numpy.lib._iotools import StringConverter

from lab_core.kit.importing import after_import

DRAWS = ("geometric", "negative_binomial", "logseries", "hypergeometric", "binomial")
FILTERS = "^(convolve|correlate)|laplace|gradient|prewitt|sobel|zoom|shift|rotate|transform|map_co"
INPUTS = ("input", "in1", "in2")  # as those functions name them
SPARSE_ARITHMETIC = r"_mat(vec|mat(?!_max))|_(plus|minus|elmul)_|todense|sum_duplicates|r_diagonal"


def mend_libraries() -> None:
    vars(np)["uint"] = np.sctypeDict["uint"] = np.uint64  # no index is unsigned
    np.fromiter, np.fromstring = _reading(np.fromiter), _reading(np.fromstring)
    np.loadtxt = _reading(np.loadtxt)
    np.fromfile = _reading(np.fromfile, is_text=lambda count=-1, sep="", *_, **__: sep)
    del vars(StringConverter)["_mapper"][1]  # so `genfromtxt` tries int64 first, not the default
    replace(np, "full", _full)
    replace(np.iinfo, "__init__", _iinfo)
    replace(np, "issubdtype", _issubdtype)
    after_import("numpy.random.mtrand", _mend_random_state)
    after_import("numpy.random._generator", _mend_generator)
    for name in ("ndimage._filters", "ndimage._interpolation", "signal._signaltools"):
        after_import(f"scipy.{name}", _mend_filters)
    after_import("scipy.sparse._sparsetools", _mend_sparse)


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


def _full(
    plain: Any, shape: Any, fill_value: Any, dtype: Any = None, *rest: Any, **options: Any
) -> Any:
    is_wide = is_surely_default(dtype) and not fits(fill_value)
    return plain(shape, fill_value, np.int64 if is_wide else dtype, *rest, **options)


def _iinfo(plain: Any, self: Any, int_type: Any) -> None:
    """Authors use its `max` as they use `sys.maxsize`."""
    is_wide = is_surely_default(int_type) and is_authors(sys._getframe(2))
    plain(self, np.int64 if is_wide else int_type)


def _issubdtype(plain: Any, arg1: Any, arg2: Any) -> Any:
    return plain(arg1, arg2) or (is_surely_default(arg2) and plain(arg1, np.int64))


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
        elif output is int or is_narrow(output):
            named["output"] = np.int64 if output is int else widened(output)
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
        if all(each.dtype.kind == "i" for each in arrays) and all(map(is_narrow, arrays[-1:])):
            made = loop(*(wide := [*map(widened, values)])) or ()
            if not all(map(fits, [*made, *compress(wide, map(is_narrow, values))])):
                refuse()
        return loop(*values)

    return call


def _mend_generator(module: Any) -> None:
    replace(module.Generator, "choice", _choice)
    replace(module.Generator, "integers", _integers)


def _mend_random_state(module: Any) -> None:
    changes = dict.fromkeys(DRAWS, _unsaturated) | {"zipf": _zipf, "randint": _integers}
    for name, change in changes.items():
        replace(module.RandomState, name, change)
        setattr(module, name, getattr(module._rand, name))


def _choice(
    draw: Any, state: Any, a: Any, size: Any = None, replace: Any = True, *rest: Any, **options: Any
) -> Any:
    if not replace and isinstance(a, int | np.integer) and a >= LIMIT:
        refuse()
    return draw(state, a, size, replace, *rest, **options)


def _integers(draw: Any, *values: Any, **options: Any) -> Any:
    """The bounds are checked before anything is drawn."""
    try:
        return draw(*values, **options)
    except ValueError:
        if len(values) > 4 or not is_surely_default(options.get("dtype", int)):
            raise
    drawn = draw(*values, **options | {"dtype": np.int64})
    return drawn if isinstance(drawn, np.ndarray) else int(drawn)


def _unsaturated(draw: Any, *values: Any, **options: Any) -> Any:
    """These counts stop at the largest int32, or turn negative if a population is past it."""
    counts = draw(*map(_as_count, values), **{key: _as_count(options[key]) for key in options})
    is_lost = (counts == LIMIT - 1) | (counts < 0)
    if is_lost is not False and np.any(is_lost):  # `any` would slow a loop of single draws
        refuse()
    return counts


def _as_count(values: Any) -> Any:
    """Those draws refuse an array of 64 bits, such as a column, however small its values."""
    is_wide = isinstance(values, np.ndarray) and values.dtype == np.int64
    return values.astype(DEFAULT) if is_wide and fits(values) else values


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
