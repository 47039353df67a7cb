"""Compiling a formula against a source, and learning from its rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from regreport.design.coding import code
from regreport.design.design import Design
from regreport.design.expression_compiler import ExpressionCompiler, UserFunctions
from regreport.design.expressions import Apply, Expression
from regreport.design.learning import Lesson, Question, learn
from regreport.design.limits import MOST_SUMMARY_COLUMNS
from regreport.design.matrix import WorkingMatrix
from regreport.design.plain_columns import PlainColumns
from regreport.design.responses import Binomial, Outcome, binomial_outcome
from regreport.design.roles import Roles
from regreport.design.rows import UsedRows, naming_rows
from regreport.design.syntax import Formula, Name, Node, names_in
from regreport.design.terms import as_column, expand
from regreport.design.variable_compiler import VariableCompiler
from regreport.design.variables import Atom, Number, Powers, Variable
from regreport.errors import FormulaError, UsageError
from regreport.numerics.moments import Moments
from regreport.sources.chunk import ColumnType
from regreport.sources.source import Source

_NO_ROLES = Roles()


def build_design(
    formula: Formula,
    source: Source,
    functions: UserFunctions | None = None,
    roles: Roles = _NO_ROLES,
    most_columns: int = MOST_SUMMARY_COLUMNS,
    is_linear: bool = True,
    binomial: Binomial | None = None,
) -> Design:
    """Compile a formula against a source, and learn levels and bases from the rows used.

    Only in a linear model may the response be shifted, and lose its offset, beforehand.
    """
    functions = _checked(functions)
    taken = roles.names
    terms = expand(formula, [name for name in source.column_names if name not in taken])
    left = None if formula.response is None else as_column(formula.response, source.column_names)
    mentions = Counter(name for term in terms.terms for node in term for name in names_in(node))
    others = [left, *terms.offsets, *terms.removed]
    named = [*(name for node in others if node for name in names_in(node)), *mentions]
    # Just the columns that are needed, read in one go.
    wanted = dict.fromkeys([*filter(source.__contains__, named), *taken, *source.always_required])
    types = source.types(list(wanted))
    expressions = ExpressionCompiler(formula, source, types, functions)
    compiler = VariableCompiler(expressions)
    with naming_rows(source):
        for name in roles.numeric:
            expressions.numeric(Name(name, 0, quoted=True))
        for node in terms.removed:
            if not (isinstance(node, Name) and node.name in source):
                compiler.compile(node)
        outcome = None
        if left is not None:
            outcome = (
                binomial_outcome(left, binomial, expressions, source)
                if binomial
                else Outcome(compiler.response(left))
            )
        response = outcome.share if outcome else None
        offset = _sum([compiler.offset(node) for node in terms.offsets])
        compiled = dict.fromkeys(
            _plain(term, mentions, types) or tuple(map(compiler.compile, term))
            for term in terms.terms
        )
        if not compiled and not (terms.intercept and response):
            raise FormulaError("The formula has no predictors. Name some after the '~'.")

        variables = dict.fromkeys(v for term in compiled if not isinstance(term, str) for v in term)
        evaluated = list(dict.fromkeys(v.base if isinstance(v, Powers) else v for v in variables))
        target = (
            [] if response is None else [Number(_less(response, offset if is_linear else None))]
        )
        required = [name for v in target for name in v.expression.columns]
        for term in compiled:
            required += (
                [term] if isinstance(term, str) else [n for v in term for n in v.expression.columns]
            )
        required += offset.columns if offset else []
        needed = [name for name in (roles.cluster, roles.time, *source.always_required) if name]
        carried = [roles.id] if roles.id else []
        levels = {v.label for v in evaluated if v.kind == "factor"}
        levels -= {name for v in evaluated if v.kind != "factor" for name in v.expression.columns}
        rows = UsedRows(
            source, list(dict.fromkeys(required)), carried, roles.weighting, needed, levels
        )
        sample = rows.first()

        origins = {} if is_linear else {Atom(target[0], 0): 0.0}
        raised = {v.base for v in variables if isinstance(v, Powers)}
        lessons = (_with_mean(v, origins) if v in raised else v.learn() for v in evaluated + target)
        learn([*lessons, *([offset.learn()] if offset and not is_linear else [])], rows.ask)

        coding = code(compiled, types, terms.intercept, most_columns)
        atoms = [piece.atom for v in evaluated + target for piece in v.pieces()]
        products = coding.products
        products |= {len(coding.names): frozenset([(Atom(v, 0), 1)]) for v in target}
        plain = PlainColumns.of(coding.plain, terms.intercept, sample, types)
        matrix = WorkingMatrix(products, plain, terms.intercept, atoms, origins, sample, types)
    return Design(
        formula=formula.text,
        intercept=terms.intercept,
        coding=coding,
        response=response,
        offset=offset,
        rows=rows,
        types=types,
        matrix=matrix,
        roles=roles,
        trials=outcome.trials if outcome else None,
        classes=outcome.classes if outcome else None,
    )


def _checked(functions: UserFunctions | None) -> UserFunctions:
    if functions is None:
        return {}
    if not isinstance(functions, Mapping) or not all(map(callable, functions.values())):
        raise UsageError("functions maps names to functions, as in functions={'hinge': hinge}.")
    return functions


def _plain(
    term: Sequence[Node], mentions: Mapping[str, int], types: Mapping[str, ColumnType]
) -> str | None:
    """The name of the numeric column that a term is, if no other term mentions it."""
    node = term[0]
    if len(term) == 1 and isinstance(node, Name) and mentions[node.name] == 1:
        found = types.get(node.name)
        return node.name if found and found.is_quantity else None
    return None


def _with_mean(variable: Variable, origins: dict[Atom, float]) -> Lesson:
    """High powers need an origin in the middle of all the rows, even when those are sorted."""
    yield from variable.learn()
    moments: Moments = yield Question(lambda rows: Moments.of(variable.expression.values(rows)))
    origins[Atom(variable, 0)] = moments.mean


def _sum(offsets: Sequence[Expression]) -> Expression | None:
    if len(offsets) < 2:
        return offsets[0] if offsets else None
    label = " + ".join(offset.label for offset in offsets)
    return Apply(label, "number", lambda *values: sum(values), offsets)


def _less(response: Expression, offset: Expression | None) -> Expression:
    if offset is None:
        return response
    return Apply(f"{response.label} - ({offset.label})", "number", np.subtract, [response, offset])
