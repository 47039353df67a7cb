"""The rows that stand out most, and the fit without them, all in closed form."""

from __future__ import annotations

from math import nan, sqrt

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Integers
from regreport.models.fitted import Table
from regreport.models.least_squares import LeastSquares
from regreport.models.projection import FittedRows
from regreport.models.scan import row_labels
from regreport.numerics import distributions
from regreport.numerics.sketch import largest
from regreport.results.diagnostics import Alternative, Deletion, Test, UnusualRow
from regreport.results.record import defined, defined_list

_CANDIDATES = 15
_MOST_DELETED = 10
_MOST_LISTED = 5
# The what-if leaves out an outlier that noticeably moves a coefficient or the residual variance,
# and any row that moves one far. Whether the result matters is for the checks to say.
_OUTLIER_P = 0.01
_NOTICEABLE_DFBETAS = 0.5
_NOTICEABLE_SHARE = 0.2
_LARGE_DFBETAS = 2.0


class Candidates(Struct, frozen=True):
    """The rows of largest Cook's distance or residual. Each array ends in one entry for each."""

    positions: Integers
    values: Table

    @classmethod
    def of(cls, rows: FittedRows, table: Table) -> Candidates:
        size, keep = len(rows.residual), _standing_out(table)
        roots = np.broadcast_to(np.sqrt(rows.precisions), size)[keep]
        values = {key: column[keep] for key, column in table.items()} | {
            "scores": rows.scores[:, keep] * roots,
            "errors": rows.residual[keep] * roots,
            "counts": np.broadcast_to(rows.counts, size)[keep],
        }
        return cls(rows.positions[keep], values)

    def __add__(self, other: Candidates) -> Candidates:
        values = {k: np.concatenate([v, other.values[k]], axis=-1) for k, v in self.values.items()}
        keep = _standing_out(values)
        positions = np.concatenate([self.positions, other.positions])
        return Candidates(
            positions[keep], {key: column[..., keep] for key, column in values.items()}
        )


def outlier_test(fit: LeastSquares, found: Candidates) -> Test:
    """The largest studentised residual, with Bonferroni's p-value."""
    sizes = np.nan_to_num(np.abs(found.values["student_residual"]), nan=-1.0)
    t = float(found.values["student_residual"][sizes.argmax()])
    return Test(
        defined(t),
        fit.df_residual - 1,
        defined(float(_bonferroni(fit, np.array(t), fit.df_residual - 1))),
    )


def unusual_rows(fit: LeastSquares, found: Candidates) -> list[UnusualRow]:
    """Those of largest Cook's distance, and the largest outlier."""
    values = found.values
    places = largest(np.nan_to_num(values["cooks_distance"], nan=-1.0), _MOST_LISTED).tolist()
    places.append(int(np.nan_to_num(np.abs(values["student_residual"]), nan=-1.0).argmax()))
    places = [
        place for place in dict.fromkeys(places) if not np.isnan(values["cooks_distance"][place])
    ]
    shifts = fit.dfbetas(values["scores"], values["student_residual"], values["leverage"])
    p_values = _bonferroni(fit, values["student_residual"], fit.df_residual - 1)
    rows = []
    for place, label in zip(
        places, row_labels(fit.design, found.positions[places].tolist()), strict=True
    ):
        column = int(np.nan_to_num(np.abs(shifts[:, place]), nan=-1.0).argmax())
        own = {key: float(column[place]) for key, column in values.items() if column.ndim == 1}
        rows.append(
            UnusualRow(
                label=label,
                observed=own["observed"],
                fitted=own["fitted"],
                leverage=own["leverage"],
                student_residual=defined(own["student_residual"]),
                p_value=defined(p_values[place]),
                cooks_distance=own["cooks_distance"],
                dffits=defined(own["dffits"]),
                dfbetas=defined(shifts[column, place]),
                moves=fit.design.names[column],
            )
        )
    return rows


def deletion(fit: LeastSquares, found: Candidates, named: bool) -> Deletion | None:
    """Rows go one at a time, so that one outlier cannot hide the next."""
    scores, counts = found.values["scores"], found.values["counts"]
    errors, mapping = found.values["errors"], fit.solution.own.inverse
    inverse, shift = np.eye(len(scores)), np.zeros(len(scores))
    rss, df, least_p, first_move = fit.rss, fit.df_residual, 1.0, 0.0
    deleted: list[int] = []
    while len(deleted) < min(_MOST_DELETED, max(fit.n // 10, 1)) and df > 2:
        pulled = inverse @ scores
        leverage = np.vecdot(scores.T, pulled.T)
        can_go = (1 - counts * leverage > 1e-13) & (df - counts >= 2)
        can_go[deleted] = False
        gaps = np.where(can_go, 1 - leverage, nan)
        t = errors / np.sqrt(np.maximum(rss - errors**2 / gaps, 1e-28 * fit.rss) / (df - 1) * gaps)
        p_values = np.nan_to_num(_bonferroni(fit, t, df - 1), nan=1.0)
        moves = np.nan_to_num(np.abs(fit.dfbetas(pulled, t, 1 - gaps))).max(axis=0)
        # Further rows must be outliers: on its own, each deletion raises the next row's leverage.
        is_far = moves > _LARGE_DFBETAS if not deleted else np.zeros(len(moves), bool)
        matters = (moves > _NOTICEABLE_DFBETAS) | (t**2 > _NOTICEABLE_SHARE * df)
        eligible = is_far | ((p_values < _OUTLIER_P) & matters)
        if not eligible.any():
            break
        place = int(np.where(eligible, moves, -1.0).argmax())
        gain = counts[place] / (1 - counts[place] * leverage[place])
        step = pulled[:, place] * gain * errors[place]
        rss, df = max(rss - gain * errors[place] ** 2, 0.0), df - int(counts[place])
        shift, errors = shift - step, errors + step @ scores
        inverse = inverse + gain * np.outer(pulled[:, place], pulled[:, place])
        first_move = first_move or float(moves[place])
        deleted.append(place)
        least_p = min(least_p, float(p_values[place]))
        if rss <= 1e-12 * fit.rss:
            rss = 0.0
            break
    if not deleted:
        return None
    sigma = sqrt(rss / df)
    std_errors = sigma * np.sqrt(np.vecdot(mapping @ inverse, mapping))
    if fit.options.vcov != "classical":  # A sandwich has no such update.
        std_errors[:] = nan
    labels = row_labels(fit.design, found.positions[deleted].tolist()) if named else []
    without = alternative(fit, fit.estimates + mapping @ shift, std_errors, df)
    return Deletion(len(deleted), labels, least_p, sigma, without, defined(first_move))


def alternative(fit: LeastSquares, estimates: Floats, errors: Floats, df: float) -> Alternative:
    errors = np.where(np.isnan(estimates), nan, errors)
    p_values = distributions.t_p_values(estimates / np.where(errors > 0, errors, nan), df)
    return Alternative(
        *(defined_list(values[fit.first :]) for values in (estimates, errors, p_values))
    )


def _bonferroni(fit: LeastSquares, t: Floats, df: int) -> Floats:
    return np.asarray(np.minimum(fit.n * distributions.t_p_values(t, df), 1.0))


def _standing_out(table: Table) -> Integers:
    measures = (np.nan_to_num(np.abs(table[key])) for key in ("cooks_distance", "std_residual"))
    return np.unique(np.concatenate([largest(measure, _CANDIDATES) for measure in measures]))
