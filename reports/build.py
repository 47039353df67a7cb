"""Export the data that dependencies ship, and run every job in this folder."""

from pathlib import Path

import statsmodels.api as sm
from sklearn.datasets import load_diabetes

import regreport as rr

HERE = Path(__file__).parent

diabetes = load_diabetes(as_frame=True, scaled=False).frame
voters = sm.datasets.anes96.load_pandas().data
states = sm.datasets.statecrime.load_pandas().data.reset_index()
tables = {
    "diabetes": diabetes.rename(columns={"target": "progression"}),
    "voters": voters.assign(vote=voters["vote"].map({0: "Clinton", 1: "Dole"})),
    "states": states.assign(
        setting=states["urban"].ge(50).map({True: "mostly urban", False: "mostly rural"})
    ),
    "firms": sm.datasets.grunfeld.load_pandas().data,
}
(HERE / "data").mkdir(exist_ok=True)
for name, table in tables.items():
    table.to_csv(HERE / "data" / f"{name}.csv", index=False)

for job in sorted(HERE.glob("*.toml")):
    rr.run(job)
