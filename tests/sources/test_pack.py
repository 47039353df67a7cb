import numpy as np
import pytest
import statsmodels.formula.api as smf

import regreport as rr
from regreport.sources.pack import Pack
from tests.support import close, random_frame


def test_a_pack_that_was_given_up_is_never_read_again():
    pack = Pack({"a": np.ones(3), "b": np.arange(3.0)}, 3)
    assert pack.view(["b", "a"]) is None
    assert pack.surrender(["b"], 3, 0) is None
    close(pack.surrender(["b"], 1, 1)[1], [0, 1, 2])
    assert pack.view(["b"]) is None


@pytest.mark.parametrize("terms", ["x0 + x1 + x2", "0 + x2 + x0", "x0 + I(x1*x1)", "g + x0 + x1"])
def test_fitting_in_a_pack_leaves_the_rows_as_they_were(terms):
    data = random_frame(40_000, 3).assign(g=["a", "b"] * 20_000)
    before = data.copy()
    fit, peer = rr.ols(f"y ~ {terms}", data, vcov="HC3"), smf.ols(f"y ~ {terms}", data).fit()
    close(fit.coefficients[["estimate", "std_error"]].T, [peer.params, peer.HC3_se], 1e-9)
    close(fit.observations()["fitted"], peer.fittedvalues, 1e-9)
    assert data.equals(before)
