"""Reports that stretch the layout, and ways to read them back."""

import functools
import html
import io
import re

import numpy as np
import pandas as pd
import pypdf

import regreport as rr
from tests.reference.datasets import load
from tests.support import POTATOES, X, line, random_frame, shared

AWKWARD = ["<b>", "$x$", "#let", "a_b", "50%", "{{x}}", 'q"\\', "*a*", "@ref"]
LONG = "average_household_disposable_income_after_taxes_and_transfers_in_thousands_of_euros_2019"


def awkward():
    data = random_frame(60, len(AWKWARD)).set_axis([*AWKWARD, "y"], axis=1)
    return rr.ols("y ~ .", data.assign(g=["</td>", "#panic()", "]"] * 20)).report(title="<i>#set")


def long_names():
    data = random_frame(90, 30).add_prefix(LONG).assign(g=[LONG, "a long level " * 9] * 45)
    return rr.ols(f"{LONG}y ~ .", data).report()


BUILDERS = {
    "potatoes": lambda: rr.ols("yield ~ poly(rain, 8, raw=True)", POTATOES).report(),
    "abalone": lambda: rr.ols("rings ~ .", shared("abalone_mfi.csv")).report(),
    "awkward": awkward,
    "long names": long_names,
    "listing": lambda: rr.ols("y ~ x", line()).report(rows="all", paper="letter"),
    "binned": lambda: rr.ols("y ~ x * g", line(g=list("aaababbb"))).report(rows="none"),
    "40 predictors": lambda: rr.ols("y ~ .", random_frame(200, 40)).report(),
    "210 predictors": lambda: rr.ols("y ~ .", random_frame(400, 210)).report(),
    "aliased": lambda: rr.ols(
        "y ~ .", line(z=2 * X, k=1, w=X.clip(7), m=[np.nan, *X[:-1] % 3])
    ).report(),
    "exact": lambda: rr.ols("y ~ x", line(y=X)).report(),
    "constant": lambda: rr.ols("y ~ x", line(y=1)).report(),
    "saturated": lambda: rr.ols("y ~ x", line().head(2)).report(),
    "one row": lambda: rr.ols("y ~ 1", line().head(1)).report(),
    "mean": lambda: rr.ols("y ~ 1", line()).report(),
    "cell means": lambda: rr.ols("y ~ 0 + g + offset(x)", line(g=list("aaababbb"))).report(),
    "far dates": lambda: rr.ols("y ~ ns(x, 2)", line(x=pd.to_datetime(X * 1e8, unit="s"))).report(),
    "degrees": lambda: rr.degrees("yield ~ rain", POTATOES, max_degree=8).report(),
    "harmonics": lambda: rr.degrees("y ~ x0 + x1", random_frame(50, 2), basis="trig").report(),
    "ridge": lambda: rr.ridge("yield ~ poly(rain, 8, raw=True)", POTATOES).report(),
    "ridge of two": lambda: rr.ridge(
        "y ~ .", random_frame(30, 2), penalty=1, solver="gradient"
    ).report(),
    "wide ridge": lambda: rr.ridge("y ~ .", random_frame(30, 300)).report(),
    "lasso": lambda: rr.lasso("y ~ .", line(z=2 * X, k=1, g=list("aaababbb"))).report(),
    "wide net": lambda: rr.lasso("y ~ .", random_frame(30, 50), l1_ratio=0.5).report(rows="none"),
    "empty lasso": lambda: rr.lasso("y ~ x", line(), penalty=100).report(),
    "weighted": lambda: rr.lasso(
        "y ~ 0 + .", line(z=X % 3, w=X - 1), weights="w", penalty=[0, 1]
    ).report(),
    "diverged": lambda: rr.ols("y ~ .", random_frame(30, 3), solver="gradient", step=5).report(),
    "several": lambda: rr.report(
        {"<b>": rr.ols("y ~ x", line()), "#let": rr.ridge("y ~ x", line())}
    ),
    "robust": lambda: rr.ols(
        "invest ~ value + firm", load("grunfeld"), cluster="firm", hypotheses=["value = 0.1"]
    ).report(labels={"invest": "<b>Investment</b>", "firm": "$x$"}),
    "leverage one": lambda: rr.ols(
        "y ~ x + last", line(last=X == 8), vcov="HC3", time="x"
    ).report(),
    "lone outlier": lambda: rr.ols("y ~ x", line(y=X + (X == 7))).report(),
    "logit": lambda: rr.logit("vote ~ age + selfLR + factor(educ)", load("anes96")).report(),
    "sigmoid": lambda: rr.logit("z ~ x", line(z=[0, 0, 1, 0, 1, 0, 1, 1]), method="firth").report(),
    "separated": lambda: rr.logit("I(x > 4) ~ x", line()).report(),
    "counts": lambda: rr.glm(
        "n ~ x + g", line(n=[0, 0, 0, 9, 1, 30, 2, 7], g=list("aaabbccc")), family="poisson"
    ).report(),
    "gamma": lambda: rr.report({n: rr.glm(f"y ~ {n}", line(), family="Gamma") for n in ("1", "x")}),
    "logged": lambda: rr.ols("log(y) ~ x", line()).report(),
    "collinearity": lambda: rr.collinearity("~ x + y + z", line(z=X)).report(),
}


@functools.cache
def report(name):
    return BUILDERS[name]()


@functools.cache
def rendered(name, extension):
    return report(name).to_bytes(extension)


def html_text(content):
    body = content.decode().partition("<body>")[2]
    return html.unescape(re.sub(r"</?span[^>]*>", "", re.sub(r"<(?!/?span)[^>]*>", " ", body)))


def pdf_pages(content):
    return pypdf.PdfReader(io.BytesIO(content)).pages


def pdf_text(content):
    return "\n".join(page.extract_text() for page in pdf_pages(content))
