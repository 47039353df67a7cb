"""The slopes of a number at each level of a factor, whether written as g*x or as g/x."""

from collections.abc import Iterator

from msgspec import Struct

from regreport.results.estimates import Coefficient, ModelColumn, Term
from regreport.results.inference import Contrast
from regreport.results.model import Model
from regreport.sections.associations import unquotable
from regreport.sections.names import Names


class Slopes(Struct, frozen=True):
    """`column` is the number, and `inputs` are those of the data that it is made from."""

    term: Term
    column: ModelColumn
    inputs: list[str]
    by_level: dict[str, Coefficient | Contrast]


def quotable(model: Model) -> Slopes | None:
    """The first, if its estimates can be relied on."""
    if not (found := next(_crossed(model), None) or next(_nested(model), None)):
        return None
    using = (term for term in model.terms if found.inputs[0] in term.inputs)
    return None if any(unquotable(model) & {*term.columns} for term in using) else found


def _crossed(model: Model) -> Iterator[Slopes]:
    for found in model.level_slopes:
        [term] = (term for term in model.terms if term.columns == [found.column])
        [column] = (column for column in model.columns if column.name == found.column)
        levels = (Names.level(found.factor, slope.label) for slope in found.slopes)
        yield Slopes(term, column, term.inputs, dict(zip(levels, found.slopes, strict=True)))


def _nested(model: Model) -> Iterator[Slopes]:
    """Here each slope is a coefficient."""
    terms = [t for t in model.terms if t.kind == "interaction" and not t.references]
    parts = {column.name: column.parts for column in model.columns} if terms else {}
    numbers = {row.name: row for row in model.data.numeric}
    for term in terms:
        own = [sorted(parts[name], key=lambda part: part.level is None) for name in term.columns]
        x = own[0][-1]
        is_plain = x.power == 1 and x.level is None and x.text in numbers
        is_alone = sum(x.text in other.inputs for other in model.terms) == 1
        if is_plain and is_alone and all(p[0].level is not None and p[1:] == [x] for p in own):
            row, found = numbers[x.text], {c.term: c for c in model.coefficients}
            slopes = zip(
                (Names.part(p[0]) for p in own), map(found.__getitem__, term.columns), strict=True
            )
            yield Slopes(
                term, ModelColumn(x.text, [x], row.mean, row.sd or 0.0), [x.text], dict(slopes)
            )
