"""From a CSV file to an HTML report, each in a new process."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks import data
from benchmarks.case import Case, require_r


def _against_r_markdown(rows, predictors):
    require_r("R with rmarkdown and data.table")
    data.regression(rows, predictors).to_csv("data.csv", index=False)
    shutil.copy(Path(__file__).with_name("report.Rmd"), ".")

    def ours():
        outputs = ["-o", "ours.html", "-o", "ours.json"]
        command = [sys.executable, "-m", "regreport", "ols", "y ~ .", "data.csv", *outputs]
        subprocess.run(command, check=True, capture_output=True)
        [model] = json.loads(Path("ours.json").read_bytes())["models"]
        return [row["estimate"] for row in model["coefficients"]]

    def peer():
        command = ["Rscript", "-e", "rmarkdown::render('report.Rmd')"]
        subprocess.run(command, check=True, capture_output=True)
        return np.loadtxt("estimates.txt")

    return ours, peer


def _groups():
    """Against one cold report on one group's rows."""
    frame = data.regression(200 * 500, 4).assign(region=np.arange(200).repeat(500))

    def job(name, rows, by):
        rows.to_csv(f"{name}.csv", index=False)
        lines = [
            f'data = "{name}.csv"',
            f'output = "{name}.html"',
            by,
            "[[model]]",
            'formula = "y ~ x0 + x1 + x2 + x3"',
        ]
        Path(f"{name}.toml").write_text("\n".join(lines))
        return lambda: (
            subprocess.run(
                [sys.executable, "-m", "regreport", "run", f"{name}.toml"], check=True
            ).returncode
        )

    return job("all", frame, 'by = "region"'), job("one", frame[:500], "")


CASES = [
    Case("groups", "A job by 200 groups of 500 × 4, to HTML", "one of them", 0.02, _groups),
    Case(
        "S8",
        "Whole process, CSV to HTML; 200 × 10",
        "R Markdown",
        2,
        lambda: _against_r_markdown(200, 10),
    ),
    Case(
        "S9", "The same; 1,000,000 × 20", "R Markdown", 40, lambda: _against_r_markdown(10**6, 20)
    ),
]
