"""Checks of iterative solvers and of cross-validated penalties."""

from regreport.checks.outcome import Outcome
from regreport.results.findings import Finding
from regreport.results.model import Model

# The lasso's optimality conditions must hold to this share of the penalty.
OPTIMALITY = 1e-8
# On pure noise, a tuned penalty seldom beats the mean by more than this many parts in n.
CHANCE_GAIN = 5.0
# A lasso with more columns than rows has more chances.
WIDE_CHANCE_GAIN = 10.0


def not_converged(model: Model) -> Outcome:
    if run := model.descent:
        values = {
            "ending": run.ending,
            "iterations": run.iterations[-1],
            "distance": run.distance[-1],
        }
        return "passed" if run.converged else Finding("not_converged", "problem", [], values)
    if found := model.generalised:
        if found.converged and found.separation:
            return "not applicable"
        return (
            "passed"
            if found.converged
            else Finding("not_converged", "problem", [], {"iterations": found.iterations})
        )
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
    if not chosen.edge or not chosen.best:
        return "passed"
    if chosen.edge == "largest" and _is_empty(model):
        return "not applicable"
    values = {"edge": chosen.edge, "own_grid": chosen.own_grid}
    return Finding("penalty_at_edge", "warning" if chosen.own_grid else "note", [], values)


def no_signal(model: Model) -> Outcome:
    if not (chosen := model.penalisation):
        return "not applicable"
    statistics = model.statistics
    gain = 1 - statistics.held_out_mse / (statistics.null_cv_mse or 1.0)
    is_wide = chosen.l1_ratio and len(model.columns) >= model.n_obs
    chance = WIDE_CHANCE_GAIN if is_wide else CHANCE_GAIN
    if not _is_empty(model) and gain > min(chance / model.n_obs, 0.5):
        return "passed"
    return Finding("no_signal", "warning", [], {"chosen_by": chosen.chosen_by, "gain": gain})


def _is_empty(model: Model) -> bool:
    return (model.statistics.effective_df or 0.0) < 1e-3
