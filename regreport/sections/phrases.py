"""Small pieces of wording that sections share."""

import datetime
import math
import re
from collections.abc import Sequence

from regreport.document.text import Number, Text, Textual, join, say, text
from regreport.language import N_, _, current, ngettext
from regreport.results.description import NumericSummary
from regreport.results.estimates import Coefficient, Degeneracy
from regreport.results.glossary import GLOSSARY
from regreport.results.model import Model

_MOST_LISTED = 6

_MONTHS = (
    N_("January"),
    N_("February"),
    N_("March"),
    N_("April"),
    N_("May"),
    N_("June"),
    N_("July"),
    N_("August"),
    N_("September"),
    N_("October"),
    N_("November"),
    N_("December"),
)
_KINDS = {
    "ols": N_("Least squares"),
    "collinearity": N_("Columns"),
    "ridge": N_("Ridge"),
    "lasso": N_("Lasso"),
    "logit": N_("Logistic"),
}
_FAMILIES = {
    "gaussian": N_("Gaussian"),
    "binomial": N_("Binomial"),
    "poisson": N_("Poisson"),
    "negative.binomial": N_("Negative binomial"),
    "Gamma": N_("Gamma"),
    "inverse.gaussian": N_("Inverse Gaussian"),
    "quasibinomial": N_("Quasibinomial"),
    "quasipoisson": N_("Quasipoisson"),
    "quasi": N_("Quasi"),
}

_CAUSES: dict[Degeneracy, str] = {
    "exact_fit": N_("the fit is exact, so there is no error to estimate"),
    "constant_response": N_("the response does not vary"),
    "no_residual_df": N_("with as many coefficients as rows, none is left to estimate the error"),
}


def listed(items: Sequence[Textual], most: int = _MOST_LISTED, total: int | None = None) -> Text:
    """As "a, b and c", cutting a long list short."""
    total = len(items) if total is None else total
    if total > len(items[:most]):
        items = [*items[: most - 1], say(_("{count} more"), count=total - len(items[: most - 1]))]
    if len(items) == 1:
        return text(items[0])
    has_commas = current().decimal == "," and isinstance(items[0], Number)
    return say(
        _("{most} and {last}"),
        most=join(items[:-1], "; " if has_commas else _(", ")),
        last=items[-1],
    )


def clauses(items: Sequence[Textual]) -> Text:
    """As "a, b and c", but some languages join clauses otherwise than nouns."""
    earlier = text(items[0])
    for place, clause in enumerate(items[1:], 2):
        template = _("{earlier} and {clause}") if place == len(items) else _("{earlier}, {clause}")
        earlier = say(template, earlier=earlier, clause=clause)
    return earlier


def counted(count: int, one: str, many: str, **values: Textual | int) -> Text:
    """The singular or the plural template, in which {count} is the count."""
    return say(ngettext(one, many, count), count=count, **values)


def rows(count: int) -> Text:
    return counted(count, "{count} row", "{count} rows")


def named_rows(model: Model, labels: Sequence[str], count: int) -> Text:
    if not labels:
        return rows(count)
    names = listed(labels, total=count)
    if model.data.row_noun == "id":
        return say("{column} {names}", column=model.data.id_column or "", names=names)
    if model.data.row_noun == "line":
        return counted(count, "the row on line {names}", "the rows on lines {names}", names=names)
    return counted(count, "row {names}", "rows {names}", names=names)


def day_name(timestamp: str) -> str:
    day = datetime.datetime.fromisoformat(timestamp)
    return _("{day} {month} {year}").format(
        day=day.day, month=_(_MONTHS[day.month - 1]), year=day.year
    )


def model_name(name: str) -> str:
    """In a comparison, that of `degrees` ends in the degree."""
    found = re.fullmatch(r"(.*), degree (\d+)", name)
    return _("{name}, degree {degree}").format(name=found[1], degree=found[2]) if found else name


def quoted(words: str) -> str:
    return _("“{words}”").format(words=words)


def all_of(conditions: Sequence[str]) -> str:
    return _(" and ").join(conditions)


def row_stub(model: Model) -> str:
    """The header of a column that names rows."""
    return model.data.id_column or (_("Line") if model.data.row_noun == "line" else _("Row"))


def with_unit(model: Model, name: str) -> str:
    return f"{name} ({model.units[name]})" if name in model.units else name


def amount(model: Model, name: str | None, number: Number) -> Text:
    """A difference, in a variable's unit."""
    unit = model.units.get(name or "", "")
    if unit == "%":
        unit = _("percentage points")
    return join([number, unit], "\xa0×\xa0" if unit[:1].isdigit() else "\xa0")


def within_dates(days: float, span: float) -> Number:
    """A day, or a time too where the data spans only a few."""
    return Number(days if span < 7 else math.floor(days + 1e-9), "date")


def mean_date(row: NumericSummary) -> Number:
    return within_dates(row.mean, 4 * (row.sd or 0.0))


def shortened(name: str, most: int) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def kind_name(model: Model) -> str:
    if model.generalised and model.kind != "logit":
        family = _(_FAMILIES[model.generalised.family])
        return _("{family} ({link} link)").format(family=family, link=model.generalised.link)
    if model.penalisation and 0 < model.penalisation.l1_ratio < 1:
        return _("Elastic net")
    return _(_KINDS[model.kind])


def errors_name(model: Model) -> str:
    if not (errors := model.errors):
        return ""
    names = {
        "classical": _("classical"),
        "cluster": _("clustered by {cluster}"),
        "NW": _("Newey-West to lag {lags}"),
    }
    return names.get(errors.vcov, errors.vcov).format(cluster=errors.cluster, lags=errors.lags)


def test_letter(model: Model) -> str:
    return "z" if model.errors and model.errors.df is None else "t"


def limit_headers(model: Model) -> list[Textual]:
    return [say(side, level=confidence(model)) for side in (_("Lower {level}"), _("Upper {level}"))]


def f_number(value: float | None) -> Number:
    return Number(value, "criterion" if (value or 0.0) < 1e7 else "general", digits=3)


def why_no_error() -> str:
    return _(
        "An error is undefined where the estimate involves the effect of a single cluster, or of "
        "a row of leverage 1."
    )


def test_note(model: Model, statistics: Sequence[float | None]) -> Text:
    """What a table of F tests must say when the errors are not classical."""
    if not model.errors or model.errors.vcov == "classical" or model.statistics.degeneracy:
        return ()
    note = say(
        _("F is Wald's, from the same errors as the coefficients ({kind})."),
        kind=errors_name(model),
    )
    cause = (
        _("It is undefined where those lack rank, as with too few clusters.")
        if model.errors.vcov == "cluster"
        else _("It is undefined where those lack rank, as with a row of leverage 1.")
    )
    return join([note, cause if None in statistics else ""])


def largest_first(slopes: Sequence[Coefficient], most: int) -> tuple[list[int], list[Text]]:
    """The places of the slopes to show, and a note if those are only the largest."""
    places = list(range(len(slopes)))
    if len(slopes) <= most:
        return places, []
    places = sorted(
        (k for k in places if slopes[k].per_sd), key=lambda k: -abs(slopes[k].per_sd or 0.0)
    )
    note = (
        _("The {shown} largest of {count} non-zero weights are shown.")
        if len(places) > most
        else _("Columns with a weight of zero are not shown.")
    )
    return places[:most], [say(note, shown=most, count=len(places))]


def is_clear(model: Model, p_value: float | None) -> bool:
    """At the level of the model's intervals."""
    return p_value is not None and p_value < 1 - (model.level or 0.0)


def confidence(model: Model) -> Text:
    return percentage(model.level or 0)


def percentage(share: float) -> Text:
    return Number(100 * share, "plain", 8), current().percent


def statistic(model: Model, key: str) -> tuple[str, Number]:
    """A statistic's label and value."""
    entry = GLOSSARY[key]
    is_uncentred = key in ("r_squared", "adj_r_squared", "variance_total", "variance_explained")
    label = _(entry.label)
    if is_uncentred and not model.intercept:
        label = _("{statistic} (uncentred)").format(statistic=label)
    if key == "sigma" and model.data.has_precision_weights:
        label = _("Residual SD at weight 1")
    return label, Number(model.statistics[key], entry.style)


def has_dash(body: Sequence[Sequence[Textual]]) -> bool:
    return any(isinstance(cell, Number) and cell.value is None for row in body for cell in row)


def degeneracy_notes(model: Model) -> list[Text]:
    cause = model.statistics.degeneracy
    return [say(_("A dash is undefined: {cause}."), cause=_(_CAUSES[cause]))] if cause else []
