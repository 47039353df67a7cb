"""How much the columns overlap: determinant, VIFs, dependencies and the contours of the loss."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Paragraph, Relation, Table
from regreport.document.plots import Axis, Line, Plot, Points
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import N_, _
from regreport.results.model import Model, Results
from regreport.results.plots import Contours
from regreport.sections import condition_indices, many_levels, matrices
from regreport.sections.names import Names
from regreport.sections.phrases import counted, listed

_MOST_EXACT = 20
_MOST_NEAR = 3
_MOST_PENALISED_VIFS = 25
_TOO_WIDE = N_(
    "There are at least as many columns as rows, so their correlation matrix is singular and VIFs "
    "do not exist. Only the penalty makes the weights unique: a column with a small or zero weight "
    "may matter as much as a correlated one with a large weight."
)


def blocks(model: Model, results: Results) -> Iterator[Block]:
    found = model.collinearity
    if not found.factored:
        yield Paragraph(
            _(_TOO_WIDE)
            if found.determinant == 0
            else _("VIFs are not computed for this many columns.")
        )
        if found.correlation or found.correlation_overview:
            yield from matrices.blocks(model)
        return
    if model.generalised and len(found.columns) < 2:
        return
    if len(found.columns) > 1:
        overview, fit = _overview(model), model.generalised
        if fit and fit.converged and not fit.separation:
            overview = join([overview, _("All of this section uses the fit's final weights.")])
        yield Paragraph(overview)
    if found.columns:
        yield from matrices.blocks(model)
    if found.feasible_correlation and found.correlation:
        yield Paragraph(_feasible(model, found.correlation[0][1], *found.feasible_correlation))
    if len(found.columns) > 1:
        if len(many_levels.columns(model)) < len(found.columns):
            yield column_vifs(model)
        if len(model.terms) > 1 and any(row.df > 1 for row in found.vif):
            yield _term_vifs(model)
    yield from _dependencies(model)
    if len(found.columns) - len(found.set_aside) > 1:
        yield from condition_indices.blocks(model)
    if model.plots.contours:
        yield _contours(model, model.plots.contours)


def headline_figures(model: Model) -> list[tuple[Textual, Textual]]:
    found = model.collinearity
    vifs = [row.vif for row in found.column_vif if row.vif is not None]
    if found.set_aside:
        return [
            (_("Determinant"), "0"),
            (_("Condition number"), _("infinite")),
            (_("Largest VIF"), _("infinite")),
        ]
    return [
        (_("Determinant"), Number(found.log_determinant, "logarithm", 3)),
        (_("Condition number"), Number(found.condition_number, digits=3)),
        (_("Largest VIF"), Number(max(vifs, default=None), digits=3)),
    ]


def _overview(model: Model) -> Text:
    found, names = model.collinearity, Names(model)
    determinant = Number(found.remaining.log_determinant, "logarithm", 3)
    condition = Number(found.remaining.condition_number, digits=3)
    scale = _(
        "Both are 1 for uncorrelated columns; overlap drives the determinant towards 0 and the "
        "condition number up, and above 30 it is usually called severe."
    )
    if not found.set_aside:
        what = _(
            "The correlation matrix of the columns has determinant {det} and condition number {k}."
        )
        return join([say(what, det=determinant, k=condition), scale])
    singular = counted(
        len(found.set_aside),
        "The correlation matrix is singular, with determinant 0: {names} is fixed by a constant "
        "and the columns before it.",
        "The correlation matrix is singular, with determinant 0: {names} are fixed by a constant "
        "and the columns before them.",
        names=listed([names.column(name) for name in found.set_aside]),
    )
    if not model.intercept:
        why = _("Correlations centre the columns. With no intercept, all may still be estimable.")
        singular = join([singular, why])
    if len(found.set_aside) == len(found.columns):
        return singular
    rest = _("The other columns have determinant {det} and condition number {k}.")
    scope = _("The VIFs and condition indices below describe those columns.")
    return join([singular, say(rest, det=determinant, k=condition), scope])


def _feasible(model: Model, correlation: float | None, low: float, high: float) -> Text:
    return say(
        _(
            "Given their correlations with {y}, the correlation of the two columns must lie "
            "between {low} and {high}. It is {value}. The nearer it comes to either limit, the "
            "closer the two together come to fitting {y} exactly."
        ),
        y=matrices.response_name(model),
        low=Number(low, "correlation"),
        high=Number(high, "correlation"),
        value=Number(correlation, "correlation"),
    )


def column_vifs(model: Model) -> Table:
    found, names = model.collinearity, Names(model)
    columns: dict[str, list[Textual]] = {
        _("Column"): [names.column(name) for name in found.columns],
        "VIF": [_vif(row.vif) for row in found.column_vif],
        _("Tolerance"): [Number(row.tolerance, digits=3) for row in found.column_vif],
    }
    notes: list[Textual] = [
        _(
            "The VIF is how many times a coefficient's variance grows because the other columns "
            "overlap with its own; above 10 is high. Tolerance, 1/VIF, is the share of the column "
            "that the others do not explain."
        )
    ]
    if any(abs(r.centred_vif / (r.vif or 1) - 1) > 1e-3 for r in found.column_vif if r.centred_vif):
        columns[_("VIF if centred")] = [_vif(row.centred_vif) for row in found.column_vif]
        notes.append(
            _("If centred, each variable loses its mean before powers and products are taken.")
        )
    if not matrices.is_tabled(model):
        columns[_("Variance")] = [Number(value) for value in found.variance]
        if found.response_correlation and found.response_covariance:
            columns[_("Cov. with response")] = [
                Number(value) for value in found.response_covariance
            ]
            columns[_("r with response")] = [
                Number(r, "correlation") for r in found.response_correlation
            ]
        notes.append(_("Variances and covariances have divisor n − 1."))
    if found.set_aside:
        notes.append(_("A dash marks a column that a constant and the others determine exactly."))
    body = list(zip(*columns.values(), strict=True))
    if (crowded := many_levels.columns(model)) and len(crowded) < len(body):
        body = [row for name, row in zip(found.columns, body, strict=True) if name not in crowded]
        notes.append(many_levels.left_out(model))
    if model.penalisation and len(body) > _MOST_PENALISED_VIFS:
        order = sorted(range(len(body)), key=lambda k: -(found.column_vif[k].vif or 0.0))
        shown = _("The {shown} largest of {count} are shown.")
        notes.append(shown.format(shown=_MOST_PENALISED_VIFS, count=len(body)))
        body = [body[k] for k in order[:_MOST_PENALISED_VIFS]]
    return Table("vif", _("Variance inflation of each column."), list(columns), body, notes)


def _term_vifs(model: Model) -> Table:
    names, rows = Names(model), model.collinearity.vif
    notes = [
        _("With interactions, a generalised VIF depends on the reference levels and origins.")
        if names.conditional()
        else _("The generalised VIF does not depend on how a term is coded."),
        _("Per df, which is its df-th root, it reads like the VIF of one column."),
    ]
    if any(row.vif is None for row in rows):
        notes.append(_("A dash is infinite, or too large to hold."))
    return Table(
        "gvif",
        _("Variance inflation of each term, with its columns taken together."),
        [_("Term"), _("df"), "GVIF", _("Per df")],
        [
            [names.term(r.term), Number(r.df, "count"), _vif(r.vif), _vif(r.vif_per_df)]
            for r in rows
        ],
        notes,
    )


def _vif(value: float | None) -> Number:
    return Number(value, digits=3)


def _dependencies(model: Model) -> Iterator[Block]:
    names, dependencies = Names(model), model.collinearity.dependencies
    if exact := [dependency for dependency in dependencies if dependency.exact]:
        yield Paragraph(_("These exact dependencies hold in every row used:"), "lead")
        yield from (Relation(names.dependency(dependency)) for dependency in exact[:_MOST_EXACT])
        if len(exact) > _MOST_EXACT:
            yield Paragraph(say(_("There are {count} in all."), count=len(exact)), "note")
    if near := [dependency for dependency in dependencies if not dependency.exact]:
        yield Paragraph(
            _(
                "The closest near dependencies follow, in the units of the data. Each is found "
                "after setting aside the left side of those before it."
            ),
            "lead",
        )
        for dependency in near[:_MOST_NEAR]:
            left = dependency.unexplained
            remark = say("R² = {value}", value=Number(1 - left, "share"))
            if left < 1e-4:
                remark = say("1 − R² = {value}", value=Number(left, digits=2))
            yield Relation(names.dependency(dependency), remark)


def _contours(model: Model, contours: Contours) -> Figure:
    first, second = map(Names(model).column, contours.columns)
    rings = [Line(ring.x, ring.y, "contour") for ring in contours.rings]
    plot = Plot(
        say(_("Contours of the MSE over the weights of {a} and {b}."), a=first, b=second),
        Axis(say(_("Weight of {name}, per SD"), name=first)),
        Axis(say(_("Weight of {name}, per SD"), name=second)),
        [*rings, Points([contours.centre[0]], [contours.centre[1]], emphasised=True)],
    )
    caption = say(
        _(
            "The MSE over the weights of the two most correlated columns (r = {r}), with any "
            "other weights held at least squares. From the minimum of {least} at the dot, the "
            "rings mark {levels}. The more stretched they are, the more one weight can be traded "
            "for the other at little cost."
        ),
        r=Number(contours.correlation, "share"),
        least=Number(contours.least, digits=3),
        levels=listed([Number(level, digits=3) for level in contours.levels]),
    )
    return Figure("contours", caption, [plot])
