"""Whole numbers in the page come out as they do here, where NumPy's default has 64 bits."""

import json

import numpy as np
import pytest

SET_UP = """\
import csv, io, random, sys
import numpy as np
n = np.arange(100_000)
big = np.array([50_000, -70_000, 3])
one = big[0]
square = np.array([[1, 1], [1, 0]])
class Column:
    def __init__(self, values): self.values = values
    def __array__(self, dtype=None, copy=None): return self.values
def cast(values): return np.concatenate([values], dtype=int, casting="unsafe")
def legacy(): return np.random.RandomState(1)
def plain(value): return np.asarray(value).tolist()
"""
SAME = """\
n.sum()
np.sum(n.reshape(2, -1), axis=1, keepdims=True)
n.sum(where=n % 2 == 0, initial=7), n.sum(dtype=int), np.add.reduceat(n, [0, 5])
np.cumsum(n)[-1], n.cumsum()[-1], np.cumsum(np.bincount(n % 3) * 60_000)
np.prod(range(1, 15)), np.prod([10_000] * 4), np.arange(1, 21).cumprod()[-1]
np.full(70_000, 65_535, np.uint16).sum(), np.full(70_000, 32_767, np.int16).sum()
big**2, big**3, big * big, big[::-1] * big, np.square(big), np.power(big, 2)
2 ** np.arange(70), 1 << np.arange(63)
np.power(10, 12), np.multiply(100_000, 100_000), np.add([2**31 - 1], [True])
np.abs(-(2**70)), np.square(2**70), np.negative(2**40), np.square(10**6)
np.array([2**31 - 1]) + 1, np.array([-(2**31)]) - 1, np.array([-(2**31)]) * -1
np.array([2**31 - 2]) + 1, np.array([46_340]) ** 2, np.array([46_341]) ** 2
big * 10**10, big + 2**32, big % 2**32, big // 2**32, big & 0xFFFF_FFFF
one * one, one**3, 10 ** big[2] ** 2 * 5, one << 20, 100_000 * one
one % 2**32, one * np.int16(9) ** 4 * 9
sum(n), sum(k**3 for k in n[:2000])
np.array(one) * np.array(one), np.ma.array(big) ** 2, np.ma.array(n).sum()
big.astype(">i8") ** 2, (np.zeros((0, 3), int) * big).shape == (0, 3)
big @ big, big.dot(big), np.dot(big, big), np.vdot(big, big)
np.inner(big, big), np.vecdot(big, big)
np.einsum("i,i", big, big), np.tensordot(big, big, 1), np.trace(np.diag(big * 30_000) + 10**9)
np.outer(big, big), np.multiply.outer(big, big), np.kron(big, big)
np.convolve(big, big), np.correlate(big, big, "full")
np.lcm(big, 99_991), np.polyval([1, 0, 0], big)
np.linalg.matrix_power(square, 80)
np.argsort(n)[-1] ** 2, (np.nonzero(n)[0] ** 2).max(), (n > 0).sum() ** 2
np.random.RandomState(1).randint(0, 10**6, 5) ** 2
np.array([1e10, -3.5]).astype(int), np.array([2**40]).astype("int"), np.array([1e10], dtype=int)
np.asarray(big * 1e6, dtype=int), np.array([2**40], int), np.linspace(0, 1e12, 3, dtype=int)
np.multiply(big, big, out=np.zeros(3)), np.multiply(big, big, np.zeros(3, np.int64))
np.array([200], np.uint8) * 2, np.array([2**31], np.uint32) * 3, np.array([30_000], np.int16) * 3
big / 7, big * 0.5, np.mean(n), np.array([2**70], object) * big
np.bincount(big[2:] * 2), np.repeat(big, big % 3), big.take(big % 3)
len([10**9] * one), len(one * (10**9,)), one + [2**31 - 1]
np.array(["2040-01-01"], "M8[ns]").astype(int), np.array([10**12], "m8[ms]").astype(int)
np.multiply(big, big, out=np.ones(3), where=big > 0)
np.multiply(big, big, out=big * 1, where=big == 3)
np.copyto(kept := big * 1, big * big, where=big == 3), kept
np.lcm.reduce(np.arange(1, 30)), np.lcm.outer(big, big + 1)
np.asanyarray(big * big, int), np.ascontiguousarray(big * big, int)
big ^ 0xDEAD_BEEF, 2**40 | one, 0xFFFF_FFFF & big, 10**10 // one, 2**40 % big
one + (2**31 - 50_001), one + (2**31 - 50_000), one * np.uint16(65_535), one + np.True_
abs(least := (-2) ** np.arange(32)), -least, least // -1, -least[-1], abs(least[-1]), -one
np.maximum(big, 10**10), np.minimum(10**10, big), np.clip(big, 10**10, None)
np.dot(Column(big), Column(big)), np.array(Column(big * big), dtype=int)
sum(np.clip(abs(big) * 30_000 | 1, 0, 2**31 - 1))
np.arange(3).cumsum().choose([1, 2, 3, 4])
np.round(1e10).astype(int), np.float32(1e10).astype("int"), (one * one).astype(int)
np.arange(0, 10**10, 10**9, dtype=int), np.arange(2**31 - 2, 2**31 + 2, 1, int)
np.arange(0.5, 4, dtype=int), np.arange(stop=3, dtype="int")
(image := np.full((300, 2), 200, np.uint8)).sum() ** 3, image.sum(0) ** 3, image.cumsum()[-1] ** 2
np.subtract.reduce([1 - 2**31, 5]), np.power.reduce([10, 12])
np.subtract.reduce(np.int8([-99, 99]))
cast([2**31 - 0.5, -(2**31) - 0.5]), cast(np.array([2**31 - 1, -(2**31)], np.int64))
cast(np.longdouble([2**31 - 0.5, -(2**31) - 0.5, 0, 1e-9]))
np.int_(big * 1e6), np.int_(10**10), np.int_(np.array(["2040"], "M8[s]")), np.int_("7"), np.int_()
np.dot(a=big, b=big), np.dot(big, b=big), big.dot(b=big), np.add.reduce(axis=0, array=n)
divmod(big, 10**10), divmod(10**10, one), divmod(np.array([-(2**31)]), -1), divmod(one, 7)
np.add.at(kept := big * 1, [0, 0], 10**9), np.multiply.at(kept, 1, 9), np.add.at(kept, [], 1), kept
np.add.at(kept := big * 1, [1, 1, 1], [2 * 10**9, 2 * 10**9, -2 * 10**9]), kept
np.fromstring("5000000000 7", int, sep=" "), np.fromstring("1,2", dtype=int, sep=",")
np.fromiter([2**40, 1], int), np.fromiter(iter=range(3), dtype=int), np.fromiter([0.5], float)
np.uint(abs(big)) ** 2, abs(big).astype("uint") * 10**6, np.uint(1) << 40, -np.uint(big)
np.array(["2040-01-01"], "M8[ns]").view(int), np.ones(2).view(dtype=int), big.view(int)
np.float32([1, 2]).view(np.dtype("i4")), np.arange(8, dtype="u1").view(np.zeros(1, "i4").dtype)
np.array(["2040-01-01"], "M8[ns]").view(np.dtype(int)), np.ones(2).view("int")
legacy().zipf(1.05, (2, 30)), legacy().zipf([1.02, 3], (20, 2)), legacy().zipf(a=1.5)
np.random.seed(2), np.random.zipf(1.1, 99), np.random.geometric(0.1, 5), np.random.rand()
np.random.default_rng(1).choice(9, 3, False), np.random.default_rng(1).choice(2**33, size=2)
np.isin(ids := np.arange(4) + 2**40, ids[1:3]), np.setdiff1d(ids, ids[:2])
np.isin(np.uint32([2**31, 2**31 + 1]), np.uint32([2**31])), np.add(big * big, 1, dtype=int)
np.array(["9000000001", "3"]).astype(int), np.array(["-9000000001"], int), np.array(["3"], int)
np.array([2**40], object).astype(int), np.vectorize(lambda k: 10 ** int(k))(np.arange(12))
np.loadtxt(io.StringIO("9000000001 3"), int), np.loadtxt(["1,2"], dtype=int, delimiter=",")
np.genfromtxt(["9000000001 a", "3 b"], None), np.genfromtxt(["9000000001 3"], int)
np.where(big > 0, big, 10**10), np.where(big > 0, 10**10, 0), np.select([big > 0], [big], 2**40)
np.insert(big, 0, 10**10), np.pad(big, 1, constant_values=10**10), np.full_like(big, 2**40)
np.vander(big, 4), np.vander([2000, 2010], 4), np.cross(big, big[::-1]), np.gcd(big, 10**10)
np.histogram([1, 1, 1], 2, weights=abs(big) * 30_000)[0], np.fmod(big, 10**10)
np.full(3, 1e10, dtype=int), np.full(2, sys.maxsize, int), np.full(2, 7, int)
legacy().randint(10**9, 10**10, 3), legacy().randint(2**32), legacy().choice(10**10, 2)
np.random.default_rng(1).integers(10**12, size=2, dtype=int), legacy().randint(9, size=3)
legacy().binomial(np.array([10, 20], np.int64), 0.5), legacy().binomial(n=9, p=0.5)
(wide := np.dtype("int64")) == int, wide != "int", wide == float, np.dtype("int16") == int
np.dtype(">i8") == int, np.dtype("q") == int, np.dtype("u8") == "int"
np.issubdtype(np.int64, int), np.issubdtype(np.int16, int), np.issubdtype(np.int64, float)
min(sys.maxsize, 5 * 10**9), random.Random(1).randrange(sys.maxsize), hasattr(sys, "maxint")
np.get_printoptions()["legacy"], str(np.polynomial.Polynomial([1, 2]))
eval(compile("sys.maxsize", "own.py", "eval")), (lambda: sys.maxsize)()
np.iinfo(int).max, np.iinfo("int").min, np.iinfo(np.int16).max
csv.field_size_limit(csv.field_size_limit(sys.maxsize)) > 10**9
random.Random(1).sample(range(10**10), 2), random.Random(1).choice(range(10**12, 0, -7))
"""


@pytest.mark.parametrize("code", SAME.splitlines())
def test_the_page_gives_what_64_bits_give(console, code):
    value, names = f"[*map(plain, [{code}])]", {}
    exec(SET_UP, names)
    assert console.ask(value, SET_UP) == str(eval(value, names))


UFUNCS = sorted(
    {
        ufunc.__name__
        for ufunc in vars(np).values()
        if isinstance(ufunc, np.ufunc) and {"q->q", "qq->q", "qq->qq"} & {*ufunc.types}
    }
    - {"reciprocal"}  # its value at 0 is the processor's
)
EVERY_WAY = """\
import json, numpy as np
def outcomes(f):
    chance = np.random.default_rng(0)
    for bits in [4, 15, 16, 17, 30, 31] * 3:
        a, b = np.array(chance.integers(-(2**bits), 2**bits, (2, 4)).tolist())
        if f in (np.power, np.left_shift, np.right_shift):
            a, b = abs(a) // 2, b % 9
        both = (a, b)[: f.nin]
        for way in (
            lambda: f(*both),
            lambda: f(*(each[0] for each in both)),
            lambda: f(*both, out=a.copy()),
            lambda: f.reduce([a, b]),
            lambda: f.accumulate(np.array([a, b])),
            lambda: f.reduceat(np.array([a, b]), [0]),
            lambda: f.outer(a, b),
            lambda: f.at(kept := a.copy(), [0, 1, 0, 3], *both[1:]) or kept,
        ):
            try:
                yield np.asarray(way()).tolist()
            except Exception as error:
                yield type(error).__name__
"""


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", UFUNCS)
def test_no_way_to_call_a_ufunc_is_wrong_in_silence(console, name):
    value, names = f"json.dumps([*outcomes(np.{name})])", {}
    exec(EVERY_WAY, names)
    here, there = json.loads(eval(value, names)), json.loads(console.ask(value, EVERY_WAY))
    assert there[::8] == here[::8]  # a plain call never refuses
    pairs = zip(there, here, strict=True)
    assert [(got, right) for got, right in pairs if got not in (right, "OverflowError")] == []


def test_what_fits_keeps_the_type_that_libraries_need_for_indices(console):
    value = (
        "{each.dtype == np.intp for each in (n + n, n.max(), n[:9].sum(), n[:9] @ n[:9], one * 2)}"
    )
    assert console.ask(value, SET_UP) == "{True}"


@pytest.mark.parametrize(
    "code",
    [
        "big *= big",
        "big **= 2",
        "big[:] = big * big",
        "big[0] = one * one",
        "big[0] = 1e10",
        "big[0] = np.float64(1e10)",
        "big[:] = one * one",
        "big[[0, 1]] = one * one",
        "big[big > 0] = np.float64(1e10)",
        "big[:2] = [one * one, 1]",
        "big[:2] = [1e10, 1]",
        "big += np.array([2**40])",
        "big += one * one",
        "np.copyto(big, np.int64(2**63 - 1))",
        "np.copyto(big, np.datetime64('2040-01-01', 'ns'), 'unsafe')",
        "np.cumsum(n, out=n)",
        "big[:] = np.ma.array(big * big)",
        "big[:] = np.full(3, 2**31, np.uint32)",
        "kind = big.view(np.recarray); kind *= kind",
        "cast(big * 1e6)",
        "cast(np.float32([2**31]))",
        "cast(np.longdouble([2**31]))",
        "cast(np.longdouble([-(2**31) - 1]))",
        "cast(big * 1e6 + 0j)",
        "cast(np.array([0, 0, -(2**31) - 1])[::2])",
        "cast(np.frombuffer(b'0' + np.int64(2**31).tobytes(), np.int64, offset=1))",
        "cast((big * big).astype('>u8'))",
        "np.add.at(big, [0, 0], 2 * 10**9)",
        "np.square.at(big, 0)",
        "legacy().geometric(1e-11)",
        "np.random.negative_binomial(10**10, 0.5, 3)",
        "legacy().hypergeometric(2 * 10**9, 2 * 10**9, 5, 9)",
        "np.random.default_rng().choice(2**33, 3, replace=False)",
        "np.concatenate([big * big, big], dtype=int)",
        "np.sum(big * 1e6, dtype=int)",
        "big.put(0, one * one)",
        "(big % 7).put(0, one * one)",
        "big.flat = big * big",
        "np.fill_diagonal(square, one * one)",
        "np.zeros(3, [('n', int)])['n'] = big * big",
        "np.ma.array(big)[:] = big * big",
        "np.round(np.array([2**31 - 1]), -1)",
    ],
)
def test_an_array_that_has_no_room_says_so(console, code):
    assert "OverflowError" in console.ask("big", SET_UP + code)


def test_dates_are_written_with_the_codes_that_linux_has(console):
    value = "datetime.datetime(2050, 1, 2, 15).strftime('%l:%M%P|%k|%-l|%^b|%%l|%-d|%#d|Q%q|%')"
    assert console.ask(value, "import datetime") == " 3:00pm|15|3|JAN|%l|2|02|Q%q|%"


def test_a_range_that_fits_takes_no_more_memory_than_its_own(console):
    code = "import tracemalloc\ntracemalloc.start()\nnp.arange(10**6, dtype=int)"
    value = "tracemalloc.get_traced_memory()[1] // 10**6, tracemalloc.stop()"
    assert console.ask(value, SET_UP + code) == "(4, None)"


def test_a_faulty_call_gets_the_error_of_numpy(console):
    assert "could not be broadcast" in console.ask("big * n", SET_UP)
    assert "negative integer powers" in console.ask("big ** -3", SET_UP)
    assert "Cannot cast" in console.ask("np.add(big * 1e6, 1, dtype=int)", SET_UP)
    assert "takes from 2 to 3" in console.ask("np.add()", SET_UP)
