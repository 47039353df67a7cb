"""Real data sets that statsmodels ships. Run this to write them as CSV files for the R scripts."""

import functools
import importlib
import sys
from pathlib import Path

NAMES = [
    "anes96",
    "ccard",
    "fair",
    "fertility",
    "grunfeld",
    "macrodata",
    "stackloss",
    "star98",
    "statecrime",
]


def load(name):
    return _load(name).copy()


@functools.cache
def _load(name):
    frame = importlib.import_module(f"statsmodels.datasets.{name}").load_pandas().data
    if name == "fertility":
        frame = frame[["1960", "1985", "2010"]].add_prefix("y")
    return frame.reset_index(drop=True)


if __name__ == "__main__":
    for name in NAMES:
        load(name).to_csv(Path(sys.argv[1]) / f"{name}.csv", index=False)
