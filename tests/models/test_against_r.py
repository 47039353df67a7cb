import pytest

import regreport as rr
from tests.reference.datasets import load
from tests.support import close, reference

# R 4.2 leaves the offset in the fitted values when it computes these.
WITHOUT_OFFSET = ("r_squared", "adj_r_squared", "f_statistic")


@pytest.mark.parametrize("case", reference("lm"), ids=lambda case: case["formula"])
def test_lm(case, either_route):
    data = load(case["data"])
    fit = rr.ols(case["formula"], data, level=0.9)

    assert fit.n_obs == case["n_obs"]
    close(fit.coefficients.iloc[:, :6], case["coefficients"], 1e-8)
    for key, value in case["statistics"].items():
        if "offset" not in case["formula"] or key not in WITHOUT_OFFSET:
            close(fit.statistics[key], value, 1e-9)
    close(fit.anova()["sum_sq"].dropna(), case["anova"], 1e-8)
    close(fit.collinearity.covariance.iloc[0], case["covariance"], 1e-9, 1e-13)
    if case["type_two"]:
        close(
            [row.sum_sq for row in fit.report().results.models[0].term_tests],
            case["type_two"],
            1e-7,
        )
    if case["vif"]:
        close(fit.collinearity.vif["vif"], case["vif"], 1e-8)
        close(fit.collinearity.determinant, case["determinant"], 1e-7)
    first = fit.observations().head()
    close(first["leverage"], case["leverage"], 1e-9)
    close(first["std_residual"], case["std_residual"], 1e-8)
    predicted = fit.predict(data.iloc[case["new_rows"]], interval="prediction", scale="link")
    close(predicted[["fitted", "lower", "upper"]], case["prediction"], 1e-8)


def test_an_offset_is_the_same_as_subtracting_it():
    data = load("fertility")
    offset = rr.ols("y2010 ~ y1960 + offset(y1985)", data).statistics
    subtracted = rr.ols("I(y2010 - y1985) ~ y1960", data).statistics
    close([offset[key] for key in WITHOUT_OFFSET], [subtracted[key] for key in WITHOUT_OFFSET])
