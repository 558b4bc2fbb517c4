"""A restored Python is as good as one that was started here."""

from builder.making.interpreter import LAPACK
from tests.browser.runtime.conftest import Console


def test_each_start_draws_other_random_numbers(open_console):
    console = open_console()
    code = "import os, random, numpy as np"
    value = "f'{os.urandom(8).hex()} {random.random()} {np.random.rand()}'"
    first = console.ask(value, code).split()
    console.page.evaluate("python.terminate()")
    second = console.ask(value, code).split()
    assert len(first) == 3 and not set(first) & set(second)


def test_the_clock_and_the_time_zone_are_the_readers(new_page, host, site):
    console = Console(new_page(timezone_id="America/St_Johns"), host(site))
    zone = "time.timezone, time.altzone, time.tzname, time.strftime('%H:%M %Z', time.localtime(0))"
    assert console.ask(zone, "import time") == (
        "(12600, 9000, ('UTC-0330', 'UTC-0230'), '20:30 UTC-0330')"
    )
    assert abs(float(console.ask("time.time()")) - console.page.evaluate("Date.now() / 1000")) < 60


def test_cycles_are_collected(console):
    code = """
import weakref
class Loop: pass
loop = Loop(); loop.back = loop; alive = weakref.ref(loop); del loop
many = [[] for _ in range(200_000)]; del many
"""
    assert console.ask("alive()", code) == "None"


def test_c_can_call_back_into_python(console):
    code = """
import ctypes
numbers = (ctypes.c_int * 3)(3, 1, 2)
pointer = ctypes.POINTER(ctypes.c_int)
order = ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer)(lambda a, b: a[0] - b[0])
sort = ctypes.CDLL(None).qsort
sort.restype = None
sort(numbers, 3, 4, order)
"""
    assert console.ask("list(numbers)", code) == "[1, 2, 3]"


def test_nothing_of_the_building_machine_is_left(console):
    value = "sorted(os.environ.items()), sys.executable, sys.argv, sys.path, os.getcwd()"
    seen = console.ask(value, "import os, sys")
    assert "/project" in seen
    assert not any(word in seen for word in ("tmp", "labpress", ".cjs", "node"))


def test_every_module_without_a_file_survives_a_reload(open_console):
    code = """
import importlib, importlib.util, os, sys, numpy as np
def facts(module):
    spec = importlib.util.find_spec(module.__spec__.name)
    return spec.origin, spec.submodule_search_locations, module.__file__, module.__doc__
kept = [m for m in sys.modules.values() if m.__spec__ and m.__spec__.has_location]
before = {m: facts(m) for m in kept if not os.path.exists(m.__file__)}
harmed = [m for m in before if facts(importlib.reload(m)) != before[m]]
"""
    value = "np in before, harmed, np.linalg.inv([[2]]).item()"
    assert open_console().ask(value, code) == "(True, [], 0.5)"


def test_lapack_can_be_found_and_reloaded_before_it_has_arrived(open_console):
    console = open_console()
    code = "import importlib.util, numpy as np"
    assert console.ask(f"importlib.util.find_spec({LAPACK!r}).name", code) == LAPACK
    assert "lapack" not in console.packs
    code = "importlib.reload(np.linalg._umath_linalg)"
    assert console.ask("np.linalg.inv([[2]]).item()", code) == "0.5"


def test_a_module_can_be_imported_anew(open_console):
    code = """
import importlib, sys
del sys.modules["json"], sys.modules["dataclasses"]
import json, dataclasses, numpy
importlib.reload(numpy)
import numpy.fft
"""
    value = "json.dumps([1]), dataclasses.is_dataclass(1), numpy.fft.fft([1]).item()"
    assert open_console().ask(value, code) == "('[1]', False, (1+0j))"
