"""What one cell holds: nothing, a number in some spelling, or text."""

import re
from typing import Literal, NamedTuple

type Mark = Literal[".", ","]  # the decimal mark

LONGEST_NUMBER = 400  # characters; 1e308 written out in full is shorter
MISSING = frozenset(
    ["", "-", "--", "---", "–", "—", ".", "..", "?", "na", "n/a", "n.a.", "<na>", "nan", "-nan"]
) | {"null", "none", "nil", "missing", "nd", "n.d.", "\\n"}
SPREADSHEET_ERROR = re.compile(r"#(N/A|NA|NV|[A-Z/0]+[!?])|Err:\d+")
WORD = re.compile(r"(?!(?i:inf|infinity)$)[^\W\d_]\D*|[rR]\^?2")

PLAIN_FORMS = {0xFF01 + i: 0x21 + i for i in range(94)}  # full-width characters
PLAIN_FORMS |= dict.fromkeys(map(ord, "−–"), ord("-"))
PLAIN_FORMS |= dict.fromkeys(map(ord, "\u00a0\u2009\u202f’'"), ord(" "))  # between thousands

NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$€£¥]?) ?(?P<inner_sign>[-+]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9., ]*[0-9])?\.?)(?:[eEdD](?P<exponent>[-+]?[0-9]+))?"
    r"(?P<last_sign>-?) ?(?P<unit>(?:[%‰°℃$€£¥]|[^\W\d_²³])(?:[^\W\d_]|[/·°]){0,9})?"
)
DIGITS = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}(([{group} ])\d{{3}})(\3\d{{3}})*)(\{mark}\d*)?")
    for mark, group in ((".", ","), (",", "."))
}


class Number(NamedTuple):
    """A cell's value under each decimal mark that suits it: 1,234 has two, 1,5 has one."""

    values: dict[str, float]
    unit: str


def is_missing(cell: str) -> bool:
    cell = cell.strip()
    return cell.lower() in MISSING or bool(SPREADSHEET_ERROR.fullmatch(cell))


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
        if DIGITS[mark].fullmatch(digits):
            plain = digits.replace(group, "").replace(" ", "").replace(",", ".")
            values[mark] = float(f"{sign}{plain}e{parts['exponent'] or 0}")
    return Number(values, parts["currency"] + (parts["unit"] or "")) if values else None


def is_rule(cells: list[str]) -> bool:
    """A line drawn under a header, as in Markdown."""
    return all(re.fullmatch(r"([-=:]{3,}|:-|-:)?", cell) for cell in cells)


def is_label(cell: str) -> bool:
    return not is_missing(cell) and not read_number(cell)


def is_word(cell: str) -> bool:
    """A label that is no date, serial number or slip in a number: "Slope", "R2", "Итого:"."""
    return bool(WORD.fullmatch(cell.strip())) and is_label(cell)
