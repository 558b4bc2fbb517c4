"""The kit's records, beside the frozen dataclasses that they stand in for."""

from dataclasses import KW_ONLY, FrozenInstanceError, dataclass, field, replace
from itertools import combinations

import pytest

from lab_core.kit import Line, Rule
from lab_core.kit.record import record


def family(decorate):
    @decorate
    class Parent:
        a: int
        b: int = 2
        _: KW_ONLY
        c: int

        def __post_init__(self):
            object.__setattr__(self, "total", self.a + self.b + self.c)

    @decorate
    class Child(Parent):
        d: list = field(default_factory=list)
        _: KW_ONLY
        e: object = len
        c: int = 30

    return Parent, Child


def outcome(kind, values, options):
    try:
        return vars(kind(*values, **options))
    except TypeError:
        return "refused"


def test_every_way_to_call_one_gives_what_a_dataclass_gives():
    for ours, theirs in zip(family(record), family(dataclass(frozen=True)), strict=True):
        for count in range(6):
            for names in (each for size in range(7) for each in combinations("abcdez", size)):
                call = range(100, 100 + count), {name: ord(name) for name in names}
                assert outcome(ours, *call) == outcome(theirs, *call), call


def test_it_is_frozen_and_shares_no_default():
    _, child = family(record)
    one, other = child(1), child(1)
    assert one == other and one.d is not other.d and replace(one, b=5).total == 36
    with pytest.raises(FrozenInstanceError):
        one.a = 2
    with pytest.raises(FrozenInstanceError):
        del one.a


def test_a_plain_subclass_has_its_own_check_run():
    class Rising(Line):
        def __post_init__(self):
            raise ValueError("it falls")

    with pytest.raises(ValueError, match="it falls"):
        Rising([1, 2], [2, 1])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Line([1]), "Line needs y"),
        (lambda: Line([1], [1], "a", "red"), "Line takes x, y, label without a name"),
        (lambda: Line([1], [1], x=[2]), "each value only once"),
        (lambda: Rule(3), "Rule takes nothing without a name"),
        (lambda: Line([1], color="red"), "Line has no option 'color'; use x, y, label, colour"),
    ],
)
def test_a_wrong_call_names_its_fault(make, message):
    with pytest.raises(TypeError, match=message):
        make()
