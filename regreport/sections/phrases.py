"""Small pieces of wording that sections share."""

import datetime
from collections.abc import Sequence

from regreport.document.text import Number, Text, Textual, join, say, text
from regreport.results.estimates import Coefficient, Degeneracy
from regreport.results.glossary import GLOSSARY
from regreport.results.model import Model

_MOST_LISTED = 6

_CAUSES: dict[Degeneracy, str] = {
    "exact_fit": "the fit is exact, so there is no error to estimate",
    "constant_response": "the response does not vary",
    "no_residual_df": "with as many coefficients as rows, none is left to estimate the error",
}


def listed(items: Sequence[Textual], most: int = _MOST_LISTED, total: int | None = None) -> Text:
    """As "a, b and c", cutting a long list short."""
    total = len(items) if total is None else total
    if total > len(items[:most]):
        items = [*items[: most - 1], say("{count} more", count=total - len(items[: most - 1]))]
    if len(items) == 1:
        return text(items[0])
    return say("{most} and {last}", most=join(items[:-1], ", "), last=items[-1])


def counted(count: int, one: str, many: str, **values: Textual | int) -> Text:
    """The singular or the plural template, in which {count} is the count."""
    return say(one if count == 1 else many, count=count, **values)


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


def day_name(day: datetime.date) -> str:
    return f"{day.day} {day:%B %Y}"


def shortened(name: str, most: int) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def kind_name(model: Model) -> str:
    if found := model.generalised:
        family = found.family.replace(".", " ").capitalize().replace("gaussian", "Gaussian")
        return "Logistic" if model.kind == "logit" else f"{family} ({found.link} link)"
    if model.penalisation and 0 < model.penalisation.l1_ratio < 1:
        return "Elastic net"
    return {"ols": "Least squares", "collinearity": "Columns"}.get(
        model.kind, model.kind.capitalize()
    )


def errors_name(model: Model) -> str:
    if not (errors := model.errors):
        return ""
    names = {"cluster": f"clustered by {errors.cluster}", "NW": f"Newey-West to lag {errors.lags}"}
    return names.get(errors.vcov, errors.vcov)


def test_letter(model: Model) -> str:
    return "z" if model.errors and model.errors.df is None else "t"


def limit_headers(model: Model) -> list[Textual]:
    return [say(side + " {level}", level=confidence(model)) for side in ("Lower", "Upper")]


def f_number(value: float | None) -> Number:
    return Number(value, "criterion" if (value or 0.0) < 1e7 else "general", digits=3)


def test_note(model: Model, statistics: Sequence[float | None]) -> Text:
    """What a table of F tests must say when the errors are not classical."""
    if not model.errors or model.errors.vcov == "classical" or model.statistics.degeneracy:
        return ()
    note = say(
        "F is Wald's, from the same errors as the coefficients ({kind}).", kind=errors_name(model)
    )
    cause = "too few clusters" if model.errors.vcov == "cluster" else "a row of leverage 1"
    return join(
        [
            note,
            f"It is undefined where those lack rank, as with {cause}."
            if None in statistics
            else "",
        ]
    )


def largest_first(slopes: Sequence[Coefficient], most: int) -> tuple[list[int], list[Text]]:
    """The places of the slopes to show, and a note if those are only the largest."""
    places = list(range(len(slopes)))
    if len(slopes) <= most:
        return places, []
    places = sorted(
        (k for k in places if slopes[k].per_sd), key=lambda k: -abs(slopes[k].per_sd or 0.0)
    )
    note = (
        "The {shown} largest of {count} non-zero weights are shown."
        if len(places) > most
        else "Columns with a weight of zero are not shown."
    )
    return places[:most], [say(note, shown=most, count=len(places))]


def confidence(model: Model) -> Text:
    return say("{level}%", level=Number(100 * (model.level or 0), "plain", 8))


def statistic(model: Model, key: str) -> tuple[str, Number]:
    """A statistic's label and value."""
    entry = GLOSSARY[key]
    is_uncentred = key in ("r_squared", "adj_r_squared", "variance_total", "variance_explained")
    label = f"{entry.label} (uncentred)" if is_uncentred and not model.intercept else entry.label
    if key == "sigma" and model.data.weights and not model.data.frequencies:
        label += " at weight 1"
    return label, Number(model.statistics[key], entry.style)


def degeneracy_notes(model: Model) -> list[Text]:
    cause = model.statistics.degeneracy
    return [say("A dash is undefined: {cause}.", cause=_CAUSES[cause])] if cause else []
