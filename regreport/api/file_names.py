"""Groups' values as the names of files, on any system."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection

INDEX = "index"
_SAFE = re.compile(r"\w([\w .-]*\w)?")
_RESERVED = re.compile(rf"({INDEX}|con|prn|aux|nul|com.|lpt.)( *\..*)?")
_MOST_BYTES = 100


def file_names(values: Collection[str]) -> dict[str, str]:
    """A value is its own name if that is safe and stands alone, whatever the case.

    Any other ends in a mark that no such name has, and a hash of the value.
    """
    alike = Counter(map(_folded, values))

    def name(value: str) -> str:
        is_safe = _SAFE.fullmatch(value) and len(value.encode(errors="replace")) <= _MOST_BYTES
        if is_safe and alike[_folded(value)] == 1 and not _RESERVED.fullmatch(_folded(value)):
            return value
        digest = hashlib.sha256(value.encode(errors="surrogatepass")).hexdigest()[:12]
        stem = re.sub(r"\W+", "-", value)[:24].strip("-") or "group"
        return f"{stem}+{digest}"

    return {value: name(value) for value in values}


def _folded(value: str) -> str:
    return unicodedata.normalize("NFKD", value.upper().casefold())
