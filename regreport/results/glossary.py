"""The one glossary of statistics: each key's label, number format and definition."""

from typing import Literal, NamedTuple

from regreport.language import N_


class Entry(NamedTuple):
    label: str
    style: Literal["general", "share", "count", "p", "criterion"]
    definition: str
    # The definition in a model with no intercept, where it differs.
    uncentred: str = ""


GLOSSARY = {
    "r": Entry(
        N_("Correlation, r"),
        "share",
        N_("of observed and fitted values (with one slope, its sign)"),
    ),
    "r_squared": Entry(
        "R²",
        "share",
        N_("share of the variance explained"),
        N_("share of the mean square explained"),
    ),
    "adj_r_squared": Entry(
        N_("Adjusted R²"), "share", N_("R², corrected for the number of coefficients")
    ),
    "variance_total": Entry(
        N_("Total variance"),
        "general",
        N_("variance of the response, with divisor n"),
        N_("mean square of the response"),
    ),
    "variance_explained": Entry(
        N_("Variance explained"),
        "general",
        N_("variance of the fitted values"),
        N_("mean square of the fitted values"),
    ),
    "mse": Entry("MSE", "general", N_("mean squared error: the variance left")),
    "sigma": Entry(N_("Residual SD"), "general", N_("√(RSS/df): the estimated SD of the errors")),
    "loocv_mse": Entry(
        N_("LOOCV error"), "general", N_("MSE when each row is predicted from the others")
    ),
    "cv_mse": Entry(
        N_("CV error"), "general", N_("MSE when each fold is predicted from the others")
    ),
    "penalty": Entry(
        N_("Penalty"), "general", N_("the price of the weights' norm in the objective")
    ),
    "effective_df": Entry(
        N_("Effective df"), "criterion", N_("how many free slopes the fit amounts to")
    ),
    "deviance": Entry(N_("Deviance"), "general", N_("how far the fit is from a perfect one")),
    "null_deviance": Entry(N_("Null deviance"), "general", N_("the same with no terms")),
    "deviance_explained": Entry(N_("Deviance explained"), "share", N_("a pseudo-R²")),
    "mcfadden": Entry(N_("McFadden's R²"), "share", N_("a pseudo-R², from the log-likelihoods")),
    "dispersion": Entry(
        N_("Dispersion"), "general", N_("the variance, as a multiple of the family's")
    ),
    "theta": Entry("θ", "general", N_("the smaller, the more the variance exceeds the mean")),
    "auc": Entry("AUC", "share", N_("how often an event outranks a non-event, in-sample")),
    "cv_auc": Entry(N_("Cross-validated AUC"), "share", N_("the same in rows left out")),
    "brier": Entry(
        N_("Brier score"), "general", N_("mean squared error of the probabilities, in-sample")
    ),
    "f_statistic": Entry(
        "F",
        "general",
        N_("tests all the terms together"),
        N_("tests that every coefficient is zero"),
    ),
    "f_p_value": Entry(N_("p of F"), "p", N_("chance of so large an F if no term mattered")),
    "log_likelihood": Entry(N_("Log-likelihood"), "criterion", N_("of the fitted model")),
    "aic": Entry("AIC", "criterion", N_("Akaike's criterion; lower is better")),
    "aic_unlogged": Entry(
        N_("AIC, unlogged"), "criterion", N_("comparable with a model of the response itself")
    ),
    "smearing": Entry(N_("Smearing factor"), "general", N_("turns an unlogged fit into a mean")),
    "bic": Entry("BIC", "criterion", N_("Schwarz's criterion; lower is better")),
}
