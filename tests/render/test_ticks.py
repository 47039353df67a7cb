import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regreport.render.ticks import choices


def day(text):
    return float(np.datetime64(text).astype(int))


@pytest.mark.parametrize(
    ("first", "last", "labels"),
    [
        ("1973-04-25", "1973-10-05", [f"1973-{month:02}" for month in range(5, 11)]),
        ("1999-06-01", "2003-02-01", ["2000", "2001", "2002", "2003"]),
        ("2020-03-02", "2020-03-06", [f"2020-03-{date:02}" for date in range(2, 7)]),
    ],
)
def test_dates_are_marked_on_the_calendar(first, last, labels):
    ticks = next(choices(day(first), day(last), 6, "date"))
    assert ticks.labels == labels
    assert ticks.places == [day(np.datetime64(label, "D")) for label in labels]


@given(st.floats(-8e5, 3e6), st.floats(1e-4, 2e6))
def test_every_span_of_dates_has_ticks_within_it(low, span):
    found = [*choices(low, low + span, 6, "date")]
    assert len(found[0].places) >= 2
    assert all(low <= place <= low + span for ticks in found for place in ticks.places)


def test_part_of_a_day_is_marked_with_times():
    noon = day("2024-03-01") + 0.5
    assert next(choices(noon, noon + 0.11, 3, "date")).labels == ["12:00", "13:00", "14:00"]
    seconds = next(choices(noon - 1e-6, noon + 25 / 86_400, 3, "date"))
    assert seconds.labels == ["12:00:00", "12:00:10", "12:00:20"]


def test_only_years_lose_their_separator():
    assert next(choices(0, 6100, 4, "linear")).labels == ["0", "2,000", "4,000", "6,000"]
    assert next(choices(1975, 2025, 3, "linear")).labels == ["1980", "2000", "2020"]
    assert next(choices(2019, 2020, 2, "linear")).labels == ["2019", "2019.5", "2020"]
