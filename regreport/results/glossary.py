"""The one glossary of statistics: each key's label, number format and definition."""

from typing import Literal, NamedTuple


class Entry(NamedTuple):
    label: str
    style: Literal["general", "share", "count", "p", "criterion"]
    definition: str
    # The definition in a model with no intercept, where it differs.
    uncentred: str = ""


GLOSSARY = {
    "r": Entry(
        "Correlation, r", "share", "of observed and fitted values (with one slope, its sign)"
    ),
    "r_squared": Entry(
        "R²", "share", "share of the variance explained", "share of the mean square explained"
    ),
    "adj_r_squared": Entry("Adjusted R²", "share", "R², corrected for the number of coefficients"),
    "variance_total": Entry(
        "Total variance",
        "general",
        "variance of the response, with divisor n",
        "mean square of the response",
    ),
    "variance_explained": Entry(
        "Variance explained",
        "general",
        "variance of the fitted values",
        "mean square of the fitted values",
    ),
    "mse": Entry("MSE", "general", "mean squared error: the variance left"),
    "sigma": Entry("Residual SD", "general", "√(RSS/df): the estimated SD of the errors"),
    "loocv_mse": Entry("LOOCV error", "general", "MSE when each row is predicted from the others"),
    "cv_mse": Entry("CV error", "general", "MSE when each fold is predicted from the others"),
    "penalty": Entry("Penalty", "general", "the price of the weights' norm in the objective"),
    "effective_df": Entry("Effective df", "criterion", "how many free slopes the fit amounts to"),
    "deviance": Entry("Deviance", "general", "how far the fit is from a perfect one"),
    "null_deviance": Entry("Null deviance", "general", "the same with no terms"),
    "deviance_explained": Entry("Deviance explained", "share", "a pseudo-R²"),
    "mcfadden": Entry("McFadden's R²", "share", "a pseudo-R², from the log-likelihoods"),
    "dispersion": Entry("Dispersion", "general", "the variance, as a multiple of the family's"),
    "theta": Entry("θ", "general", "the smaller, the more the variance exceeds the mean"),
    "auc": Entry("AUC", "share", "how often an event outranks a non-event, in-sample"),
    "cv_auc": Entry("Cross-validated AUC", "share", "the same in rows left out"),
    "brier": Entry("Brier score", "general", "mean squared error of the probabilities, in-sample"),
    "f_statistic": Entry(
        "F", "general", "tests all the terms together", "tests that every coefficient is zero"
    ),
    "f_p_value": Entry("p of F", "p", "chance of so large an F if no term mattered"),
    "log_likelihood": Entry("Log-likelihood", "criterion", "of the fitted model"),
    "aic": Entry("AIC", "criterion", "Akaike's criterion; lower is better"),
    "aic_unlogged": Entry(
        "AIC, unlogged", "criterion", "comparable with a model of the response itself"
    ),
    "smearing": Entry("Smearing factor", "general", "turns an unlogged fit into a mean"),
    "bic": Entry("BIC", "criterion", "Schwarz's criterion; lower is better"),
}
