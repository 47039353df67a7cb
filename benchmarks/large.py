"""Time and peak memory from Parquet to a report, beside peers. Give a folder with 9 GB free."""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import data

FILE_ROWS = 1_000_000
SETUP = "import sys; path = sys.argv[1]\n"
# Linux only. `ru_maxrss` would start from the parent's.
PEAK = "\nprint(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
PROGRAMS = {
    "regreport, full HTML report": (
        [5, 50],
        "import regreport as rr; rr.ols('y ~ .', path).report().save(path + '.html')",
    ),
    "regreport, coefficients and errors": (
        [5, 50],
        "import regreport as rr; print(rr.ols('y ~ .', path).coefficients.iloc[1, 0])",
    ),
    "statsmodels, coefficients and errors": (
        [5, 20],
        "import pandas as pd, statsmodels.api as sm; x = pd.read_parquet(path); y = x.pop('y')\n"
        "fit = sm.OLS(y, sm.add_constant(x)).fit(); fit.bse; print(fit.params.iloc[1])",
    ),
    "dask.array.linalg.lstsq, coefficients only": (
        [5, 50],
        "import dask.array as da, dask.dataframe as dd\n"
        "a = dd.read_parquet(path).assign(one=1.0)\n"
        "a = a[[*a.columns.drop('y'), 'y']].to_dask_array(lengths=True)\n"
        "print(da.linalg.lstsq(a[:, :-1], a[:, -1])[0].compute()[0])",
    ),
}


def data_set(root, millions):
    """Links to files of a million rows, of 19 predictors and the response."""
    folder = root / f"rows-{millions}"
    folder.mkdir(exist_ok=True)
    for number in range(millions):
        file = root / f"part-{number}.parquet"
        if not file.exists():
            data.regression(FILE_ROWS, 19, seed=number).to_parquet(file, use_dictionary=False)
        if not (folder / file.name).exists():
            os.link(file, folder / file.name)
    return folder


def measure(program, folder):
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", SETUP + program + PEAK, folder], stdout=subprocess.PIPE, text=True
    )
    seconds = time.perf_counter() - start
    if done.returncode:
        return "failed | |"
    *slope, kilobytes = done.stdout.split()
    return f"{seconds:.1f} s | {int(kilobytes) * 1024 / 1e9:.2f} GB | {''.join(slope)[:12]}"


if __name__ == "__main__":
    print("| Program | Rows | Time | Peak memory | First slope |\n|---|---|---|---|---|")
    for name, (sizes, program) in PROGRAMS.items():
        for millions in sizes if sys.argv[2:] in ([], [name.split(",")[0]]) else ():
            folder = data_set(Path(sys.argv[1]), millions)
            print(f"| {name} | {millions * FILE_ROWS:,} | {measure(program, folder)} |", flush=True)
