"""How often `drift` is raised between fresh samples of one process, and of two. Give the runs."""

import sys

import numpy as np
import pandas as pd

import regreport as rr
from regreport.api.baselines import Baseline, snapshots


def process(rows, terms, error, verb=rr.ols):
    def fit(rng, change=0.0):
        data = pd.DataFrame(rng.standard_normal((rows, terms))).add_prefix("x")
        y = (1 + change) * data["x0"] + error(rng, data)
        data = data.assign(y=y > 0 if verb is rr.logit else y)
        return verb("y ~ .", data.mask(rng.random(data.shape) < 0.002)).report().results

    return fit


def normal(rng, data):
    return rng.standard_normal(len(data))


def lognormal(rng, data):
    return rng.lognormal(size=len(data))


PROCESSES = {
    "20 rows, 1 term": process(20, 1, normal),
    "200 rows, 3 terms": process(200, 3, normal),
    "500 rows, 60 terms": process(500, 60, normal),
    "200 rows, 10 terms, unequal variance": process(
        200, 10, lambda r, d: np.exp(d["x0"] / 2) * normal(r, d)
    ),
    "200 rows, 3 terms, lognormal errors": process(200, 3, lognormal),
    "Logistic, 500 rows, 10 terms": process(
        500, 10, lambda r, d: r.logistic(size=len(d)), rr.logit
    ),
    "Ridge, 200 rows, 10 terms, unequal variance": process(
        200, 10, lambda r, d: np.exp(d["x0"] / 2) * normal(r, d), rr.ridge
    ),
    "Ridge, 100 rows, 10 terms, lognormal errors": process(100, 10, lognormal, rr.ridge),
    "Ridge, 100 rows, 110 terms, lognormal errors": process(100, 110, lognormal, rr.ridge),
    "Lasso, 200 rows, 10 terms": process(200, 10, normal, rr.lasso),
    "Lasso, 100 rows, 110 terms, lognormal errors": process(100, 110, lognormal, rr.lasso),
}


def drifts(before, after):
    [model] = Baseline(snapshots(before), before.created).compared(after).models
    return any(finding.code == "drift" for finding in model.findings)


if __name__ == "__main__":
    runs = int(sys.argv[1])
    print("| Process | Unchanged | One slope 50% larger |\n|---|---|---|")
    for name, fit in PROCESSES.items():
        rng = np.random.default_rng(0)
        same = [fit(rng) for _ in range(runs + 1)]
        false = np.mean([*map(drifts, same, same[1:])])
        true = np.mean([drifts(before, fit(rng, 0.5)) for before in same[: runs // 5]])
        print(f"| {name} | {false:.1%} | {true:.0%} |", flush=True)
