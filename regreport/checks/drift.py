"""Whether a model has changed since its baseline, by more than chance and by enough to matter."""

import math

from regreport.checks.outcome import Outcome
from regreport.results.changes import Shift
from regreport.results.findings import Finding, Severity
from regreport.results.model import Model

# Shared among all the tests of a run. It is under 5%, since their errors are only estimates.
FALSE_ALARMS = 0.02
# Of a coefficient itself, or of the residual SD for one SD of its column.
_LEAST_COEFFICIENT = 0.05
_LEAST = {
    "rows": 0.6,
    "level": 0.1,
    "mean": 0.1,
    "spread": 0.15,
    "incomplete": 0.05,
    # A thirtyfold change in the response's SD, as from other units.
    "scale": math.log(30),
}
# In the SD of a predictor: less than from years to months.
_LEAST_PREDICTOR = math.log(8)
# Tables grow, but a near doubling may be an export that was loaded twice.
_LEAST_GAIN = 0.9


def drift(model: Model) -> Outcome:
    changes = model.changes
    if changes is None:
        return "not applicable"

    def is_material(shift: Shift, least: float) -> bool:
        is_clear = shift.p_value is not None and shift.p_value * changes.n_tests < FALSE_ALARMS
        return is_clear and (shift.size or 0.0) >= least

    moved = [shift for shift in changes.coefficients if is_material(shift, _LEAST_COEFFICIENT)]
    terms = [shift.key for shift in sorted(moved, key=lambda shift: -abs(shift.z or 0.0))]
    has_grown = changes.rows and (changes.rows.z or 0.0) > 0
    limits = _LEAST | {"rows": _LEAST_GAIN} if has_grown else _LEAST
    others = [
        key for key, least in limits.items() if changes[key] and is_material(changes[key], least)
    ]
    others += [key for key in ("is_new", "is_redefined") if changes[key]]
    rescaled = [shift.key for shift in changes.predictors if is_material(shift, _LEAST_PREDICTOR)]
    if not terms and not others and not rescaled:
        return "passed"
    values = {"others": others} | ({"predictors": rescaled} if rescaled else {})
    return Finding("drift", "note" if changes.accepted else "warning", terms, values)


def vanished_groups(values: list[str], accepted: bool) -> list[Finding]:
    severity: Severity = "note" if accepted else "warning"
    return [Finding("drift", severity, [], {"vanished": values})] if values else []
