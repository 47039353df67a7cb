"""Several models side by side."""

from collections.abc import Iterator

from msgspec.structs import replace

from regreport.document.blocks import Block, Table
from regreport.document.text import Number, Textual
from regreport.results.model import Model, Results
from regreport.results.plots import Plots
from regreport.sections.names import Names
from regreport.sections.phrases import kind_name, statistic

_MOST_ROWS = 40
_STATISTICS = ("r_squared", "adj_r_squared", "sigma", "loocv_mse", "cv_mse", "penalty")


def blocks(models: list[Model], results: Results) -> Iterator[Block]:
    yield _table([model for model in models if model.coefficients] or models)


def shared_data(models: list[Model]) -> Model | None:
    """One description of every variable, if all the models used the same rows and response."""
    first = models[0]
    if any(model.data.rows_key != first.data.rows_key for model in models):
        return None
    numeric = {row.name: row for model in models for row in model.data.numeric}
    alike = [model for model in models if model.response == first.response]
    factors = {row.name: row for model in alike for row in model.data.factors}
    fullest = max(alike, key=lambda model: len(model.plots.shown))
    data = replace(fullest.data, numeric=list(numeric.values()), factors=list(factors.values()))
    return replace(fullest, data=data, plots=Plots(fullest.plots.shown, fullest.plots.marginals))


def _table(models: list[Model]) -> Table:
    labels = {
        c.term: names.column(c.term)
        for m in models
        for names in [Names(m)]
        for c in m.coefficients
        if c.estimate != 0
    }
    found = [
        {coefficient.term: coefficient for coefficient in model.coefficients} for model in models
    ]
    body: list[list[Textual]] = [["Method", *map(kind_name, models)]]
    for term, label in list(labels.items())[:_MOST_ROWS]:
        cells = [own.get(term) for own in found]
        body.append(
            [label, *(Number(c.estimate, resolution=c.std_error) if c else "" for c in cells)]
        )
        if any(c and c.std_error is not None for c in cells):
            errors = (
                Number(c.std_error, "bracketed") if c and c.std_error is not None else ""
                for c in cells
            )
            body.append(["", *errors])
    body.append(["Observations", *(Number(model.n_obs, "count") for model in models)])
    for key in _STATISTICS:
        if any(model.statistics[key] is not None for model in models):
            values = [statistic(model, key) for model in models]
            body.append([values[0][0], *(n if n.value is not None else "" for _, n in values)])
    notes = ["Standard errors are in brackets. A blank is a term or a measure that a model lacks."]
    if len(labels) > _MOST_ROWS:
        notes.append("Further terms are in each model's own section.")
    headers = ["", *(model.name for model in models)]
    return Table("comparison", "The models side by side.", headers, body, notes, mixed_units=True)
