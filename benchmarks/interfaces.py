"""From a CSV file to each format, for every kind of model through every interface."""

import functools
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

import regreport as rr
from benchmarks import data

FORMATS = ["html", "pdf", "docx", "tex", "md", "xlsx", "json"]
ROUNDS = 3
# In a warm process, where a round takes too little time to be steady.
QUICK_ROUNDS, QUICK_CELLS = 11, 2000
# The verb, rows, predictors and options.
CASES = [
    *(
        (verb, 200, 10, {})
        for verb in ("ols", "degrees", "ridge", "lasso", "logit", "collinearity")
    ),
    ("collinearity", 200, 3, {}),
    ("collinearity", 200, 10, {"omit": "data"}),
    ("glm", 200, 10, {"family": "poisson"}),
    ("ols", 200, 10, {"lang": "zh"}),
    ("ols", 100_000, 40, {}),
    ("ols", 2000, 300, {}),
    ("lasso", 200, 3000, {}),
]


def print_table():
    print("\n| Model | Through |", *(f"{name} |" for name in FORMATS))
    print("|---" * (len(FORMATS) + 2) + "|")
    for verb, rows, predictors, options in CASES:
        renew = functools.partial(_write_data, verb, rows, predictors)
        name = ", ".join([verb, *options.values(), f"{rows:,} × {predictors:,}"])
        name = name.replace(", data,", " with no figure,")
        for through, save in _ways(verb, options).items():
            is_quick = through == "Python" and rows * predictors <= QUICK_CELLS
            html, *others = _times(save, renew, QUICK_ROUNDS if is_quick else ROUNDS)
            ratios = (f"{other / html:.1f}× |" for other in others)
            print(f"| {name} | {through} | {html:.2f} s |", *ratios, flush=True)


def _write_data(verb, rows, predictors, seed):
    """New for each round, since Typst remembers what it has set."""
    frame = data.regression(rows, predictors, seed)
    frame = {"logit": data.binary, "glm": data.counts}.get(verb, lambda same: same)(frame)
    frame.to_csv("data.csv", index=False)


def _ways(verb, options):
    style = {key: value for key, value in options.items() if key in ("lang", "omit")}
    own = {key: value for key, value in options.items() if key not in style}

    def python(path):
        getattr(rr, verb)("y ~ .", "data.csv", **own).report(**style).save(path)

    def command(path):
        _run(verb, "y ~ .", "data.csv", "-o", path, *(f"--{k}={v}" for k, v in options.items()))

    def job(path):
        top = {"data": "data.csv", "output": path, "fail_on": "never", **style}
        model = {"kind": verb, "formula": "y ~ .", **own}
        tables = ("\n".join(f'{k} = "{v}"' for k, v in table.items()) for table in (top, model))
        Path("job.toml").write_text("\n[[model]]\n".join(tables))
        _run("run", "job.toml")

    return {"Python": python, "command": command, "job": job}


def _run(*words):
    subprocess.run([sys.executable, "-m", "regreport", *words], check=True, capture_output=True)


def _times(save, renew, rounds):
    """The formats take turns, so that a busy moment falls on all alike."""
    times = np.zeros((rounds, len(FORMATS)))
    for turn, place in np.ndindex(times.shape):
        if not place:
            renew(seed=turn)
        start = time.perf_counter()
        save(f"report.{FORMATS[place]}")
        times[turn, place] = time.perf_counter() - start
    return np.median(times, axis=0)
