"""Saving a Python's state, and going back to it."""

import pytest

CHANGES = """
import ctypes, js, os, numpy as np
os.chdir("data")
os.remove("raw.bin")
os.makedirs("made/deep")
log.write(b"++")
with open("größe.csv", "r+b") as file:
    file.write(b"overwritten")
held = [js.Object.new() for _ in range(2000)]
kept.mark = np.random.default_rng(1).integers(9).item(), np.linalg.det(np.eye(2)).item()
"""
SEEN = """(
    os.getcwd(), sorted(os.listdir("/project/data")), open("/project/data/größe.csv", "rb").read(),
    open("/project/log").read(), log.tell(), os.lseek(log.fileno(), 0, 1), vars(kept),
    "numpy.random" in sys.modules, js.Object.keys(js.Object.new()).length,
)"""


@pytest.fixture
def reader(open_console):
    console = open_console(stateful=True, startWith=["numpy-random", "numpy-rest", "python-rest"])
    console.states = lambda *values: console.page.evaluate("v => python.states(...v)", values)
    start = "import js, os, sys, types; kept = types.SimpleNamespace(); log = open('log', 'wb', 0)"
    console.ask(code=f"{start}; log.write(b'-')")
    console.states("save", 0, 0)
    return console


def test_memory_files_handles_and_libraries_go_back_and_forth(reader):
    before = reader.ask(SEEN)
    after = reader.ask(SEEN, CHANGES)
    assert "overwritten" in after and "'-++', 3, 3, {'mark': (4, 1.0)}, True" in after
    reader.states("save", 1, 1)
    for _ in range(3):
        assert reader.states("restore", 0) == 0
        assert reader.ask(SEEN) == before
        assert reader.ask(SEEN, CHANGES) == after  # with the libraries linked anew
        assert reader.states("restore", 5) == 1
        assert reader.ask(SEEN, "np.random.default_rng().random(), np.linalg.inv([[2]])") == after
    assert reader.states("unlinked") >= 3 * 5  # by which the page knows when to start afresh
    reader.states("forget", 0)
    assert reader.states("restore", 5) == 0


def test_a_state_with_an_open_pipe_is_not_saved(reader):
    assert reader.ask("len(ends)", "ends = os.pipe()") == "2"
    reader.states("save", 1, 1)
    assert reader.states("restore", 1) == 0


def test_the_states_that_save_least_time_make_room(reader):
    for depth, cost in enumerate([1, 1000, 1001, 1002, 1003], 1):
        assert reader.ask("len(big)", f"big = None; big = bytes([{depth}]) * 90_000_000").isdigit()
        reader.states("save", depth, cost)
    assert [reader.states("restore", depth) for depth in range(6)] == [0, 0, 2, 2, 2, 5]
    assert reader.ask("big[-1]") == "5"
