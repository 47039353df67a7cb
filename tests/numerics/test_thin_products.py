import numpy as np
import pytest

from regreport.numerics import thin_products


@pytest.fixture(params=[False, True], ids=["whole", "blocks"], autouse=True)
def either_processor(request, monkeypatch):
    monkeypatch.setattr(thin_products, "_ARE_BLOCKS_QUICK", request.param)


def whole_numbers(*shape):
    """Their sums of products are exact in any order."""
    return np.random.default_rng(sum(shape)).integers(-9, 10, shape).astype(float)


@pytest.mark.parametrize(("few", "many"), [(1, 0), (1, 5), (7, 700), (12, 333)])
def test_few_by_many(few, many):
    left, right = whole_numbers(3, few, 400), whole_numbers(3, many, 400)
    assert np.array_equal(thin_products.few_by_many(left, right), left @ right.mT)


@pytest.mark.parametrize("shape", [(3, 2048), (37, 5000), (65, 2100)])
def test_cross_products(shape):
    rows = whole_numbers(*shape)
    assert np.array_equal(thin_products.cross_products(rows), rows @ rows.T)


def test_rough_cosines_are_close_upper_bounds():
    few, many = whole_numbers(5, 300), whole_numbers(130, 300)
    exact = np.abs(few @ many.T) / np.linalg.norm(many, axis=1)
    excess = thin_products.RoughCosines(many).bounds(few) - exact
    assert excess.min() >= 0
    assert (excess / np.linalg.norm(few, axis=1)[:, None]).max() < 1e-4
