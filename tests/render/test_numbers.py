import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regreport.document.text import Number
from regreport.render.numbers import split_at_point, write, write_column


@pytest.mark.parametrize(
    ("number", "written"),
    [
        (Number(None), "—"),
        (Number(-0.0), "0"),
        (Number(-1.23456), "−1.235"),
        (Number(9.99996), "10.00"),
        (Number(71414.2), "71,414"),
        (Number(5.13339e-39, digits=3), "5.13 × 10⁻³⁹"),
        (Number(-1000 * math.log(10) + math.log(2), "logarithm", 3), "2.00 × 10⁻¹⁰⁰⁰"),
        (Number(1.002116818, resolution=0.00043), "1.00212"),
        (Number(2024, "plain"), "2024"),
        (Number(0.9999999, "share"), "0.9999999"),
        (Number(0.00002, "share"), "2.0 × 10⁻⁵"),
        (Number(0.99999, "percent"), ">99.9%"),
        (Number(1e-300, "p"), "<0.001"),
        (Number(-1e-9, "correlation"), "0.000"),
        (Number(19723, "date"), "2024-01-01"),
    ],
)
def test_write(number, written):
    assert write(number).replace("\xa0", " ") == written


def test_a_column_shares_its_decimals():
    assert write_column([Number(19.787), Number(-0.8249), Number(None)]) == [
        "19.787",
        "−0.825",
        "—",
    ]
    assert split_at_point("−1,234.5") == ("−1,234", ".5")


@settings(max_examples=300)
@given(st.lists(st.tuples(st.floats(1e-12, 1e12), st.none() | st.floats(1e-12, 1e12)), min_size=1))
def test_no_value_in_a_column_reads_as_zero(pairs):
    for written in write_column([Number(-value, resolution=error) for value, error in pairs]):
        assert written.strip("−0.,")
