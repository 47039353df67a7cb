"""The tests of a fit's assumptions, its unusual rows, and the results of other analyses."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Table
from regreport.document.plots import Axis, Guide, Line, Plot
from regreport.document.text import Number, Textual, join, say
from regreport.language import _
from regreport.results.diagnostics import Alternative, Diagnostics, Test, UnusualRow
from regreport.results.estimates import Coefficient
from regreport.results.model import Model
from regreport.results.record import Value
from regreport.sections.clouds import cloud_layers, density_note
from regreport.sections.names import Names
from regreport.sections.phrases import has_dash, named_rows, row_stub

_MOST_ROWS = 25


def blocks(model: Model) -> Iterator[Block]:
    if model.generalised and model.generalised.unusual:
        yield _unusual(model, model.generalised.unusual)
    if not (found := model.diagnostics):
        return
    yield _tests(found)
    if found.unusual:
        yield _unusual(model, found.unusual)
    codes = {finding.code: finding for finding in model.findings}
    if "influential_rows" in codes and found.deletion:
        rows = named_rows(model, found.deletion.labels, found.deletion.count)
        caption = say(_("The fit without {rows}."), rows=rows)
        yield _beside(model, "without-rows", caption, "without", found.deletion.coefficients)
    for code, kind, other in (
        ("heteroskedasticity", "HC3", found.hc3),
        ("serial_correlation", "Newey-West", found.newey_west),
    ):
        if other and code in codes and not codes[code].values["robust"]:
            caption = say(_("Classical and {kind} standard errors."), kind=kind)
            yield _beside(model, kind.lower(), caption, kind, other)
    yield from _added_variables(model)


def _tests(found: Diagnostics) -> Table:
    def row(name: str, looks_for: str, test: Test) -> list[Textual]:
        df = "" if test.df is None else Number(test.df, "count")
        return [name, looks_for, Number(test.statistic, "criterion"), df, Number(test.p_value, "p")]

    body = [
        row("RESET (F)", _("A missed curve"), found.reset),
        row("Breusch-Pagan (χ²)", _("Unequal variance"), found.breusch_pagan),
        row("Jarque-Bera (χ²)", _("Non-normal errors"), found.jarque_bera),
        row(_("Largest studentised residual"), _("An outlier (Bonferroni)"), found.outlier),
    ]
    if found.durbin_watson:
        body.append(row("Durbin-Watson", _("Serial correlation"), found.durbin_watson))
    notes = [
        say(
            _(
                "The residuals have skewness {skewness} and excess kurtosis {kurtosis}. A small p "
                "alone is no cause for concern: the checks in the summary also ask how large a "
                "departure is."
            ),
            skewness=Number(found.skewness, "criterion"),
            kurtosis=Number(found.excess_kurtosis, "criterion"),
        )
    ]
    if has_dash(body):
        notes.append(say(_("A dash is a test that this model leaves no room for.")))
    return Table(
        "tests",
        _("Tests of the assumptions."),
        [_("Test"), _("Looks for"), _("Statistic"), _("df"), "p"],
        body,
        notes,
    )


def _unusual(model: Model, rows: list[UnusualRow]) -> Table:
    names = Names(model)
    body: list[list[Textual]] = [
        [
            row.label,
            Number(row.observed, resolution=model.statistics.typical_error),
            Number(row.fitted, resolution=model.statistics.typical_error),
            Number(row.leverage, digits=2),
            Number(row.student_residual, "criterion"),
            Number(row.cooks_distance, digits=2),
            Number(row.dffits, "criterion"),
            Number(row.dfbetas, "criterion"),
            names.column(row.moves),
        ]
        for row in rows
    ]
    headers = [
        row_stub(model),
        _("Observed"),
        _("Fitted"),
        _("Leverage"),
        _("Student."),
        _("Cook's D"),
        "DFFITS",
        "DFBETAS",
        _("On"),
    ]
    notes = [
        _(
            "Student. is the studentised residual. DFFITS is how far a row moves its own fitted "
            "value, and DFBETAS the furthest that it moves a coefficient, both in standard "
            "errors."
        )
    ]
    if any(row.student_residual is None for row in rows):
        notes.append(_("A dash is infinite: the other rows are fitted exactly."))
    return Table(
        "unusual", _("The most influential rows, and the largest outlier."), headers, body, notes
    )


def _beside(model: Model, name: str, caption: Textual, kind: str, other: Alternative) -> Table:
    names, is_deletion = Names(model), kind == "without"
    rows = list(
        zip(model.coefficients, other.estimate, other.std_error, other.p_value, strict=True)
    )
    notes = []
    if len(rows) > _MOST_ROWS:
        rows.sort(key=lambda row: -_difference(*row[:3]))
        notes.append(say(_("The {count} that differ most are shown."), count=_MOST_ROWS))
    has_tests = any(row[3] is not None for row in rows)
    body: list[list[Textual]] = [
        [
            names.column(c.term),
            Number(c.estimate, resolution=c.std_error),
            Number(c.std_error),
            Number(c.p_value, "p"),
            Number(estimate, resolution=c.std_error) if is_deletion else Number(error),
            *([Number(p, "p")] if has_tests else []),
        ]
        for c, estimate, error, p in rows[:_MOST_ROWS]
    ]
    if has_dash(body):
        notes.append(
            say(_("A dash is undefined: the column is aliased, or rests on a row of leverage 1."))
        )
    headers = [_("Term"), _("Estimate"), _("Std. error"), "p"]
    headers.append(_("Estimate without") if is_deletion else _("{kind} error").format(kind=kind))
    if has_tests:
        headers.append(_("p without") if is_deletion else f"{kind} p")
    return Table(name, caption, headers, body, notes, linked=(1, 2, 4))


def _difference(own: Coefficient, estimate: Value, error: Value) -> float:
    """How far another estimate and its error are from the model's, in standard errors."""
    gap = abs((estimate or 0) - (own.estimate or 0)) + abs((error or 0) - (own.std_error or 0))
    return gap / (own.std_error or 1)


def _added_variables(model: Model) -> Iterator[Figure]:
    names, plots = Names(model), []
    for added in model.plots.added:
        x = [*added.cloud.points.x, *(added.cloud.density.x if added.cloud.density else ())]
        ends, name = [min(x), max(x)], names.column(added.term)
        plots.append(
            Plot(
                say(_("Added-variable plot of {name}."), name=name),
                Axis(say(_("{name}, given the others"), name=name)),
                Axis(say(_("{name}, given the others"), name=model.response or "")),
                cloud_layers(
                    added.cloud, Guide("y=0"), Line(ends, [added.slope * end for end in ends])
                ),
            )
        )
    if plots:
        caption: list[Textual] = [
            _(
                "Added-variable plots of the clearest terms. Each line's slope is the coefficient, "
                "so a point far out along it has much say in that coefficient."
            ),
            density_note(model, (added.cloud for added in model.plots.added)),
        ]
        yield Figure("added-variables", join(caption), plots)
