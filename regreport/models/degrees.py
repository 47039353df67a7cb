"""Degrees 1 to d of one predictor, all from the summary of the highest."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec.structs import replace

from regreport.design.degree_formulas import DegreeFormulas
from regreport.design.design import Design
from regreport.design.syntax import Formula, parse
from regreport.errors import DataError, UsageError
from regreport.models.curves import partial_curve
from regreport.models.description import summarise_rows
from regreport.models.least_squares import LeastSquares
from regreport.models.least_squares_assembly import LeastSquaresModel
from regreport.models.row_pass import LeaveOneOut
from regreport.models.sandwiches import ErrorOptions
from regreport.models.scan import Totals, scan
from regreport.models.solution import Solution, solve
from regreport.results.degrees import DegreeChoice, DegreeRow
from regreport.results.description import RowDetail
from regreport.results.estimates import Part
from regreport.results.model import Model
from regreport.results.plots import Curve
from regreport.results.record import defined, defined_list
from regreport.sources.chunk import Chunk

_DEFAULT_DEGREE = 6
# A lower degree is preferred while its LOOCV error is within this share of the least.
_SAME = 0.01
_CLOSE = 0.10


class Degrees:
    """`max_degree=None` takes as many as the data supports, up to a default."""

    def __init__(
        self,
        formulas: DegreeFormulas,
        build: Callable[[Formula], Design],
        max_degree: int | None,
        level: float,
        options: ErrorOptions,
    ) -> None:
        self._formulas = formulas
        highest = max_degree or _DEFAULT_DEGREE
        design = build(parse(formulas.text(highest)))
        self._design, self._width = design, 2 if formulas.basis == "trig" else 1
        first = design.terms[formulas.place]
        if first.variables[0].kind == "factor":
            raise UsageError(f"{formulas.node} is categorical. Name a number with predictor=.")
        self._columns = range(first.columns.start, first.columns.start + self._width * highest)
        self._pieces, self._inputs = [design.pieces[c] for c in self._columns], first.inputs
        self._has_curves = len(self._inputs) == 1 and not design.is_categorical(self._inputs[0])
        whole = solve(design, needs_rows=False)
        self.models: dict[int, LeastSquaresModel] = {}
        for degree in range(1, highest + 1):
            solution = self._restricted(whole, degree)
            rank = len(solution.own.kept)
            gained = rank > (self.models[degree - 1].fit.rank if self.models else design.intercept)
            if not gained or (not max_degree and self.models and rank >= solution.n - 1):
                if max_degree or not self.models:
                    raise DataError(
                        f"The rows used support only degree {degree - 1} of {formulas.node}: a "
                        "higher one needs more distinct values of it, or more rows. Lower "
                        "max_degree."
                    )
                break
            self.models[degree] = LeastSquaresModel(LeastSquares(solution, level, options))

    @property
    def names(self) -> list[str]:
        """Of the basis columns."""
        return [self._design.names[c] for c in self._columns[: len(self.models) * self._width]]

    @cached_property
    def choice(self) -> DegreeChoice:
        rows = [self._row(degree) for degree in self.models]
        has_loocv = any(row.loocv_mse is not None for row in rows)
        criterion: Literal["loocv_mse", "aic"] = "loocv_mse" if has_loocv else "aic"
        values = {row.degree: row[criterion] for row in rows if row[criterion] is not None}
        lowest = min(values, key=values.__getitem__, default=1)

        def first_within(share: float) -> int:
            near = (d for d in values if has_loocv and values[d] <= values[lowest] * (1 + share))
            return next(near, lowest)

        recommended, close = first_within(_SAME), first_within(_CLOSE)
        return DegreeChoice(
            predictor=str(self._formulas.node),
            input=self._inputs[0],
            basis=self._formulas.basis,
            parts=[Part(p.text, p.power, None) for [p] in self._pieces[: len(rows[-1].per_sd)]],
            rows=rows,
            criterion=criterion,
            lowest=lowest,
            recommended=recommended,
            close=close if close < recommended else None,
        )

    def records(self, detail: RowDetail) -> list[Model]:
        """One for each degree. Only the recommended one has plots, and carries the comparison."""
        best = self.models[self.choice.recommended].record(detail)
        rows = [replace(r, curve=self._curve(r.degree, detail == "none")) for r in self.choice.rows]
        records = [
            replace(best, degrees=replace(self.choice, rows=rows))
            if degree == self.choice.recommended
            else model.supporting_record(best.data, self._leave_one_out[degree], detail)
            for degree, model in self.models.items()
        ]
        return [replace(r, name=f"Degree {d}") for d, r in enumerate(records, 1)]

    def _restricted(self, whole: Solution, degree: int) -> Solution:
        dropped = set(self._columns[degree * self._width :])
        names = {}
        if self._formulas.basis == "trig":
            label = str(parse("~" + self._formulas.basis_terms(degree)[0]).predictors)
            names[whole.design.terms[self._formulas.place].name] = label
        design = whole.design.restricted(dropped, self._formulas.text(degree), names)
        kept = [column for column in range(len(whole.means)) if column not in dropped]
        return Solution.of(design, whole.summary.select(kept), whole.tally) or solve(design)

    @cached_property
    def _totals(self) -> Totals:
        """One pass for every degree's LOOCV error, and the ranges that the curves need."""

        def summarise(rows: Chunk) -> Totals:
            totals = summarise_rows(self._design, rows, None) if self._has_curves else {}
            for degree, model in self.models.items():
                totals[degree] = LeaveOneOut.of(model.fit, rows, model.fit.observe(rows))
            return totals

        return scan(self._design, summarise)

    @property
    def _leave_one_out(self) -> dict[int, LeaveOneOut]:
        return {degree: self._totals[degree] for degree in self.models}

    def _row(self, degree: int) -> DegreeRow:
        model = self.models[degree]
        statistics = model.fit.statistics(self._leave_one_out[degree].mse)
        columns = np.array(self._columns[: degree * self._width])
        return DegreeRow(
            degree=degree,
            r_squared=statistics.r_squared,
            adj_r_squared=statistics.adj_r_squared,
            aic=statistics.aic,
            log_determinant=defined(model.collinearity.log_determinant),
            loocv_mse=statistics.loocv_mse,
            per_sd=defined_list(model.fit.estimates[columns] * model.solution.sds[columns]),
        )

    def _curve(self, degree: int, binned: bool) -> Curve | None:
        """Along the predictor, with any others typical."""
        if not self._has_curves:
            return None
        fitted = partial_curve(self.models[degree].fit, self._inputs[0], self._totals, binned)
        return fitted.curve if fitted else None
