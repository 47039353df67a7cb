"""Text and equations as LaTeX that needs no package."""

import re
import unicodedata

from regreport.document.maths import Math

_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "  # noqa: SIM905
        "tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        strict=True,
    )
)
_SYMBOLS = {
    "−": "-", "×": r"\times", "√": r"\surd", "≈": r"\approx", "∞": r"\infty", "≤": r"\leq",
    "≥": r"\geq", "<": "<", ">": ">", "|": "|",
}  # fmt: skip
_IN_MATHS = {"∑": r"\sum", "⊤": r"\top", "·": r"\cdot", **_SYMBOLS} | {
    k: f"\\{v}" for k, v in _GREEK.items()
}
_IN_TEXT = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    # After the end of a row or an \item, these would be read as its options.
    **{mark: f"{{{mark}}}" for mark in "[]*"},
    **{mark: f"${name}$" for mark, name in _SYMBOLS.items()},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    '"': r"\textquotedbl{}", "`": r"\textasciigrave{}", "℃": "°C", "\xa0": "~", "\u202f": r"\,",
}  # fmt: skip
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789−")
_SPECIAL = re.compile(
    "(?P<raised>[⁰¹²³⁴-⁹⁻]+)|(?P<lowered>[₀-₉]+)"
    f"|(?P<greek>(?<![Ά-ώ])[{''.join(_GREEK)}](?![Ά-ώ]))"
    "|(?P<doubled>[-,'])(?=(?P=doubled))"
    f"|[{re.escape(''.join(_IN_TEXT))}]"
)
_LONG_WORD = re.compile(r"([!-~]{24,})")
_BREAK_EVERY = 6
_BEYOND_PDFTEX = re.compile("[^\0-\u017f–—‘’“”†…€\u2e80-\u9fff\uff00-\uffef]")
_CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")


def escaped(value: object) -> str:
    """A long name with no spaces may break anywhere, rather than run off the page."""
    parts = _LONG_WORD.split(str(value))
    return "".join(
        r"\allowbreak{}".join(
            _escaped(part[k : k + _BREAK_EVERY]) for k in range(0, len(part), _BREAK_EVERY)
        )
        if place % 2
        else _escaped(part)
        for place, part in enumerate(parts)
    )


def scripts(source: str) -> set[str]:
    """Those in it that need XeTeX."""
    return {
        name
        for name, found in (("chinese", _CHINESE), ("other", _BEYOND_PDFTEX))
        if found.search(source)
    }


def formula(node: Math) -> str:
    parts = [*map(formula, node.parts)]
    match node.kind:
        case "row":
            return " ".join(parts)
        case "sub" | "sup":
            base = parts[0] if node.parts[0].kind == "operator" else f"{{{parts[0]}}}"
            return f"{base}{'_' if node.kind == 'sub' else '^'}{{{parts[1]}}}"
        case "hat":
            return rf"\hat{{{parts[0]}}}"
        case "norm":
            return rf"\Vert {parts[0]} \Vert"
        case "fraction":
            return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
        case "word":
            return rf"\mathop{{\mathrm{{{node.text}}}}}\nolimits"
        case _:
            return _IN_MATHS.get(node.text, node.text)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(_replacement, text)


def _replacement(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "raised":
            return rf"\textsuperscript{{{_escaped(found[0].translate(_RAISED))}}}"
        case "lowered":
            return rf"\textsubscript{{{unicodedata.normalize('NFKC', found[0])}}}"
        case "greek":
            return f"${_IN_MATHS[found[0]]}$"
        case "doubled":  # Two would join into a dash or a quotation mark.
            return found[0] + r"\kern0pt{}"
        case _:
            return _IN_TEXT[found[0]]
