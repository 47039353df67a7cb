from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from regreport.numerics.double_double import DoubleDouble, inner_products

values = st.floats(1e-30, 1e30)


def exact(number):
    return Fraction(float(number.high)) + Fraction(float(number.low))


@given(values, values, values)
def test_arithmetic_keeps_30_digits(a, b, c):
    product = (DoubleDouble(a) + b) * c
    expected = (Fraction(a) + Fraction(b)) * Fraction(c)
    assert abs(exact(product) / expected - 1) < 1e-30
    assert abs(exact(product.inverse_sqrt()) ** 2 * expected - 1) < 1e-30


@given(st.integers(0, 1000), st.sampled_from([1, 5, 2100]))
def test_inner_products_keep_30_digits(seed, length):
    rng = np.random.default_rng(seed)
    rows = DoubleDouble(rng.uniform(0.9, 1, (2, length))) * np.array([[np.pi], [1e-20]])
    expected = sum(exact(rows[0, k]) * exact(rows[1, k]) for k in range(length))
    assert abs(exact(inner_products(rows, rows)[0, 1]) / expected - 1) < 1e-30
    assert abs(exact(inner_products(rows[:1], rows[1:])[0, 0]) / expected - 1) < 1e-30
