import numpy as np

from regreport.numerics.double_double import DoubleDouble
from regreport.numerics.factor import factorise
from regreport.numerics.summary import Summary
from tests.support import close


def test_elimination_across_panels_agrees_with_householder_qr():
    columns = np.random.default_rng(0).standard_normal((80, 200))
    columns[50] = columns[3] - columns[40]
    factor = factorise(Summary.of(DoubleDouble(columns)), np.zeros(80))
    assert np.flatnonzero(~factor.kept).tolist() == [50]
    r = np.linalg.qr(columns[factor.kept].T, mode="r")
    kept = np.ix_(factor.kept, factor.kept)
    close(factor.r[kept], r * np.sign(r.diagonal())[:, None], 0, 1e-12)
    close(factor.inverse[kept] @ factor.r[kept], np.eye(79), 0, 1e-13)


def test_a_summary_in_doubles_is_refused_when_it_would_lose_digits():
    columns = np.random.default_rng(0).standard_normal((3, 200))
    assert factorise(Summary.of(columns), np.zeros(3)) is not None
    columns[2] = columns[1] + 1e-4 * columns[2]
    assert factorise(Summary.of(columns), np.zeros(3)) is None
