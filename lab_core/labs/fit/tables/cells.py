"""What one cell holds: nothing, a number in some spelling, or text."""

import re
from typing import Literal, NamedTuple

type Mark = Literal[".", ","]  # the decimal mark

LONGEST_NUMBER = 400  # characters; 1e308 written out in full is shorter
# No value, as programs write it: signs alone, NA, NaN or null, or a spreadsheet's error.
GAP = re.compile(r"(?i)[^\w`]*((n\W?[ad]|nan|null|none|nil|missing)\W*)?|\\N|#\S+[!?]|#NV|Err:\d+")

PLAIN_FORMS = {0xFF01 + i: 0x21 + i for i in range(94)}  # full-width characters
PLAIN_FORMS |= dict.fromkeys(map(ord, "−–"), ord("-"))
PLAIN_FORMS |= dict.fromkeys(map(ord, "\u00a0\u2009\u202f’'"), ord(" "))  # between thousands

NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$£¥₠-₿]?) ?(?P<inner_sign>[-+]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9., ]*[0-9])?\.?)(?:[eEdD](?P<exponent>[-+]?[0-9]+))?"
    r"(?P<last_sign>-?) ?(?P<unit>(?:[%‰°℃$£¥₠-₿]|[^\W\d_²³])(?:[^\W\d_]|[/·°]){0,9})?"
)
DIGITS = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}(([{group} ])\d{{3}})(\3\d{{3}})*)(\{mark}\d*)?")
    for mark, group in ((".", ","), (",", "."))
}


class Number(NamedTuple):
    """A cell's value under each decimal mark that suits it: 1,234 has two, 1,5 has one."""

    values: dict[str, float]
    unit: str


def is_gap(cell: str) -> bool:
    return bool(GAP.fullmatch(cell.strip()))


def read_number(cell: str) -> Number | None:
    text = cell.strip()
    if len(text) > LONGEST_NUMBER:
        return None
    if not text.isascii() or "'" in text:
        text = text.translate(PLAIN_FORMS).strip()
    if text[:1] == "(" and text[-1:] == ")":  # an accountant's negative
        text = "-" + text[1:-1]
    parts = NUMBER.fullmatch(text)
    if not parts:
        return None
    sign, digits = parts["sign"] + parts["inner_sign"] + parts["last_sign"], parts["digits"]
    if len(sign) > 1:
        return None
    values = {}
    for mark, group in ((".", ","), (",", ".")):
        if DIGITS[mark].fullmatch(digits) and not (parts["exponent"] and group in digits):
            plain = digits.replace(group, "").replace(" ", "").replace(",", ".")
            values[mark] = float(f"{sign}{plain}e{parts['exponent'] or 0}")
    return Number(values, parts["currency"] + (parts["unit"] or "")) if values else None


def readings(cell: str) -> dict[str, float]:
    return number.values if (number := read_number(cell)) else {}


def is_text(cell: str) -> bool:
    return not is_gap(cell) and not read_number(cell)


def is_word(cell: str) -> bool:
    """Text that is no slip in a number, as "<5" and "l.5" are: "Slope", "R2", "Итого:"."""
    return bool(re.match(r"\W*[^\W\d](\w|\D*$)", cell.strip())) and is_text(cell)
