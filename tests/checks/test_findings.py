import numpy as np
import pytest

import regreport as rr
from tests.support import POTATOES, codes, finding, random_frame

DATA = random_frame(200, 3).assign(g=["rare"] * 4 + ["u", "v"] * 98)
DATA["far"] = DATA["x0"] + 30
DATA["copy"] = DATA["x1"] + 0.05 * np.sin(np.arange(200))


@pytest.mark.parametrize("terms", ["x0 + x1 + x2", "x0 + g", "bs(x0, 8) + x1", "poly(far, 3)"])
def test_a_sound_model_has_no_finding(terms):
    assert "collinearity" not in codes(rr.ols(f"y ~ {terms}", DATA))


@pytest.mark.parametrize(
    ("terms", "kind", "severity", "words"),
    [
        ("x0 + x1 + copy", "data", "warning", "nearly determine"),
        ("far + far^2 + x1 + copy", "data", "warning", "nearly determine"),
        ("far + far^2", "centring", "note", "goes once the variables"),
        ("far * x1", "centring", "note", "only structural"),
        ("far * g", "centring", "note", "only structural"),
        ("poly(far, 7, raw=True)", "powers", "warning", "centring is not enough"),
    ],
)
def test_the_kinds_of_collinearity(terms, kind, severity, words):
    found = finding(rr.ols(f"y ~ {terms}", DATA), "collinearity")
    assert (found.values["kind"], found.severity) == (kind, severity)
    assert words in found.message


@pytest.mark.parametrize(("count", "severity"), [(1, "note"), (50, "warning")])
def test_dropped_rows_matter_by_their_share(count, severity):
    data = DATA.assign(x0=DATA["x0"].mask(DATA.index < count))
    found = finding(rr.ols("y ~ x0", data), "dropped_rows")
    assert (found.severity, found.terms, found.values["count"]) == (severity, ["x0"], count)


def test_overfit():
    assert "overfit" not in codes(rr.ols("yield ~ poly(rain, 3)", POTATOES))
    assert "worse than" in finding(rr.ols("yield ~ poly(rain, 8)", POTATOES), "overfit").message
