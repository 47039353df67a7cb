"""Make every example report again."""

from pathlib import Path

import statsmodels.api as sm
from sklearn.datasets import load_diabetes

import regreport as rr

HERE = Path(__file__).parent
POTATOES = HERE / "potatoes.csv"
DEGREE_8 = "yield ~ poly(rain, 8, raw=True)"


def save(report, name):
    report.save(*(HERE / f"{name}.{extension}" for extension in ("html", "pdf", "json")))


save(rr.ols(DEGREE_8, POTATOES).report(), "potatoes")

models = {
    "Least squares": rr.degrees("yield ~ rain", POTATOES, max_degree=8),
    "Ridge, degree 8": rr.ridge(DEGREE_8, POTATOES),
}
save(rr.report(models, title="Potato yield and rain: degree and penalty"), "potatoes-ridge")

diabetes = load_diabetes(as_frame=True, scaled=False).frame.rename(
    columns={"target": "progression"}
)
lasso = rr.lasso("progression ~ . - sex + factor(sex)", diabetes, rule="1se")
save(lasso.report(title="Progression of diabetes after one year"), "diabetes-lasso")

voters = sm.datasets.anes96.load_pandas().data
voters["vote"] = voters["vote"].map({0: "Clinton", 1: "Dole"})
vote = rr.logit("vote ~ selfLR + age + educ + income", voters, event="Dole")
labels = {"selfLR": "conservatism (1 to 7)", "educ": "education band", "income": "income band"}
save(vote.report(title="Expected vote in the 1996 US election", labels=labels), "vote-logit")

states = sm.datasets.statecrime.load_pandas().data.reset_index()
states["setting"] = states["urban"].ge(50).map({True: "mostly urban", False: "mostly rural"})
formulas = {"Crude": "violent ~ poverty", "Adjusted": "violent ~ poverty + single + setting"}
models = {name: rr.ols(formula, states, id="state") for name, formula in formulas.items()}
labels = {"violent": "violent crime rate", "poverty": "% in poverty", "single": "% single parents"}
save(rr.report(models, title="Violent crime in the US states, 2009", labels=labels), "state-crime")
