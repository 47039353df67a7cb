import numpy as np
import pytest
import statsmodels.formula.api as smf

import regreport as rr
from tests.support import close, random_frame

pytestmark = pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.ModelWarning")


@pytest.fixture(scope="module")
def pupils():
    """Schools lie within sectors, and one cell of g by h is empty."""
    rng, data = np.random.default_rng(3), random_frame(240, 2)
    data = data.assign(school=rng.choice(list("abcdef"), 240), g=rng.choice(list("pqr"), 240))
    data["h"] = np.where(data["g"] == "r", "u", rng.choice(list("uv"), 240))
    return data.assign(
        sector=np.where(data["school"] < "d", "state", "church"), total=data.x0 + data.x1
    )


@pytest.mark.parametrize(
    "terms",
    [
        ["x0", "school", "sector"],
        ["sector", "school", "x0"],
        ["x0", "x1", "total", "g"],
        ["g", "h", "x0", "g:h"],
        ["x0", "school", "sector", "x0:school", "x0:sector"],
    ],
)
def test_type_two_tests_are_differences_of_fits_in_any_order(pupils, terms):
    def fitted(some):
        return smf.ols(f"y ~ {' + '.join(['1', *some])}", pupils).fit()

    found = rr.ols(f"y ~ {' + '.join(terms)}", pupils).anova(type=2)
    for term in terms:
        others = [t for t in terms if not {*term.split(":")} <= {*t.split(":")}]
        small, large = fitted(others), fitted([*others, term])
        assert found.loc[term, "df"] == small.df_resid - large.df_resid
        if found.loc[term, "df"]:
            close(found.loc[term, "sum_sq"], small.ssr - large.ssr, 1e-8)


def test_a_difference_is_given_where_the_means_are_not(pupils):
    data = pupils.assign(z=["m", "f"] * 120)
    fit, peer = rr.ols("y ~ z + g*h", data), smf.ols("y ~ z + g*h", data).fit()
    assert fit.means("z")["estimate"].isna().all()
    close(fit.contrasts("z").iloc[0, :2], [peer.params["z[T.m]"], peer.bse["z[T.m]"]])
    assert list(fit.contrasts("g")["estimate"].notna()) == [True, False, False]


def test_estimates_that_stand_in_for_another_are_named(pupils):
    fits = {"A": rr.ols("y ~ x0", pupils), "B": rr.ols("y ~ sector + x0 + school", pupils)}
    for name in "comparison", "model-2-coefficients":
        written = rr.report(fits).tables[name].to_bytes("md").decode()
        assert "estimates for sector and school depend on which" in written


def test_a_near_dependency_on_very_many_columns_is_whole():
    data = random_frame(2000, 1).assign(g=[f"g{k}" for k in range(125)] * 16)
    found = rr.ols("y ~ x0*g", data).report().results.models[0].collinearity
    vif = {row.term: row.vif for row in found.column_vif}[found.dependencies[0].column]
    assert 1 - 1e-9 <= found.dependencies[0].unexplained * vif <= 1.25
