"""pandas makes columns of 64 bits even here, unless it is given NumPy's default integer or `int`.

So those are widened on the way in. Two columns then have the same type, as they do for the author,
which `equals`, `merge_asof` and assignments depend on.
"""

import re
import sys
from typing import Any

import numpy as np
from labpress_changing import replace, replace_on_import
from labpress_int32 import is_authors, is_named, is_surely_default, tell
from labpress_integers import DEFAULT, is_narrow

from lab_core.kit.importing import after_import

# What other functions make may be an int32 on any computer, as the year of a date is.
WAYS_IN = {"__init__", "__new__", "__setitem__", "assign", "insert", "set_index"}
WAYS_IN |= {"from_dict", "from_records"}


def mend_pandas() -> None:
    replace_on_import("pandas.core.dtypes.common", "pandas_dtype", _reading_types)
    replace_on_import("pandas.core.construction", "sanitize_array", _making_columns)
    replace_on_import("pandas.core.internals.construction", "ndarray_to_mgr", _making_tables)
    after_import("pandas", _mend_the_rest)


def _has_default_type(values: Any) -> bool:
    return is_narrow(values) and _is_taking_a_copy() and not is_named()


def _is_taking_a_copy() -> bool:
    """Whether the author's code is handing data in. With `copy=False` it must stay shared."""
    called = sys._getframe()
    while (caller := called.f_back) and not is_authors(caller):
        called = caller
    if not caller or called.f_code.co_name not in WAYS_IN:
        return False
    # pandas has forgotten that argument by now, but code keeps the names of those that it passes.
    return not any(type(each) is tuple and "copy" in each for each in caller.f_code.co_consts)


def _reading_types(plain: Any, dtype: Any) -> Any:
    return plain(np.int64 if is_surely_default(dtype) else dtype)


def _making_columns(
    plain: Any, data: Any, index: Any, dtype: Any = None, *values: Any, **options: Any
) -> Any:
    column = plain(data, index, dtype, *values, **options)
    is_new = dtype is None and not hasattr(data, "_typ")  # which all of pandas's containers have
    return column.astype(np.int64) if is_new and _has_default_type(column) else column


def _making_tables(plain: Any, data: Any, index: Any, columns: Any, dtype: Any, copy: bool) -> Any:
    if dtype is None and _has_default_type(data):
        data = data.astype(np.int64)
    return plain(data, index, columns, dtype, copy)


def _mend_the_rest(pandas: Any) -> None:
    pandas.core.algorithms._diff_special.discard("int32")  # NumPy then subtracts
    replace(pandas.DataFrame, "select_dtypes", _selecting)


def _selecting(plain: Any, self: Any, include: Any = None, exclude: Any = None) -> Any:
    if re.search(r"\bint(32|64)", f"{include} {exclude}") and DEFAULT in [*self.dtypes]:
        tell("integers.selected")
    return plain(self, include, exclude)
