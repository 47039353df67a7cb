"""Correct digits on the NIST sets. Give the folder that has their CSV files and certified.json."""

import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

import regreport as rr


def digits(values, certified):
    """A coefficient that a program leaves out has none."""
    pairs = zip(np.nan_to_num(values), map(Decimal, certified), strict=True)
    error = max(abs(Decimal(value) - truth) / (abs(truth) or 1) for value, truth in pairs)
    return f"{max(-max(error, Decimal('1e-15')).log10(), 0):.1f}"


def peers(path, degree, intercept):
    """Each with its default settings."""
    frame = pd.read_csv(path).astype(float)
    x, y = frame.drop(columns="y").to_numpy(), frame["y"]
    x = x ** np.arange(1, degree + 1) if degree else x
    terms = f"poly(x, {degree}, raw=TRUE)" if degree else "."
    model = f'lm(y ~ {int(intercept)} + {terms}, read.csv(file("stdin")))'
    script = f'cat(sprintf("%.17g", coef({model})))'
    in_r = subprocess.run(
        ["Rscript", "-e", script], input=path.read_bytes(), capture_output=True, check=True
    )
    learned = LinearRegression(fit_intercept=intercept).fit(x, y)
    return [
        [float(word.replace(b"NA", b"nan")) for word in in_r.stdout.split()],
        sm.OLS(y, sm.add_constant(x) if intercept else x).fit().params,
        [*[learned.intercept_] * intercept, *learned.coef_],
    ]


folder = Path(sys.argv[1])
print("| Set | Coefficients | R | statsmodels | scikit-learn | Our errors | Residual SD | R² |")
print("|---" * 8 + "|")
for name, truth in json.loads((folder / "certified.json").read_text()).items():
    path, degree, intercept = folder / f"{name.lower()}.csv", truth["degree"], truth["intercept"]
    terms = f"poly(x, {degree}, raw=True)" if degree else "."
    fit = rr.ols(f"y ~ {int(intercept)} + {terms}", path)
    estimates = [fit.coefficients["estimate"], *peers(path, degree, intercept)]
    found = [
        *(digits(own, truth["estimate"]) for own in estimates),
        digits(fit.coefficients["std_error"], truth["std_error"]),
        digits([fit.statistics.sigma], [truth["residual_sd"]]),
        digits([fit.statistics.r_squared], [truth["r_squared"]]),
    ]
    print(f"| {name} | {' | '.join(found)} |")
