"""Tests of the differences between two snapshots of a model, from independent samples."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, hypot, inf, log, sqrt

import numpy as np

from regreport.numerics.distributions import f_p_value, t_p_values
from regreport.results.changes import Changes, Obstacle, Shift, Snapshot, Weight
from regreport.results.record import Value, defined

# With fewer, a change of several residual SDs can pass.
_FEW_ROWS = 12


def obstacles(before: Snapshot, after: Snapshot) -> dict[str, Obstacle]:
    """The coefficients of `after` that mean something else in `before`."""
    names = [weight.coefficient.term for weight in after.weights]
    if before.definition != after.definition:
        return dict.fromkeys(names, "model")
    if before.aliased != after.aliased:
        return dict.fromkeys(names, "aliased")
    earlier = {term.name: term for term in before.terms}
    moved: dict[str, Obstacle] = {}
    for term in after.terms:
        old = earlier[term.name]
        if term.references != old.references:
            moved |= dict.fromkeys(term.inputs, "reference")
        elif len(term.learned) != len(old.learned) or not np.allclose(
            term.learned, old.learned, 1e-9, 0
        ):
            moved |= dict.fromkeys(term.inputs, "basis")
    # The meaning of a lower term, the intercept included, depends on how a higher one is coded.
    found = dict.fromkeys(names[: after.intercept], next(iter(moved.values()))) if moved else {}
    for term in after.terms:
        if causes := [moved[name] for name in term.inputs if name in moved]:
            found |= dict.fromkeys(term.columns, causes[0])
    return found


def count_tests(models: Sequence[Snapshot]) -> int:
    """At most: one for each coefficient, and five for the model and its data."""
    return sum(5 + sum(weight.error is not None for weight in model.weights) for model in models)


def changes(before: Snapshot, after: Snapshot, since: str, n_tests: int) -> Changes:
    df = min(before.df or inf, after.df or inf)
    hindered, earlier = obstacles(before, after), {w.coefficient.term: w for w in before.weights}
    noise = before.measures.get("typical_error") or 1.0
    shifts = [
        _coefficient(
            earlier.pop(new.coefficient.term, None),
            new,
            hindered.get(new.coefficient.term),
            noise,
            df,
        )
        for new in after.weights
    ]
    shifts += (
        Shift(term, old.label, old.estimate, None, obstacle="gone") for term, old in earlier.items()
    )
    is_same = before.definition == after.definition
    level = None if any(shift.obstacle for shift in shifts) else _level(before, after, df)
    return Changes(
        since=since,
        n_tests=n_tests,
        rows_read=before.n_read,
        rows_used=before.n_used,
        incomplete=_incomplete(before, after),
        missing=[
            Shift(
                name,
                name,
                before.missing.get(name, 0) / before.n_read,
                after.missing.get(name, 0) / after.n_read,
            )
            for name in before.missing | after.missing
        ],
        coefficients=shifts,
        is_redefined=not is_same and not (before.chooses_degree and after.chooses_degree),
        conditions=None if before.conditions == after.conditions else before.conditions,
        rows=_rows(before.n_read, after.n_read),
        level=level,
        mean=None if level else _mean(before, after),
        spread=_spread(before, after) if is_same else None,
        scale=_scale(before, after) if is_same else None,
        predictors=_predictors(before, after),
        has_few_rows=min(before.n_used, after.n_used) < _FEW_ROWS,
        measures=[
            Shift(key, key, before.measures[key], value)
            for key, value in after.measures.items()
            if is_same and key in before.measures
        ],
        new_findings=[code for code in after.findings if code not in before.findings],
        cleared_findings=[code for code in before.findings if code not in after.findings],
    )


def _coefficient(
    old: Weight | None, new: Weight, obstacle: Obstacle | None, noise: float, df: float
) -> Shift:
    before, term = old.estimate if old else None, new.coefficient.term
    if old is None or obstacle or before is None or new.estimate is None:
        cause = "new" if old is None else obstacle or "undefined"
        return Shift(term, new.label, before, new.estimate, obstacle=cause)
    if old.error is None or new.error is None:
        return Shift(term, new.label, before, new.estimate)
    change = new.estimate - before
    if old.count is not None and new.count is not None:
        df = min(df, max(min(old.count, new.count) - 1, 1))
    size = abs(change) * max(old.sd / noise, 1 / (abs(before) or inf))
    return Shift(
        term, new.label, before, new.estimate, *_test(change, hypot(old.error, new.error), df), size
    )


def _level(before: Snapshot, after: Snapshot, df: float) -> Shift | None:
    """Far from zero, a shift of the whole response hides within the error of the intercept."""
    noises = [model.measures.get("typical_error") for model in (before, after)]
    slopes = list(zip(before.weights[1:], after.weights[1:], strict=False))
    is_aligned = all(a.coefficient.term == b.coefficient.term for a, b in slopes)
    if not (
        noises[0]
        and noises[1]
        and before.is_plain
        and after.is_plain
        and after.intercept
        and is_aligned
    ):
        return None
    if any(new.error is None for _, new in slopes):
        return None
    old_level, new_level = (
        sum((w.coefficient.estimate or 0.0) * w.mean for w in m.weights) for m in (before, after)
    )
    new_level += sum((new.estimate or 0.0) * (old.mean - new.mean) for old, new in slopes)
    # With no covariances at hand, the sum of the errors bounds the error of the sum.
    reach = sum((new.error or 0.0) * abs(old.mean - new.mean) for old, new in slopes)
    error = hypot(noises[0] / sqrt(before.n_used), noises[1] / sqrt(after.n_used), reach)
    change = new_level - old_level
    return Shift(
        "level", "", old_level, new_level, *_test(change, error, df), abs(change) / noises[0]
    )


def _mean(before: Snapshot, after: Snapshot) -> Shift | None:
    old, new = before.response_mean, after.response_mean
    if before.response != after.response or old is None or new is None or not before.response_sd:
        return None
    test = _test_means(new - old, before.response_sd, after.response_sd or 0.0, before, after)
    return Shift("mean", "", old, new, *test, abs(new - old) / before.response_sd)


def _test_means(
    change: float, old_sd: float, new_sd: float, before: Snapshot, after: Snapshot
) -> tuple[Value, Value]:
    error = hypot(old_sd / sqrt(before.effective_n), new_sd / sqrt(after.effective_n))
    return _test(change, error, max(min(before.effective_n, after.effective_n) - 1, 1))


def _predictors(before: Snapshot, after: Snapshot) -> list[Shift]:
    """Other units change both the SD and the mean. A wild value changes only the SD clearly.

    Together they count as one test.
    """
    shifts = []
    for name, (mean, sd) in after.predictors.items():
        old_mean, old_sd = before.predictors.get(name, (0.0, None))
        if sd and old_sd:
            z, p_value = _test_means(mean - old_mean, old_sd, sd, before, after)
            p_value = p_value and min(p_value * len(after.predictors), 1.0)
            shifts.append(Shift(name, name, old_sd, sd, z, p_value, abs(log(sd / old_sd))))
    return shifts


def _rows(old: int, new: int) -> Shift:
    """As counts that vary by chance."""
    return Shift("rows", "", old, new, *_test(new - old, sqrt(old + new), inf), abs(new / old - 1))


def _spread(before: Snapshot, after: Snapshot) -> Shift | None:
    """With more than half as many columns as rows, a penalised fit's is that of left-out rows."""
    is_wide = after.is_penalised and any(2 * len(m.weights) > m.n_used for m in (before, after))
    old, new = (
        sqrt(m.measures.get("loocv_mse") or m.measures.get("cv_mse", 0.0))
        if is_wide
        else m.measures.get("typical_error")
        for m in (before, after)
    )
    if not old or not new:
        return None
    # Heavy tails make a variance unsteady, and a sample tends to understate them.
    kurtosis = 1 + 2 * max(
        0.0, *(2.0 if m.excess_kurtosis is None else m.excess_kurtosis for m in (before, after))
    )
    # Errors on left-out rows share their fits, and count for about half.
    dfs = [model.n_used / 2 if is_wide else model.df or model.n_used for model in (before, after)]
    error = sqrt(sum((2 + kurtosis) / df for df in dfs)) / 2
    change = log(new / old)
    key = "cv_spread" if is_wide else "spread"
    return Shift(key, "", old, new, *_test(change, error, min(dfs)), abs(change))


def _scale(before: Snapshot, after: Snapshot) -> Shift | None:
    """The response's SD, by the F test. It shows a change of units in even a few rows."""
    old, new = before.response_sd, after.response_sd
    if not old or not new:
        return None
    larger, smaller = (before, after) if old > new else (after, before)
    size = abs(log(new / old))
    p_value = 2 * f_p_value(exp(min(2 * size, 700)), larger.n_used - 1, smaller.n_used - 1)
    return Shift("scale", "", old, new, None, defined(min(p_value, 1.0)), size)


def _incomplete(before: Snapshot, after: Snapshot) -> Shift:
    old, new = (1 - model.n_used / model.n_read for model in (before, after))
    pooled = 1 - (before.n_used + after.n_used) / (before.n_read + after.n_read)
    error = sqrt(pooled * (1 - pooled) * (1 / before.n_read + 1 / after.n_read))
    return Shift("incomplete", "", old, new, *_test(new - old, error, inf), abs(new - old))


def _test(change: float, error: float, df: float) -> tuple[Value, Value]:
    if not error:
        return None, None
    return defined(change / error), defined(float(t_p_values(np.array(change / error), df)))
