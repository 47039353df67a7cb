"""Which terms show a clear association, by their type II tests."""

from collections import Counter
from collections.abc import Collection, Sequence

from regreport.document.text import Text, say
from regreport.language import _
from regreport.results.estimates import Term
from regreport.results.model import Model
from regreport.sections.names import Names
from regreport.sections.phrases import is_clear, listed


def unquotable(model: Model) -> set[str]:
    """Columns whose coefficients stand for each other, or whose errors rest on too few clusters."""
    exact = (d for d in model.collinearity.dependencies if d.exact)
    return _thin(model) | {name for d in exact for name in (d.column, *d.weights)}


def untested(model: Model) -> set[str]:
    """Terms whose tests the clusters are too few for."""
    thin, found = _thin(model), (f for f in model.findings if f.code == "few_clusters")
    wide = {name for finding in found for name in finding.values.get("wide_tests", [])}
    return wide | {term.name for term in model.terms if not thin.isdisjoint(term.columns)}


def _thin(model: Model) -> set[str]:
    return {name for f in model.findings if f.code == "few_clusters" for name in f.terms}


def verdicts(model: Model, terms: Sequence[Term], told: Collection[str]) -> list[Text]:
    """On all but the terms that earlier sentences have `told` of."""
    names = Names(model)
    skipped = {*told, *untested(model)}
    tests = (t for t in model.term_tests if t.p_value is not None and t.term not in skipped)
    clear = {test.term: is_clear(model, test.p_value) for test in tests}
    terms = [t for t in terms if t.name in clear]
    products = [term for term in terms if term.kind == "interaction"]
    margins = _Margins(model)
    # In g/x, the test of g does not allow for x, which enters only in a term that contains g.
    nesting = (t for t in model.terms if t.kind == "interaction" and margins.lacking(t))
    unadjusted = {name for term in nesting for name in term.inputs}
    interactions = [t for t in products if margins.are_whole(t) and not unadjusted >= {*t.inputs}]
    # That one power of several, or one part of a clear product, is unclear settles nothing.
    uses = Counter(n for term in model.terms if term.kind != "interaction" for n in term.inputs)
    alike = Counter(frozenset(term.inputs) for term in model.terms)
    unsettled = {name for term in products if clear[term.name] for name in term.inputs}
    unsettled |= {name for name, count in uses.items() if count > 1}
    # Nor does a straight line where a check finds a curve, or what is left of an aliased term.
    partial = unquotable(model)
    partial.update(*(f.terms for f in model.findings if f.code == "nonlinearity"))
    unsettled.update(*(t.inputs for t in model.terms if not partial.isdisjoint(t.columns)))

    def subject(term: Term) -> str:
        is_curve = term.kind in ("basis", "powers") or uses[term.inputs[0]] > 1
        return term.inputs[0] if is_curve and len(term.inputs) == 1 else names.term(term.name)

    single = [t for t in terms if t.kind != "interaction" and unadjusted.isdisjoint(t.inputs)]
    # As x in g/x, which has no term of its own.
    lacking = (margins.lacking(t) for t in products if clear[t.name])
    nested = (own[0] for own in lacking if len(own) == 1)
    found = list(dict.fromkeys([*(subject(t) for t in single if clear[t.name]), *nested]))
    absent = [subject(t) for t in single if not clear[t.name] and not unsettled & {*t.inputs}]
    is_adjusted = len(model.terms) > 1
    groups = [
        (_found(is_adjusted, bool(told)), found),
        (_absent(is_adjusted, bool(found)), absent),
        (
            _("There is clear evidence of interaction: {x}."),
            [names.term(term.name) for term in interactions if clear[term.name]],
        ),
        (
            _("There is no clear evidence of interaction: {x}."),
            [
                names.term(term.name)
                for term in interactions
                if not clear[term.name] and alike[frozenset(term.inputs)] == 1
            ],
        ),
    ]
    return [say(template, x=listed(named)) for template, named in groups if named]


class _Margins:
    """The lower terms within a product. x or a spline of it is one of g:x, but x² is not."""

    def __init__(self, model: Model) -> None:
        powers = {c.name: max(part.power for part in c.parts) for c in model.columns}
        self._powers = {term.name: powers[term.columns[0]] for term in model.terms}
        self._present = {(frozenset(t.inputs), self._powers[t.name]) for t in model.terms}

    def _has(self, product: Term, inputs: set[str]) -> bool:
        powers = range(1, self._powers[product.name] + 1)
        return any((frozenset(inputs), power) in self._present for power in powers)

    def are_whole(self, product: Term) -> bool:
        """Without the terms one order lower, a product's test is also one of those."""
        return all(self._has(product, {*product.inputs} - {name}) for name in product.inputs)

    def lacking(self, product: Term) -> list[str]:
        """Its inputs that have no term of their own."""
        return [name for name in product.inputs if not self._has(product, {name})]


def _found(is_adjusted: bool, follows_others: bool) -> str:
    if not is_adjusted:
        return _("The data show a clear association with {x}.")
    if follows_others:
        return _(
            "Allowing for the other predictors, the data also show a clear association with {x}."
        )
    return _("Allowing for the other predictors, the data show a clear association with {x}.")


def _absent(is_adjusted: bool, follows_found: bool) -> str:
    if follows_found:
        return _("They show no clear association with {x}.")
    if is_adjusted:
        return _("Allowing for the other predictors, the data show no clear association with {x}.")
    return _("The data show no clear association with {x}.")
