"""A restored Python is as good as one that was started here."""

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


def test_a_readers_python_has_an_event_loop(open_console):
    code = "import asyncio; slept = asyncio.run(asyncio.sleep(0.01, 'woke'))"
    assert open_console(stateful=True).ask("slept", code) == "woke"


def test_nothing_of_the_building_machine_is_left(console):
    value = "sorted(os.environ.items()), sys.executable, sys.argv, sys.path, os.getcwd()"
    seen = console.ask(value, "import os, sys")
    assert "/project" in seen
    assert not any(word in seen for word in ("tmp", "labpress", ".cjs", "node"))
