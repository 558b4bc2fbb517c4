"""Compiled loops that labpress_integers.py cannot guard. Each gets 64 bits, or refuses."""

import gc
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from labpress_integers import DEFAULT, LIMIT, fits, is_default, refuse

from lab_core.kit.importing import after_import

DRAWS = ("geometric", "negative_binomial", "logseries", "hypergeometric", "zipf")


def mend_libraries() -> None:
    np.fromiter, np.fromstring = _reading(np.fromiter), _reading(np.fromstring)
    np.fromfile = _reading(np.fromfile, is_text=lambda count=-1, sep="", *_, **__: sep)
    after_import("numpy.random.mtrand", _mend_random_state)
    after_import("numpy.random._generator", _mend_generator)
    after_import("pandas", _mend_pandas)
    after_import("scipy.ndimage._ni_support", _mend_filters)
    after_import("scipy.signal._signaltools", _mend_convolutions)
    after_import("scipy.sparse._data", _mend_sparse)


def _widened(values: Any) -> Any:
    return values.astype(np.int64) if is_default(values) else values


def _narrowed(values: Any) -> Any:
    return values.astype(DEFAULT) if fits(values) else values


def _reading(read: Any, is_text: Callable[..., object] = lambda *_, **__: True) -> Any:
    @wraps(read)
    def read_wide(*values: Any, **options: Any) -> Any:
        dtype, rest = values[1] if values[1:] else options.get("dtype"), values[2:]
        if dtype is None or np.dtype(dtype).type is not np.long or not is_text(*rest, **options):
            return read(*values, **options)
        if values[1:]:
            return _narrowed(read(values[0], np.int64, *rest, **options))
        return _narrowed(read(*values, **options | {"dtype": np.int64}))

    return read_wide


def _mend_pandas(pandas: Any) -> None:
    pandas.core.algorithms._diff_special.discard("int32")  # NumPy then subtracts
    select = pandas.DataFrame.select_dtypes

    def with_default(types: Any) -> Any:
        """To pandas, `int` is the default and int64, and it does not know `intc`."""
        types = () if types is None else types if pandas.api.types.is_list_like(types) else [types]
        added = [int for each in types if each in ("int64", "i8", np.int64)]
        return [*types, *added, *(np.intc for each in types if each in (int, "int"))]

    @wraps(select)
    def select_dtypes(self: Any, include: Any = None, exclude: Any = None) -> Any:
        return select(self, with_default(include), with_default(exclude))

    pandas.DataFrame.select_dtypes = select_dtypes


def _mend_filters(module: Any) -> None:
    make = module._get_output

    def make_output(output: Any, image: Any, *values: Any, **options: Any) -> Any:
        widens = is_default(image) if output is None else output is int
        return make(np.int64 if widens else output, image, *values, **options)

    module._get_output = make_output


def _mend_convolutions(module: Any) -> None:
    def widening(plain: Any) -> Any:
        @wraps(plain)
        def call(in1: Any, in2: Any, *values: Any, **options: Any) -> Any:
            return plain(_widened(np.asarray(in1)), _widened(np.asarray(in2)), *values, **options)

        return call

    for name in ("convolve", "correlate", "convolve2d", "correlate2d"):
        setattr(module, name, widening(getattr(module, name)))


def _mend_sparse(module: Any) -> None:
    class Data:
        """It has no `__get__`, so reading costs nothing."""

        def __set__(self, matrix: object, values: object) -> None:
            vars(matrix)["data"] = _widened(values)

    module._data_matrix.data = Data()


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
    return drawn.item() if size is None else _narrowed(drawn.reshape(shape))
