"""Correct digits on the NIST sets. Give the folder that has their CSV files and certified.json."""

import json
import sys
from decimal import Decimal
from pathlib import Path

import regreport as rr


def digits(values, certified):
    pairs = zip(values, map(Decimal, certified), strict=True)
    error = max(abs(Decimal(value) - truth) / (abs(truth) or 1) for value, truth in pairs)
    return f"{-max(error, Decimal('1e-15')).log10():.1f}"


folder = Path(sys.argv[1])
print("| Set | Coefficients | Errors | Residual SD | R² |\n|---|---|---|---|---|")
for name, truth in json.loads((folder / "certified.json").read_text()).items():
    terms = f"poly(x, {truth['degree']}, raw=True)" if truth["degree"] else "."
    fit = rr.ols(f"y ~ {int(truth['intercept'])} + {terms}", folder / f"{name.lower()}.csv")
    found = [
        digits(fit.coefficients["estimate"], truth["estimate"]),
        digits(fit.coefficients["std_error"], truth["std_error"]),
        digits([fit.statistics.sigma], [truth["residual_sd"]]),
        digits([fit.statistics.r_squared], [truth["r_squared"]]),
    ]
    print(f"| {name} | {' | '.join(found)} |")
