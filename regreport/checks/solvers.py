"""Checks of iterative solvers and of cross-validated penalties."""

from regreport.checks.outcome import Outcome
from regreport.results.findings import Finding
from regreport.results.model import Model

# The lasso's optimality conditions must hold to this share of the penalty.
OPTIMALITY = 1e-8


def not_converged(model: Model) -> Outcome:
    if run := model.descent:
        values = {
            "ending": run.ending,
            "iterations": run.iterations[-1],
            "distance": run.distance[-1],
        }
        return "passed" if run.converged else Finding("not_converged", "problem", [], values)
    breach = model.penalisation.optimality if model.penalisation else None
    if breach is None:
        return "not applicable"
    if breach <= OPTIMALITY:
        return "passed"
    return Finding("not_converged", "problem", [], {"optimality": breach})


def penalty_at_edge(model: Model) -> Outcome:
    """Our own grid is widened until its ends are as good as no penalty and no model."""
    chosen = model.penalisation
    if not chosen or chosen.chosen_by == "given":
        return "not applicable"
    if not chosen.edge:
        return "passed"
    if chosen.edge == "largest" and _is_empty(model):
        return "not applicable"
    values = {"edge": chosen.edge, "own_grid": chosen.own_grid}
    return Finding("penalty_at_edge", "warning" if chosen.own_grid else "note", [], values)


def no_signal(model: Model) -> Outcome:
    if not model.penalisation or not _is_empty(model):
        return "not applicable"
    return Finding("no_signal", "warning", [], {"chosen_by": model.penalisation.chosen_by})


def _is_empty(model: Model) -> bool:
    return (model.statistics.effective_df or 0.0) < 1e-3
