"""A design's terms and columns as plain records."""

from regreport.design.bases import Spline
from regreport.design.coding import CodedTerm
from regreport.design.factors import Factor
from regreport.design.variables import Powers
from regreport.models.columns import Columns
from regreport.results.estimates import ModelColumn, Part, Term, TermKind


def term_records(solution: Columns) -> list[Term]:
    return [
        Term(
            name=term.name,
            kind=_kind(term),
            columns=solution.design.names[term.columns.start : term.columns.stop],
            inputs=term.inputs,
            references={
                variable.label: variable.levels[0]
                for variable, contrast in zip(term.variables, term.contrasts, strict=True)
                if contrast and isinstance(variable, Factor)
            },
            knots=[k for v in term.variables if isinstance(v, Spline) for k in v.knots.tolist()],
            learned=[value for variable in term.variables for value in variable.learned],
        )
        for term in solution.design.terms
    ]


def column_records(solution: Columns) -> list[ModelColumn]:
    design = solution.design
    columns = zip(design.names, design.pieces, solution.means, solution.sds, strict=False)
    return [
        ModelColumn(name, [Part(p.text, p.power, p.level) for p in pieces], float(mean), float(sd))
        for name, pieces, mean, sd in columns
        if pieces
    ]


def _kind(term: CodedTerm) -> TermKind:
    if len(term.variables) > 1:
        return "interaction"
    [variable] = term.variables
    if variable.kind == "factor":
        return "factor"
    if isinstance(variable, Powers) and variable.pieces()[-1].power > 1:
        return "powers"
    is_slope = variable.kind == "number" or variable.pieces()[0].text == variable.label
    return "slope" if is_slope else "basis"
