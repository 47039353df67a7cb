"""The colours of every format. Okabe and Ito's hues suit colour-blind readers."""

BLUE = "#0072b2"
VERMILION = "#d55e00"
SERIES = [BLUE, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#000000", "#8c7a00", "#882255"]
INK = "#1b1f24"
MUTED = "#59636e"
RULE = "#c9d1d9"
ACCENT = "#1f4e79"
WASH = "#f4f6f8"
TONES = {"passed": "#00664b", "note": ACCENT, "warning": "#8a5a00", "problem": "#a33a00"}

# Dark text stays readable on a fill no stronger than this.
_STRONGEST_TINT = 0.55


def tint(value: float, strongest: float = _STRONGEST_TINT) -> str:
    """White at 0, towards blue at 1 and towards vermilion at −1."""
    target = bytes.fromhex((BLUE if value >= 0 else VERMILION)[1:])
    share = min(abs(value), 1.0) * strongest
    return "#" + bytes(round(255 + (channel - 255) * share) for channel in target).hex()
