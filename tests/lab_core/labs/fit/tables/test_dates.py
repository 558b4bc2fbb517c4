"""Dates that are written like numbers get a question, and numbers get none."""

from datetime import datetime, timedelta
from random import Random

import pytest

from lab_core.labs.fit.tables.dates import are_dates
from lab_core.labs.fit.tables.errors import TableError
from tests.tables import read

DAYS = ["{0.day}.{0.month}", "{0.month}.{0.day}", "{:%y%m%d}", "{:%d%m%y}", "{:%d%m%Y}"]
TIMES = ["{:%H%M}", "{0.hour}.{0:%M}", "{:%H%M%S}", "{:%Y%m%d%H%M}", "{:%Y%m%d%H%M%S}"]


@pytest.mark.parametrize("form", DAYS)
@pytest.mark.parametrize("days", [1, 2, 7])
def test_days_across_the_end_of_any_month(form, days):
    for month in range(1, 25):
        turn = datetime(2023 + month // 12, month % 12 + 1, 1)
        cells = [form.format(turn + timedelta(days * k)) for k in range(-5, 5)]
        assert are_dates(cells), cells


@pytest.mark.parametrize("form", TIMES)
@pytest.mark.parametrize("minutes", [1, 15, 30])
def test_times_across_the_hour(form, minutes):
    hour = datetime(2024, 3, 1, 14)
    assert are_dates([form.format(hour + timedelta(minutes=minutes * k)) for k in range(-4, 4)])


def test_months_of_a_year():
    assert are_dates([f"2023.{month}" for month in range(1, 13)])


def test_measurements_and_even_steps_are_numbers():
    random = Random(0)
    for _ in range(1000):
        count, low = random.randrange(4, 30), random.choice([1, 5, 1000, 1990, 110_000])
        step, digits = random.choice([0.1, 0.25, 1, 5, 50]), random.choice([0, 1])
        even = [low + step * k for k in range(count)]
        for values in (even, [random.uniform(low, 2 * low) for _ in even]):
            assert not are_dates([f"{value:.{digits}f}" for value in values]), values


def table(name, cells):
    return f"{name};y\n" + "".join(f"{cell};{i * i % 7},5\n" for i, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Datum", ["1.3", "2.3", "3.3", "4.3"]),
        ("date (d.m)", ["5.3", "19.3", "2.4"]),
        ("Month", ["2023.1", "2023.2", "2023.3"]),
        ("Дата", ["240301", "240302", "240305"]),
        ("t", ["22.3", "25.3", "29.3", "2.4", "9.4"]),
        ("t", ["9.4", "2.4", "29.3", "25.3", "22.3"]),
        ("t", [f"{day}.{month}" for month in (3, 4) for day in range(1, 31) for _ in range(10)]),
    ],
)
def test_the_reader_is_asked(name, cells):
    with pytest.raises(TableError, match="seems to hold dates"):
        read(table(name, cells))
    pairs = read(table(name, cells), no_dates=True, doubtful="keep")
    assert pairs.x.tolist() == [*map(float, cells)]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("dose", ["1.3", "2.3", "3.3", "4.3"]),
        ("daylight", ["8.3", "9.1", "10.4"]),
        ("day", ["0.5", "1.5", "2.5"]),
        ("day", ["1", "2", "3"]),
        ("Date", ["45301", "45302", "45340"]),  # a spreadsheet's count of days
    ],
)
def test_numbers_that_step_as_they_seem_to_are_fitted(name, cells):
    assert read(table(name, cells)).x.tolist() == [*map(float, cells)]
