"""Which of several models does best, and how far they can be compared."""

from collections.abc import Sequence

from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.inference import Comparison
from regreport.results.model import Model
from regreport.sections.phrases import listed


def _best_predictor(models: list[Model]) -> Text:
    """Penalised models have no AIC to be ranked by."""
    ranked = sorted(filter(_cv_error, models), key=_cv_error)
    if len(ranked) < 2 or not any(model.penalisation for model in models):
        return ()
    best, second = ranked[:2]
    verdict = say(
        _(
            "{best} has the lowest cross-validated MSE: {least}, against {error} for {next}. "
            "Tuning a penalty on the same rows flatters its error a little."
        ),
        best=best.name,
        next=second.name,
        least=Number(_cv_error(best), digits=3),
        error=Number(_cv_error(second), digits=3),
    )
    doubts = []
    if _cv_error(second) - _cv_error(best) < max(map(_cv_standard_error, (best, second))):
        doubts.append(_("The gap is under one standard error, so neither is clearly better."))
    if best.statistics.loocv_mse and not second.statistics.loocv_mse:
        doubts.append(_("The first leaves out one row at a time, which favours it over folds."))
    return join([verdict, *doubts])


def _cv_error(model: Model) -> float:
    return model.statistics.held_out_mse


def _cv_standard_error(model: Model) -> float:
    """At the penalty of the path that is nearest to the fit's, or 0 if there are no folds."""
    if not (chosen := model.penalisation) or not (errors := chosen.path.cv_std_error):
        return 0.0
    gaps = (abs(penalty - chosen.penalty) for penalty in chosen.path.penalties)
    return min(zip(gaps, errors, strict=True))[1]


def shared_references(models: Sequence[Model]) -> dict[str, str] | None:
    """Each factor's reference level, if the models agree on them."""
    pairs = dict.fromkeys(pair for m in models for t in m.terms for pair in t.references.items())
    levels = dict(pairs.keys())
    return levels if len(levels) == len(pairs) else None


def remarks(models: list[Model], comparison: Comparison) -> Text:
    sentences: list[Textual] = []
    if not comparison.same_rows:
        counts = listed([say(_("{name}: {n}"), name=model.name, n=model.n_obs) for model in models])
        sentences.append(
            say(
                _(
                    "The models were fitted to different rows ({counts}), or in a different order, "
                    "so their estimates and measures of fit may differ for that reason alone. They "
                    "are not ranked by AIC, and no F test crosses different rows. Refit them on "
                    "their common rows to compare them."
                ),
                counts=counts,
            )
        )
    elif comparison.refitted:
        sentences.append(
            say(
                _("All were fitted to the {n} rows of {total} that every model can use."),
                n=models[0].data.n_used,
                total=models[0].data.n_read,
            )
        )
    ranked = sorted(
        (aic, model.name)
        for aic, model in zip(comparison.aic, models, strict=True)
        if aic is not None
    )
    if comparison.same_rows and not comparison.same_response:
        sentences.append(
            _("The responses or offsets differ, so R² and residual SDs are not compared.")
        )
        if len(ranked) > 1:
            sentences.append(_("AIC and BIC are all on the scale of the untransformed response."))
    if len(ranked) > 1:
        gap = ranked[1][0] - ranked[0][0]
        template = (
            _("{best} has the lowest AIC, {gap} below {next}.")
            if gap >= 2
            else _(
                "{best} has the lowest AIC, {gap} below {next}; a gap under 2 is no real "
                "difference."
            )
        )
        sentences.append(
            say(template, best=ranked[0][1], next=ranked[1][1], gap=Number(gap, "criterion"))
        )
    if comparison.same_rows and comparison.same_response:
        sentences.append(_best_predictor(models))
    if shared_references(models) is None:
        sentences.append(
            _(
                "A factor has different reference levels in these models, so its rows do not "
                "compare."
            )
        )
    return join(sentences)
