"""How often the checks warn on sound data, and catch a planted fault. Give a number of runs."""

import sys

import numpy as np
import pandas as pd

import regreport as rr


def sound(rows, rng):
    """Three correlated predictors, of which one is skewed, a factor, and normal errors."""
    x = rng.standard_normal((3, rows)) + 0.6 * rng.standard_normal(rows)
    group = rng.permutation(rows) % 3
    data = pd.DataFrame(
        {"a": x[0], "b": x[1], "c": np.exp(x[2] / 2), "g": group, "t": np.arange(rows)}
    )
    return data.assign(
        mean=1 + data["a"] + 0.5 * data["c"] + 0.5 * group, error=rng.standard_normal(rows)
    )


def _outlier(data):
    far = data.index == 0
    return data.assign(a=data["a"].mask(far, 4.0), mean=data["mean"].mask(far, 5.5 - 10))


def _autoregressive(data):
    errors = data["error"].to_numpy(copy=True)
    for row in range(1, len(errors)):
        errors[row] += 0.4 * errors[row - 1]
    return data.assign(error=errors)


FAULTS = {
    "The error SD is exp(a/3)": (
        "heteroskedasticity",
        lambda d: d.eval("error = error * exp(a / 3)"),
    ),
    "The error SD is 0.5 + abs(b)": (
        "heteroskedasticity",
        lambda d: d.eval("error = error * (0.5 + abs(b))"),
    ),
    "One group's error SD is 2.5": (
        "heteroskedasticity",
        lambda d: d.eval("error = error * (1 + 1.5 * (g == 1))"),
    ),
    "0.3 a² is left out": ("nonlinearity", lambda d: d.eval("mean = mean + 0.3 * a**2")),
    "0.3 b² is left out, and b has no slope": (
        "nonlinearity",
        lambda d: d.eval("mean = mean + 0.3 * b**2"),
    ),
    "One row at a = 4 is 10 too low": ("influential_rows", _outlier),
    "Errors are AR(1) with ρ = 0.4": ("serial_correlation", _autoregressive),
}


def findings(data):
    return rr.ols("y ~ a + b + c + factor(g)", data.eval("y = mean + error"), time="t").findings


def false_alarm_rate(rows, runs):
    rng = np.random.default_rng(rows)
    return np.mean(
        [any(f.severity != "note" for f in findings(sound(rows, rng))) for _ in range(runs)]
    )


def catch_rate(fault, runs):
    (code, plant), rng = FAULTS[fault], np.random.default_rng(0)
    return np.mean(
        [any(f.code == code for f in findings(plant(sound(200, rng)))) for _ in range(runs)]
    )


if __name__ == "__main__":
    runs = int(sys.argv[1])
    print("| Rows of sound data | Runs | Any warning |\n|---|---|---|")
    for rows in (30, 100, 200, 1000, 10_000, 100_000, 1_000_000):
        count = min(runs, max(runs * 2000 // rows, runs // 25))
        print(f"| {rows:,} | {count:,} | {false_alarm_rate(rows, count):.1%} |", flush=True)
    print("\n| Fault, in 200 rows | Finding | Caught |\n|---|---|---|")
    for fault, (code, _) in FAULTS.items():
        print(f"| {fault} | `{code}` | {catch_rate(fault, runs):.1%} |", flush=True)
