from charset_normalizer import __version__

from builder.runtime.interpreter import finished_packs

LATER = {"python-rest", "numpy-rest", "numpy-random", "lapack", "east-asian", "unicode-names"}
COUNTED = """
runs = globals().get("runs", 0) + 1
def draw():
    import numpy as np, tomllib
    return np.linalg.solve(np.eye(1), [2.0]).item(), int(np.random.default_rng(1).integers(1))
drawn = draw()
"""
EAST_ASIAN = """
import zlib
text, checksum = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x30000)])), 0
for codec in "gbk gb18030 big5hkscs cp950 cp932 euc_jp euc_jis_2004 iso2022_jp_2 cp949".split():
    data = text.encode(codec, "ignore")
    checksum = zlib.crc32(data + data.decode(codec, "replace").encode(), checksum)
"""
NAMES = """
from unicodedata import lookup, name
named = [c for c in map(chr, range(0x110000)) if name(c, "") and lookup(name(c)) == c]
"""


def test_each_later_pack_waits_for_an_import_that_needs_it(open_console):
    console = open_console()
    everyday = "import numpy as np, dataclasses, html, urllib.parse, csv"
    assert console.ask("np.median(np.unique([3, 1, 1]))", everyday) == "2.0"
    assert "No module named 'nothing'" in console.ask(code="import nothing")
    assert not console.packs & {*LATER, "python-common"}

    assert console.ask("np.polyfit([0, 1], [1, 3], 1).round()") == "[2. 1.]"
    assert console.packs & LATER == {"lapack"}


def test_a_compiled_module_arrives_with_all_that_it_imports(open_console):
    console = open_console()
    text = "'Größe;Maß für Äpfel und Öl'.encode('utf-16')"
    value = f"charset_normalizer.from_bytes({text}).best().encoding, charset_normalizer.__version__"
    assert console.ask(value, "import charset_normalizer") == f"('utf_16', '{__version__}')"
    assert console.packs & LATER == {"python-rest", "east-asian", "unicode-names"}


def test_the_tables_that_left_the_snapshot_come_back_whole(open_console):
    console, native = open_console(), {}
    exec(EAST_ASIAN, native)
    assert console.ask("checksum", EAST_ASIAN) == str(native["checksum"])
    assert console.packs & LATER == {"python-rest", "east-asian"}
    assert console.ask(r"'\N{ZOMBIE}\N{LATIN CAPITAL LETTER GHA}'") == "🧟Ƣ"
    assert console.ask("len(named)", NAMES) == "148853"  # all of Unicode 16 but Tangut's ideographs


def test_a_table_is_written_again_after_going_back(open_console):
    console = open_console(stateful=True, startWith=["east-asian"])
    console.ask()
    console.page.evaluate("python.states('save', 0, 0)")
    assert console.ask(code="import unicodedata").startswith("CutShort")
    for _ in range(2):
        console.page.evaluate("python.states('restore', 0)")
        assert (
            console.ask("unicodedata.name('θ')", "import unicodedata") == "GREEK SMALL LETTER THETA"
        )


def test_the_tables_are_not_in_the_snapshot():
    """After an upgrade of Pyodide, builder/making/tables.py needs their new addresses."""
    packs = finished_packs("interpreter").packs
    assert packs["east-asian"]["size"] + packs["unicode-names"]["size"] > 1_000_000


def test_a_request_that_runs_again_is_seen_once(open_console):
    code = """
def steps():
    yield "before"
    try:
        import tomllib
    except BaseException:
        yield "swallowed"
    yield "after"
"""
    seen = open_console().page.evaluate(
        """async (code) => {
            const seen = [];
            const onPartial = (text) => seen.push(text);
            seen.push(await python.ask({code, steps: "steps()", value: "1"}, {onPartial}));
            return seen;
        }""",
        code,
    )
    assert seen == ["before", "after", "1"]


def test_stateful_code_never_runs_again_unasked(open_console):
    console = open_console(stateful=True)
    assert console.ask(code=COUNTED).startswith("CutShort")
    assert console.ask("runs") == "1"


def test_an_import_that_was_cut_short_ends_whole(open_console):
    assert open_console().ask("labs.halves.first.value", "import labs.halves") == "1"


def test_no_module_that_ships_imports_one_that_was_left_out(console):
    code = """
import importlib, pathlib, charset_normalizer, numpy.fft, numpy.random, tomllib
left_out = {"_pyio", "_pyrepl", "ftplib", "mailbox", "smtplib", "wsgiref", "xmlrpc", "http.server"}
broken = []
files = pathlib.Path(tomllib.__path__[0]).parent.rglob("*.pyc")
names = [str(file).split("/", 3)[3].removeprefix("site-packages/")[:-4] for file in files]
assert len(names) > 300
for name in [name.removesuffix("/__init__").replace("/", ".") for name in names]:
    if not name.endswith(("__main__", "antigravity", "this")):
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            if {error.name, error.name.partition(".")[0]} & left_out:
                broken.append(name)
        except Exception:  # as in stock Pyodide: for another system, or needs the network
            pass
"""
    assert console.ask("broken", code) == "[]"


def test_numpys_version_is_known_before_any_more_of_it_arrives(open_console):
    assert (
        open_console().ask("version('numpy')", "from importlib.metadata import version") == "2.6.0"
    )


def test_all_of_numpy_works(console):
    code = """
import numpy as np, importlib.metadata
np.testing.assert_allclose(np.fft.ifft(np.fft.fft([1, 2])), [1, 2])
np.testing.assert_allclose(np.polynomial.Legendre.fit([0, 1], [1, 3], 1)(2), 5)
np.testing.assert_allclose(np.linalg.svd(np.diag([3, 4])).S, [4, 3])
assert np.ma.masked_less([1, 5], 2).mean() == 5
assert np.random.RandomState(0).randint(10) == 5
assert "Return evenly spaced" in np.arange.__doc__
exec("from numpy import *", {})
"""
    assert console.ask("importlib.metadata.version('numpy')", code) == "2.6.0"
