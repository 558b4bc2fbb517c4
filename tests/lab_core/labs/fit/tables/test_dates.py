"""Dates that are written like numbers get a question, and numbers get none."""

from datetime import datetime, timedelta
from random import Random

import pytest

from lab_core.labs.fit.tables.dates import are_dates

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
