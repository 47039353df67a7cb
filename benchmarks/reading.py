"""Reading a file into columns that a model can use."""

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks import data
from benchmarks.case import Case
from regreport.sources import open_source


def _csv():
    frame = data.regression(1_000_000, 19)
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame), "data.csv")
    names = list(frame.columns)

    def ours():
        source = open_source("data.csv", wanted=names)
        return [source.rows_at(names, np.array([999_999])).numbers(name)[0] for name in names]

    return ours, lambda: [column[-1].as_py() for column in pyarrow.csv.read_csv("data.csv")]


# Its target is to take at most 1.5 times as long.
CASES = [Case("read", "Read a clean CSV file; 1,000,000 × 20", "pyarrow", 0.67, _csv)]
