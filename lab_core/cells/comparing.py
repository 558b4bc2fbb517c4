"""Whether a cell gave in the page what it gave at build time. The page and `verify` ask here."""

import re
from base64 import b64decode
from collections.abc import Callable, Collection
from contextlib import suppress
from decimal import Decimal
from itertools import groupby, zip_longest
from operator import itemgetter
from os.path import commonprefix
from typing import Any, Literal, NamedTuple
from zlib import crc32

from lab_core.cells.outputs import DRAWN, PICTURES, PLAIN, RICH, Output
from lab_core.kit.figures.sketches import EMPTY, SKETCH, reconciled, sketch
from lab_core.kit.replies.causes import may_round
from lab_core.kit.replies.numerals import last_digit, without_integer_width, words_and_numbers

# What unittest, %time, %timeit and a table's `info` measure.
TIMINGS = re.compile(
    r"(?m)^(Ran \d+ tests? in |CPU times: |Wall time: |memory usage: (?=[\d.]+\+? \w+$)).*"
    r"|^.* per loop \(mean ± std\. dev\..*"
)
ASIDES = re.compile(r"(?m)^(The slowest run took|Compiler time:|Compiler :|Parser   :) \d.*\n")
PROFILE = re.compile(  # as %prun and cProfile print it, in the order of its times
    r"(?m)^ *\d+ function calls .*seconds$"
    r"(\n+( +(Ordered by:|List reduced|ncalls) | *[\d/]+( +\d+\.\d{3}){4} ).*)*"
)
MODULE = re.compile(r"<module '[^<>]*(<\.\.\.>[^<>]*)?>")  # with its file, which %whos shortens
SOUND = re.compile(r"data:audio/(?:x-)?wav;base64,([\w+/=]+)")
EMBEDDED = re.compile(r"(?<=;base64,)[\w+/=]{100,}")
SET = re.compile(r"(?<=\{)'[^'\n]*'(?:, '[^'\n]*')+(?=\})")  # of strings, whose order is chance
TYPE_CODE = re.compile(r"(?<='<[iu])[48](?=')")  # an integer's width, in a structured array
LAST_BITS = Decimal("1e-10")  # of a number's size
LAST_DIGIT = Decimal("1e-6")  # the most that one unit of the last printed digit may be of it
NOISE = Decimal("1e-18"), Decimal("1e-13")  # what is left of a zero, among numbers near 1

type Reply = dict[str, Any]


class Comparison(NamedTuple):
    verdict: Literal["identical", "agrees", "differs"]
    expected: str = ""  # the first output that differs, from the first line that does
    actual: str = ""
    zeros: tuple[tuple[Decimal, Decimal], ...] = ()  # unlike numbers that were both taken for zero


def comparable(reply: Reply, depth: str, removed: Collection[str] = ()) -> Reply:
    """How the run ended and, if `depth` is "output", the text of each kind that is not `removed`.

    Python's messages change with its version, and WebAssembly has no floating-point warnings.
    """
    kept: Reply = {key: reply[key] for key in ("ending", "passed") if key in reply}
    if "fault" in reply:
        kept["fault"] = {key: reply["fault"][key] for key in ("type", "line")}
    if depth == "output":
        shown = [each for each in reply["outputs"] if each["kind"] not in {"warning", *removed}]
        kept["outputs"] = [
            {"kind": kind, "text": _lasting("".join(map(_content, run)))}
            for kind, run in groupby(shown, itemgetter("kind"))
        ]
    return kept


def compare(
    expected: Reply, actual: Reply, clues: Collection[str] = (), slack: int = 1
) -> Comparison:
    """Two comparable replies agree if they differ only by rounding, or in an integer's width.

    Nothing in its digits tells a tiny quantity from what rounding leaves of a zero. So one passes
    for that only if the `clues` show arithmetic that machines round differently, and is then named.
    With `slack`, rounding may make up that many times more of a number's size.
    """
    if expected == actual:
        return Comparison("agrees" if SKETCH.search(str(expected)) else "identical")
    if (endings := (_ending(expected), _ending(actual)))[0] != endings[1]:
        return Comparison("differs", *endings)
    nothing = {"kind": "", "text": ""}
    pairs = zip_longest(expected.get("outputs", ()), actual.get("outputs", ()), fillvalue=nothing)
    zeros: list[tuple[Decimal, Decimal]] = []
    rounds = may_round(clues)

    def near(one: Decimal, other: Decimal) -> bool:
        if _near(one, other, slack):
            return True
        zeros.append((one, other))
        return rounds and all(each == 0 or NOISE[0] < abs(each) < NOISE[1] for each in (one, other))

    for wanted, found in pairs:
        if wanted["kind"] != found["kind"] or not _alike(wanted["text"], found["text"], near):
            texts = [wanted["text"], reconciled(wanted["text"], found["text"])]
            same = commonprefix(texts).rfind("\n") + 1  # noqa: RUF071
            return Comparison("differs", texts[0][same:], texts[1][same:])
    return Comparison("agrees", zeros=tuple(zeros))


def _lasting(text: str) -> str:
    """Without what tells only of the machine that ran it."""
    text = TIMINGS.sub(r"\1…", ASIDES.sub("", text))
    return MODULE.sub("<module>", PROFILE.sub("…", text))


def _content(output: Output) -> str:
    """The form of a bundle that the page shows. A picture is known by its checksum.

    A figure is known by what it draws, and a sound by its samples.
    """
    kind = next(kind for kind in (*RICH, PLAIN) if kind in output["data"])
    text: str = output["data"][kind]
    if (drawn := output.get("metadata", {}).get(kind, {}).get(DRAWN)) is not None:
        text = f"A figure {EMPTY}\n{drawn}"
    elif kind in PICTURES:
        text = _checksum(kind, text)
    elif kind != PLAIN:
        text = EMBEDDED.sub(lambda data: _checksum("", data[0]), SOUND.sub(_samples, text))
    return f"{text}\n" if output["kind"] == "value" else text


def _checksum(kind: str, text: str) -> str:
    return f"<{kind} {crc32(text.encode())}>"


def _samples(sound: re.Match[str]) -> str:
    """Rounding may move a sample by one step of its 65,536."""
    with suppress(ValueError, TypeError):
        return sketch(memoryview(b64decode(sound[1])).cast("h"), precision=2e-5)
    return sound[0]


def _ending(reply: Reply) -> str:
    fault = "{type} at line {line}".format_map(reply["fault"]) if "fault" in reply else ""
    passed = {True: "passed", False: "did not pass", None: ""}[reply.get("passed")]
    return " ".join(filter(None, [reply.get("ending") or reply.get("error"), fault, passed]))


def _alike(expected: str, actual: str, near: Callable[[Decimal, Decimal], bool]) -> bool:
    if SKETCH.findall(expected) != SKETCH.findall(actual := reconciled(expected, actual)):
        return False
    expected, actual = SKETCH.sub("", expected), SKETCH.sub("", actual)
    expected, actual = (SET.sub(_in_order, text) for text in (expected, actual))
    wanted, found = (TYPE_CODE.sub("", without_integer_width(text)) for text in (expected, actual))
    (words, numbers), (other_words, other_numbers) = map(words_and_numbers, (wanted, found))
    if wanted == found or len(numbers) != len(other_numbers):
        return wanted == found
    if str(numbers) == str(other_numbers) and (wanted, found) == (expected, actual):
        return False  # spaces may differ only where NumPy had cause to pad or wrap anew
    same_words = ["".join(w.split()) for w in words] == ["".join(w.split()) for w in other_words]
    return same_words and all(map(near, numbers, other_numbers))


def _in_order(members: re.Match[str]) -> str:
    return ", ".join(sorted(re.findall("'[^']*'", members[0])))


def _near(one: Decimal, other: Decimal, slack: int) -> bool:
    gap, size, digit = abs(one - other), max(abs(one), abs(other)), last_digit(one, other)
    if gap == 0 or digit == 1:  # whole numbers are not rounded
        return gap == 0
    return gap <= LAST_BITS * slack * size or gap <= min(digit, LAST_DIGIT * slack * size)
