"""The functions that fit generalised linear models, and the fit that they return."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from regreport.api import arguments
from regreport.api.analysis import repeatable
from regreport.api.data import DataOptions, open_design
from regreport.api.fits import Fit
from regreport.api.outputs import AnyPath
from regreport.design.expression_compiler import UserFunctions
from regreport.design.responses import Binomial
from regreport.errors import UsageError, require_choice
from regreport.models.classification import at_least
from regreport.models.fitted import Scale, Table
from regreport.models.generalised import Generalised
from regreport.models.generalised_assembly import GeneralisedModel
from regreport.models.marginal_effects import marginal_effects
from regreport.numerics.families import DISTRIBUTIONS, LINKS, Family
from regreport.options import FAMILY, VARIANCE
from regreport.results.frames import records_frame
from regreport.results.generalised import DevianceRow
from regreport.results.inference import Estimate, Vcov
from regreport.sources.reading import one_or_several

if TYPE_CHECKING:
    import pandas as pd

    from regreport.api.data import Data

_VARIANCES = dict(
    zip(
        VARIANCE.choices,
        ["gaussian", "binomial", "poisson", "Gamma", "inverse.gaussian"],
        strict=True,
    )
)


class GlmFit(Fit):
    """A generalised linear model. Coefficients, means and contrasts are on the link's scale."""

    _model: GeneralisedModel

    @property
    def event(self) -> str | None:
        """The level of a two-level response whose probability is modelled."""
        classes = self._model.fit.design.classes
        return classes[1] if classes else None

    @property
    def details(self) -> Any:
        """Convergence, separation, dispersion, the ROC curve and the confusion matrix."""
        return self._featured.generalised

    def anova(self, type: Literal[1, 2] = 1) -> pd.DataFrame:
        """Type 1 is the sequential analysis of deviance. Type 2 has Wald tests, as F."""
        if type == 1:
            return records_frame(self._model.fit.deviance_table(), DevianceRow)
        return super().anova(type).iloc[:-1][["df", "statistic", "p_value"]]

    def marginal_effects(self) -> pd.DataFrame:
        """The average change in the mean response for a unit of each number, or for each level."""
        return records_frame(marginal_effects(self._model.fit)[0], Estimate)

    def predict(
        self,
        data: Data,
        *,
        interval: Any = None,
        scale: Scale = "response",
        to: AnyPath | None = None,
        **reading: Unpack[DataOptions],
    ) -> Any:
        """The mean or probability as `fitted` and, for a two-level response, its `class`."""
        if interval is not None:
            require_choice("interval", interval, ["confidence"])
        require_choice("scale", scale, ["response", "link"])
        predictor = self._model.predictor(scale)
        classes, threshold = self._model.fit.design.classes, self._model.threshold

        def with_class(table: Table) -> Table:
            if not classes or scale != "response":
                return table
            called = np.array(classes, object)[at_least(table["fitted"], threshold).astype(int)]
            return table | {"class": np.where(np.isnan(table["fitted"]), np.array(None), called)}

        return self._predict(data, reading, to, interval, predictor, with_class)


@repeatable
def glm(
    formula: str,
    data: Data,
    *,
    family: str = "gaussian",
    link: str | None = None,
    variance: str | None = None,
    event: Any = None,
    trials: str | None = None,
    threshold: float = 0.5,
    method: Literal["ml", "firth"] = "ml",
    level: float = 0.95,
    vcov: Vcov | None = None,
    cluster: str | None = None,
    time: str | None = None,
    lags: int | None = None,
    hypotheses: Iterable[str] = (),
    weights: str | None = None,
    frequencies: str | None = None,
    id: str | None = None,
    functions: UserFunctions | None = None,
    **reading: Unpack[DataOptions],
) -> GlmFit:
    """Fit a generalised linear model, with R's names for the `family` and its `link`.

    A binomial response has two levels, of which one is the `event`; or it counts successes among
    `trials`; or it is `cbind(successes, failures)`.
    """
    chosen = _family(family, link, variance)
    require_choice("method", method, ["ml", "firth"])
    is_logit = (chosen.name, chosen.link_name) == ("binomial", "logit")
    if method == "firth" and not is_logit:
        raise UsageError("method='firth' is for the binomial family with the logit link.")
    if chosen.base != "binomial" and (event is not None or trials is not None or threshold != 0.5):
        raise UsageError("event, trials and threshold are for the binomial families.")
    level, threshold = arguments.level(level), arguments.positive("threshold", threshold, most=1)
    roles = arguments.roles(
        id, weights, frequencies, cluster, time, arguments.column("trials", trials)
    )
    errors = arguments.errors(vcov, lags, roles)
    binomial = (
        Binomial(event, trials, shares=bool(weights) or chosen.is_quasi)
        if chosen.base == "binomial"
        else None
    )
    parsed = arguments.with_response(formula)
    design = open_design(
        parsed, data, reading, functions, roles, is_linear=False, binomial=binomial
    )
    fit = Generalised.of(design, chosen, method == "firth", level, errors)
    kind = "logit" if is_logit else "glm"
    return GlmFit(GeneralisedModel(fit, kind, threshold, one_or_several(hypotheses)))


def logit(
    formula: str,
    data: Data,
    *,
    event: Any = None,
    trials: str | None = None,
    threshold: float = 0.5,
    method: Literal["ml", "firth"] = "ml",
    level: float = 0.95,
    vcov: Vcov | None = None,
    cluster: str | None = None,
    time: str | None = None,
    lags: int | None = None,
    hypotheses: Iterable[str] = (),
    weights: str | None = None,
    frequencies: str | None = None,
    id: str | None = None,
    functions: UserFunctions | None = None,
    **reading: Unpack[DataOptions],
) -> GlmFit:
    """Fit a logistic regression. The event is 1, true or yes, unless `event` names one."""
    return glm(
        formula, data, family="binomial", event=event, trials=trials, threshold=threshold,
        method=method, level=level, vcov=vcov, cluster=cluster, time=time, lags=lags,
        hypotheses=hypotheses, weights=weights, frequencies=frequencies, id=id, functions=functions,
        **reading,
    )  # fmt: skip


def _family(name: str, link: str | None, variance: str | None) -> Family:
    spellings = {choice.lower(): choice for choice in FAMILY.choices}
    name = spellings.get(str(name).lower().replace("_", "."), name)
    require_choice("family", name, FAMILY.choices)
    if name != "quasi" and variance is not None:
        raise UsageError("variance is for family='quasi'.")
    base, links = name.removeprefix("quasi"), tuple(LINKS)
    if name == "quasi":
        require_choice("variance", variance or "constant", _VARIANCES)
        base = _VARIANCES[variance or "constant"]
    else:
        links = DISTRIBUTIONS[base].links
    require_choice(f"The link of {name}", link or links[0], links)
    return Family(name, base, link or links[0])
