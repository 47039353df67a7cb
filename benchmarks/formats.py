"""The time to save a report in each format, beside HTML's: warm, and in a new process."""

import contextlib
import subprocess
import sys
import tempfile
import time

import numpy as np

import regreport as rr
from benchmarks import data

FORMATS = ["html", "pdf", "docx", "tex", "md", "xlsx"]
CASES = {
    "200 × 10": (data.regression(200, 10), "en"),
    "The same, in Chinese": (data.regression(200, 10), "zh"),
    "100,000 × 40": (data.regression(100_000, 40), "en"),
    "2,000 × 300": (data.regression(2000, 300), "en"),
}
ROUNDS = 5


def row(name, save):
    """The formats take turns, so that a busy moment falls on all alike."""
    times = np.zeros((ROUNDS + 1, len(FORMATS)))
    for turn, place in np.ndindex(times.shape):
        start = time.perf_counter()
        save(f"report.{FORMATS[place]}")
        times[turn, place] = time.perf_counter() - start
    html, *others = np.median(times[1:], axis=0)
    print(f"| {name} | {html:.2f} s |", *(f"{other / html:.1f}× |" for other in others), flush=True)


def both(name, frame, lang):
    fit = rr.ols("y ~ .", frame)
    frame.to_csv("data.csv", index=False)
    command = [sys.executable, "-m", "regreport", "ols", "y ~ .", "data.csv", "--lang", lang, "-o"]
    row(f"{name}, Python", lambda path: fit.report(lang=lang).save(path))
    row(
        f"{name}, command",
        lambda path: subprocess.run([*command, path], check=True, capture_output=True),
    )


if __name__ == "__main__":
    print("| Report |", *(f"{name} |" for name in FORMATS))
    print("|---" * (len(FORMATS) + 1) + "|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, case in CASES.items():
            both(name, *case)
