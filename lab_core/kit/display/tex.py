"""Formulas in labels, which stand between dollar signs.

Nothing is a formula unless whoever draws the label vouches for it, so text stays text by default.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

type Voucher = Callable[[str, str], bool]  # whether this label's formula, with its signs, is TeX

# Money is not one: "$5 and $6", "$5-$6", "US$/CA$", "Price ($) or cost ($)", "$k/$M", "$5 (US$)".
FORMULA = (
    r"(?s)(?<![\\$])(?:(?<![A-Za-z0-9])\$|\$(?=[\\^_]))(?![\s$)\],/])"
    r"(?!\d[^$\\^_{=]*(?: [a-z]{2,} |[ (](?:US|CA|AU|NZ|HK)\$))"  # an amount and words
    r"((?:\\.|[^$\\])+)(?<![\s(\[/–—→])\$(?![$\d]|[-−.]\d)"
)

_vouchers: list[Voucher] = []


@contextmanager
def vouched(voucher: Voucher = lambda *_: True) -> Iterator[None]:
    """By default, for labels that can only be the author's. Never yield from inside it."""
    _vouchers.append(voucher)
    try:
        yield
    finally:
        _vouchers.pop()


def pieces(label: str) -> list[str]:
    """Text and TeX by turns. `\\$` is a plain dollar sign beside a formula."""
    if "$" not in label or not _vouchers:
        return [label]
    parts, end, start = [], 0, 0
    while found := re.compile(FORMULA).search(label, start):
        start = found.start() + 1
        if _vouchers[-1](label, found[0]):
            parts += [label[end : found.start()].replace("\\$", "$"), found[1]]
            start = end = found.end()
    return [*parts, label[end:].replace("\\$", "$")] if parts else [label]


def has_formula(label: str) -> bool:
    return "$" in label and len(pieces(label)) > 1


def label_text(label: object) -> str:
    """For a place that takes no markup, such as a menu, a file or what a screen reader says."""
    if "$" not in (text := str(label)):
        return text
    text, *rest = pieces(text)
    for tex, after in zip(rest[::2], rest[1::2], strict=True):
        text += as_unicode(tex) + after
    return text


def as_unicode(tex: str) -> str:
    from lab_core.kit.display.unicode_math import spelled  # most labs have no formula

    return spelled(tex)
