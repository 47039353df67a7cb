"""Variables under the labels that the user gave them."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from regreport.results.model import Model


def variable_names(model: Model) -> set[str]:
    """What can be labelled: columns of the data, and expressions of them."""
    names = {part.text for column in model.columns for part in column.parts}
    return (
        names
        | _described(model)
        | set(model.data.missing)
        | ({model.response} if model.response else set())
    )


def _described(model: Model) -> set[str]:
    return {row.name for row in model.data.numeric} | {row.name for row in model.data.factors}


def labeller(model: Model) -> Callable[[str], str]:
    """Replaces a whole name, or else the names within an expression such as log(x)."""
    labels = model.labels
    if not labels:
        return str
    plain = _described(model)
    names = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    within = re.compile(rf"(?<![\w.])(?:{names})(?![\w.(])")
    return lambda text: (
        labels.get(text) or (text if text in plain else within.sub(lambda m: labels[m[0]], text))
    )


def labelled(model: Model) -> Model:
    """With the labels wherever a variable is shown. Columns and terms keep their names."""
    if not model.labels:
        return model
    label, data, plots = labeller(model), model.data, model.plots
    degrees = model.degrees and replace(
        model.degrees,
        predictor=label(model.degrees.predictor),
        input=label(model.degrees.input),
        parts=[replace(part, text=label(part.text)) for part in model.degrees.parts],
    )
    return replace(
        model,
        response=model.response and label(model.response),
        offset_inputs=[*map(label, model.offset_inputs)],
        columns=[
            replace(c, parts=[replace(p, text=label(p.text)) for p in c.parts])
            for c in model.columns
        ],
        terms=[
            replace(
                t,
                inputs=[*map(label, t.inputs)],
                references={label(k): v for k, v in t.references.items()},
            )
            for t in model.terms
        ],
        means=[replace(means, factor=label(means.factor)) for means in model.means],
        cell_means=[
            replace(cells, factor=label(cells.factor), within=label(cells.within))
            for cells in model.cell_means
        ],
        level_slopes=[replace(own, factor=label(own.factor)) for own in model.level_slopes],
        degrees=degrees,
        units={label(name): unit for name, unit in model.units.items()},
        data=replace(
            data,
            lost_levels={label(name): levels for name, levels in data.lost_levels.items()},
            missing={label(name): count for name, count in data.missing.items()},
            numeric=[replace(row, name=label(row.name)) for row in data.numeric],
            factors=[replace(row, name=label(row.name)) for row in data.factors],
        ),
        plots=replace(
            plots,
            shown=[*map(label, plots.shown)],
            marginals=[replace(plot, column=label(plot.column)) for plot in plots.marginals],
            effects=[
                replace(plot, column=label(plot.column), factor=plot.factor and label(plot.factor))
                for plot in plots.effects
            ],
        ),
    )
