"""Belsley's condition indices and variance proportions."""

from collections.abc import Iterator

from regreport.document.blocks import Table
from regreport.document.text import Number, Text, Textual, say
from regreport.language import N_, _
from regreport.results.collinearity import Belsley
from regreport.results.model import Model
from regreport.sections import matrices
from regreport.sections.names import Names
from regreport.sections.phrases import listed

_WEAKEST = 8
_INVOLVED = 0.5
_READING = N_(
    "An index above 30 marks a near dependency. It involves the columns that owe more than half "
    "of their coefficient's variance to it."
)


def blocks(model: Model) -> Iterator[Table]:
    found = model.collinearity
    uncentred = _("with the intercept") if model.intercept else _("of the uncentred columns")
    centred = (
        _("without the intercept (columns centred)")
        if model.intercept
        else _("of the centred columns")
    )
    build = _proportions if matrices.is_tabled(model) else _weakest
    yield build(model, "condition-centred", found.belsley_centred, centred, [_(_READING)])
    note = _("Here a column that varies little around its mean also counts as near to a constant.")
    yield build(model, "condition", found.belsley, uncentred, [note])


def _proportions(model: Model, name: str, belsley: Belsley, scope: str, notes: list[str]) -> Table:
    """Dimensions go across, so that long names have a row each."""
    names, dimensions = Names(model), belsley.dimensions
    headers = [(Number(d.condition_index, digits=3),) for d in dimensions]
    body: list[list[Textual]] = []
    for place, column in enumerate(belsley.columns):
        shares = (dimension.proportions[place] for dimension in dimensions)
        cells = (Number(s, "proportion", shade=s if s > _INVOLVED else None) for s in shares)
        body.append([names.column(column), *cells])
    caption = say(_("Variance proportions at each condition index, {scope}."), scope=scope)
    return Table(name, caption, [_("Condition index"), *headers], body, notes)


def _weakest(model: Model, name: str, belsley: Belsley, scope: str, notes: list[str]) -> Table:
    names = Names(model)

    def involved(proportions: list[float]) -> Text:
        ranked = sorted(zip(proportions, belsley.columns, strict=True), reverse=True)
        return listed([
            say(_("{name} ({share})"), name=names.column(column), share=Number(share, "proportion"))
            for place, (share, column) in enumerate(ranked)
            if place < 2 or share > _INVOLVED
        ])  # fmt: skip

    body: list[list[Textual]] = [
        [Number(dimension.condition_index, digits=3), involved(dimension.proportions)]
        for dimension in reversed(belsley.dimensions[-_WEAKEST:])
    ]
    caption = say(_("The largest condition indices, {scope}."), scope=scope)
    return Table(
        name, caption, [_("Condition index"), _("Largest variance proportions")], body, notes
    )
