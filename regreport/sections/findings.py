"""The wording of each check: what a finding means for the conclusion, and what to try next."""

from collections.abc import Callable

from regreport.document.blocks import Callout, Card
from regreport.document.text import Number, Text, join, say
from regreport.language import N_, _
from regreport.results.findings import Finding
from regreport.results.model import Model
from regreport.sections import changes, descent, generalised, reading, verdicts
from regreport.sections.names import Names
from regreport.sections.phrases import counted, listed, named_rows

_MOST_EQUATIONS = 3


def message(finding: Finding, model: Model) -> Text:
    return _WORDING[finding.code][1](finding, model)


def title(finding: Finding) -> str:
    return _(TITLES[finding.code])


def badge(tone: str) -> str:
    return {
        "passed": _("Passed"),
        "note": _("Note"),
        "warning": _("Warning"),
        "problem": _("Problem"),
    }[tone]


def card(model: Model, with_passed: bool = True) -> Card:
    callouts = [
        Callout(f.severity, badge(f.severity), title(f), message(f, model)) for f in model.findings
    ]
    if with_passed:
        passed = dict(_PASSED)
        if model.generalised:
            passed["influential_rows"] = N_("No row has a Cook's distance of 1 or more.")
        if model.generalised and model.generalised.robust_ratio is not None:
            passed["overdispersion"] = N_("Robust variances do not clearly exceed the family's.")
        if model.collinearity.set_aside:
            passed["collinearity"] = N_(
                "Without the columns that others determine exactly, each term is distinct enough."
            )
        callouts += (
            Callout("passed", badge("passed"), _(TITLES[check]), _(passed[check]))
            for check in model.passed
        )
    return Card(_("Checks"), callouts)


def _dropped_rows(finding: Finding, model: Model) -> Text:
    values = finding.values
    unweighted = counted(
        values["zero_weight"],
        "{count} row of weight 0 was left out.",
        "{count} rows of weight 0 were left out.",
    )
    if not values["count"]:
        return unweighted
    worst = sorted(model.data.missing.items(), key=lambda item: -item[1])
    columns = [say(_("{count} in {name}"), name=name, count=n) for name, n in worst]
    what = counted(
        values["count"],
        "{count} row of {total} ({share}) was left out for a missing value: {columns}.",
        "{count} rows of {total} ({share}) were left out for missing values: {columns}.",
        total=model.data.n_read,
        share=Number(values["share"], "percent"),
        columns=listed(columns),
    )
    what = join([what, unweighted if values["zero_weight"] else ""])
    lost = [Names.level(name, v) for name, levels in model.data.lost_levels.items() for v in levels]
    if lost:
        gone = _("No row is left of {levels}, so the results do not apply there.")
        what = join([what, say(gone, levels=listed(lost))])
    if finding.severity == "note":
        return join([what, _("The results describe the complete rows.")])
    risk = _(
        "If those rows differ from the rest, the results are biased. Compare the two groups in "
        "the columns that both have."
    )
    return join([what, risk])


def _aliased(finding: Finding, model: Model) -> Text:
    names = Names(model)
    exact = [dependency for dependency in model.collinearity.dependencies if dependency.exact]
    if model.penalisation:
        equations = listed(
            [join(names.dependency(d)) for d in exact if d.weights], _MOST_EQUATIONS + 1
        )
        return say(
            _("In every row, {equations}. Only the penalty decides how these share a weight."),
            equations=equations,
        )
    empty = [
        d.column for d in exact if not d.weights and not d.constant and names.is_cell(d.column)
    ]
    constant = [d for d in exact if not d.weights and d.column not in empty]
    linked = [d for d in exact if d.weights]
    sentences = []
    if empty:
        cells = listed([names.operand(name) for name in empty], _MOST_EQUATIONS + 1)
        sentences.append(
            say(_("No row has {cells}; merge levels or drop the interaction."), cells=cells)
        )
    for group, advice in (
        (constant, _("Remove what does not vary.")),
        (
            linked,
            _("The columns on the right also stand for that on the left; remove one of them."),
        ),
    ):
        if group:
            equations = listed([join(names.dependency(d)) for d in group], _MOST_EQUATIONS + 1)
            sentences.append(
                say(_("In every row, {equations}. {advice}"), equations=equations, advice=advice)
            )
    if model.coefficients:
        sentences.append(
            counted(
                len(exact),
                "There is no estimate for {columns}; fitted values are not affected.",
                "There are no estimates for {columns}; fitted values are not affected.",
                columns=listed([names.column(name) for name in finding.terms]),
            )
        )
    return join(sentences)


def _collinearity(finding: Finding, model: Model) -> Text:
    names, largest = Names(model), max(finding.values["vif"].values())
    template = {
        "data": _(
            "Other predictors nearly determine {terms} (VIF up to {vif}, so standard errors "
            "up to {factor} times as large). Their separate effects are poorly determined, "
            "and can change sign when a term is added or removed. Drop or combine predictors "
            "that overlap, or use ridge regression."
        ),
        "centring": _(
            "The high VIF of {terms} (up to {vif}) is only structural: it comes from forming "
            "powers or products, and goes once the variables and any factor's indicators are "
            "centred. The fit and its predictions are not affected."
        ),
        "nested": _(
            "The high VIF of {terms} (up to {vif}) is structural: it comes from forming powers "
            "or products. Read the fitted curves, which it does not affect, and not the single "
            "coefficients."
        ),
        "powers": _(
            "The columns of {terms} are nearly copies of each other (VIF up to {vif}), so "
            "their single coefficients and p-values mean little; read the fitted curve "
            "instead. This is structural, but centring is not enough to remove it. Use "
            "orthogonal polynomials, a lower degree or ridge regression."
        ),
    }[finding.values["kind"]]
    if model.statistics.penalty:
        template = _(
            "The columns overlap heavily ({terms}; VIF up to {vif} with no penalty). The penalty "
            "steadies the fit, but how a weight is shared among such columns says little about "
            "which of them matters."
        )
    return say(
        template,
        terms=listed([names.term(name) for name in finding.terms]),
        vif=Number(largest, digits=3),
        factor=Number(largest**0.5, digits=2),
    )


def _leverage_one(finding: Finding, model: Model) -> Text:
    count = finding.values["count"]
    if model.errors and model.errors.vcov.startswith("HC"):
        return say(
            _(
                "The model passes exactly through {rows} (leverage 1), which hides the error "
                "there. So every {kind} error and test that depends on it is undefined. Merge "
                "rare levels, or use classical errors."
            ),
            rows=named_rows(model, finding.values["rows"], count),
            kind=model.errors.vcov,
        )
    return counted(
        count,
        "The model passes exactly through {rows} (leverage 1), so some coefficient rests on that "
        "row alone and the LOOCV error is undefined. Look for a rare level to merge, or an "
        "extreme value of a predictor.",
        "The model passes exactly through {rows} (leverage 1), so some coefficients rest on "
        "single rows and the LOOCV error is undefined. Look for rare levels to merge, or extreme "
        "values of a predictor.",
        rows=named_rows(model, finding.values["rows"], count),
    )


def _overfit(finding: Finding, model: Model) -> Text:
    values = finding.values
    what = say(
        _(
            "When each row is predicted from the others, the typical error is {outside}, against a "
            "residual SD of {inside}."
        ),
        outside=Number(values["loocv_mse"] ** 0.5, digits=3),
        inside=Number(values["sigma"], digits=3),
    )
    worse = _("That is worse than always predicting the mean.") if values["worse_than_mean"] else ""
    advice = _(
        "The model bends to fit particular rows, so R² overstates how well it predicts. Use "
        "fewer terms or a lower degree, and check rows with extreme predictors."
    )
    return join([what, worse, advice])


def _constant_column(finding: Finding, model: Model) -> Text:
    return counted(
        len(finding.terms),
        "{columns} has one value in the rows used, so it has no weight. Remove it.",
        "{columns} each have one value in the rows used, so they have no weights. Remove them.",
        columns=listed([*map(Names(model).column, finding.terms)]),
    )


def _not_converged(finding: Finding, model: Model) -> Text:
    if model.descent:
        return descent.outcome(model.descent)
    if model.generalised:
        return say(
            _(
                "The fit had not settled after {count} iterations, so no estimates are shown. Its "
                "optimum may lie at the edge of the family's range; try the default link or fewer "
                "terms."
            ),
            count=finding.values["iterations"],
        )
    return say(
        _(
            "The weights meet the lasso's optimality conditions only to {breach} of the penalty, "
            "which is too small for columns this collinear. Use a larger penalty."
        ),
        breach=Number(finding.values["optimality"], digits=2),
    )


def _penalty_at_edge(finding: Finding, model: Model) -> Text:
    if finding.values["own_grid"]:
        template = _(
            "The error is least at the {edge} penalty given. Extend the grid, or leave it out."
        )
    elif finding.values["edge"] == "smallest" and model.collinearity.determinant:
        template = _(
            "The error is least at the {edge} penalty tried, which barely shrinks the weights. "
            "Least squares would predict as well, and would give intervals."
        )
    else:
        template = _(
            "The error was still falling at the {edge} penalty, even after the grid was widened. "
            "A penalty beyond it may predict a little better."
        )
    return say(
        template, edge=_("largest") if finding.values["edge"] == "largest" else _("smallest")
    )


def _no_signal(finding: Finding, model: Model) -> Text:
    if finding.values["chosen_by"] == "given":
        return say(
            _(
                "At this penalty, left-out rows are predicted no better than by the mean. Try "
                "another."
            )
        )
    return say(
        _(
            "Left-out rows are predicted no better than by the mean, beyond what chance allows. "
            "The weights and R² describe noise, and should not be reported."
        )
    )


def _fixed(wording: str) -> Callable[[Finding, Model], Text]:
    return lambda finding, model: (_(wording),)


_WORDING: dict[str, tuple[str, Callable[[Finding, Model], Text]]] = {
    "drift": (N_("Change since the baseline"), changes.drift),
    "dropped_rows": (N_("Rows left out"), _dropped_rows),
    "skipped_rows": (N_("Rows that are not data"), reading.skipped_rows),
    "other_sheets": (N_("Choice of sheet"), reading.other_sheets),
    "similar_levels": (N_("Levels that look alike"), reading.similar_levels),
    "aliased": (N_("Redundant columns"), _aliased),
    "collinearity": (N_("Collinearity"), _collinearity),
    "leverage_one": (N_("Rows fitted exactly"), _leverage_one),
    "overfit": (N_("Prediction of new rows"), _overfit),
    "influential_rows": (N_("Influential rows"), verdicts.influential_rows),
    "nonlinearity": (N_("Curvature"), verdicts.nonlinearity),
    "heteroskedasticity": (N_("Unequal variance"), verdicts.heteroskedasticity),
    "serial_correlation": (N_("Serial correlation"), verdicts.serial_correlation),
    "non_normal": (N_("Shape of the errors"), verdicts.non_normal),
    "few_clusters": (N_("Number of clusters"), verdicts.few_clusters),
    "separation": (N_("Separation"), generalised.separation),
    "overdispersion": (N_("Dispersion"), generalised.overdispersion),
    "constant_column": (N_("Constant columns"), _constant_column),
    "not_converged": (N_("Convergence"), _not_converged),
    "penalty_at_edge": (N_("Range of penalties"), _penalty_at_edge),
    "no_signal": (N_("Gain over the mean"), _no_signal),
    "exact_fit": (
        N_("Exact fit"),
        _fixed(
            N_(
                "The predictors give the response exactly, up to rounding, so standard errors "
                "are 0 and t, p and intervals are undefined. Check whether the response was "
                "computed from the predictors."
            )
        ),
    ),
    "constant_response": (
        N_("Constant response"),
        _fixed(
            N_(
                "The response has one value in all the rows used, so there is nothing to explain: "
                "R², t and p are undefined. Check the column and how the rows were chosen."
            )
        ),
    ),
    "no_residual_df": (
        N_("No spare rows"),
        _fixed(
            N_(
                "With as many coefficients as rows, the model fits any data exactly, so standard "
                "errors, t and p are undefined. Add rows or remove terms."
            )
        ),
    ),
}

TITLES = {code: title for code, (title, wording) in _WORDING.items()}

_PASSED = {
    "drift": N_("Nothing that could be tested has changed by more than chance allows."),
    "separation": N_("No combination of terms predicts an outcome perfectly."),
    "overdispersion": N_("The response varies about as much as the family allows, or less."),
    "no_signal": N_("Left-out rows are predicted clearly better than by the mean."),
    "influential_rows": N_(
        "No clear outlier matters, and no row moves an estimate by three standard errors."
    ),
    "nonlinearity": N_("No missed curve of any consequence was found."),
    "heteroskedasticity": N_("No pattern of any consequence was found in the errors' size."),
    "serial_correlation": N_("Successive errors show no correlation of any consequence."),
    "non_normal": N_("No marked skewness or heavy tails were found."),
    "few_clusters": N_("There are enough for clustered errors."),
    "not_converged": N_("The solver reached the optimum."),
    "penalty_at_edge": N_("The least error lies inside the range that was tried."),
    "dropped_rows": N_("Every row was complete and was used."),
    "aliased": N_("No column is an exact combination of others."),
    "collinearity": N_("Taken whole, each estimated term is distinct enough from the others."),
    "overfit": N_("Rows left out in turn are not predicted far worse than the rows fitted."),
}
