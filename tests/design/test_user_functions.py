import numpy as np
import pandas as pd
import pytest

import regreport as rr
from tests.support import X, Y, close, line


def hinges(x, knots):
    return np.column_stack([np.maximum(x - knot, 0) for knot in knots])


def test_a_function_can_be_a_basis():
    fit = rr.ols("y ~ hinges(x, knots=[0, 4])", line(), functions={"hinges": hinges})
    expected = np.linalg.lstsq(np.column_stack([X**0, hinges(X, [0, 4])]), Y)[0]
    close(fit.coefficients["estimate"], expected)
    close(fit.predict(pd.DataFrame({"x": [10]}))["fitted"], [expected @ [1, 10, 6]])


@pytest.mark.parametrize("container", [dict, pd.DataFrame])
def test_named_columns_keep_their_names(container):
    functions = {"f": lambda x, power: container({"root": x**0.5, "high": x**power})}
    names = rr.ols("y ~ f(x, 2)", line(), functions=functions).coefficients.index
    assert list(names[1:]) == ["f(x, 2)[root]", "f(x, 2)[high]"]


def test_a_function_of_one_column_can_stand_anywhere():
    fit = rr.ols("cube(y) ~ log(cube(x))", line(), functions={"cube": lambda x: x**3})
    close(fit.coefficients["estimate"], np.polyfit(3 * np.log(X), Y**3, 1)[::-1])


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: x - x.mean(), "depends on other rows"),
        (np.cumsum, "depends on other rows"),
        (lambda x: x[:3], "one row of values"),
        (lambda x: 1 / 0, "failed: ZeroDivisionError"),
        (lambda x: np.log(x - 1), r"\(where x = 1\) is infinite in row 1"),
    ],
)
def test_an_unsound_function_is_refused(function, words):
    with pytest.raises(rr.RegreportError, match=words):
        rr.ols("y ~ f(x)", line(), functions={"f": function})
