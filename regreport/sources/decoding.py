"""Bytes in any usual encoding as UTF-8."""

import codecs
import re

import chardet

from regreport.errors import DataError

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
# One for each script: a table has too few letters to tell the many Latin code pages apart.
# With the fewest bytes beyond ASCII that its words have in a row.
_CODE_PAGES = {"cp1252": 1, "gb18030": 2, "cp932": 2, "cp949": 2, "cp1251": 3}
_SAMPLE_BYTES = 200_000


def encoding_of(content: bytes, name: str) -> str:
    run = max(map(len, re.findall(rb"[\x80-\xff]+", content[:_SAMPLE_BYTES])), default=1)
    possible = _UNICODE + [page for page, least in _CODE_PAGES.items() if run >= least]
    if encoding := chardet.detect(content, include_encodings=possible)["encoding"]:
        # Only the start is examined, and a code page would garble any UTF-8 that follows.
        return codecs.lookup(encoding).name.replace("ascii", "utf-8")
    raise DataError(
        f"{name} is not text, or any other kind of table that can be read. Save it as CSV."
    )


def as_utf8(content: bytes, name: str, encoding: str | None = None) -> tuple[bytes, str]:
    """With no byte-order mark, and with the name of the encoding that it had."""
    encoding = encoding or encoding_of(content, name)
    if not encoding.startswith("utf-8"):
        try:
            content = content.decode(encoding).encode()
        except UnicodeError as error:
            raise undecodable(name, encoding, error) from None
    return content.removeprefix(codecs.BOM_UTF8), encoding.removesuffix("-sig")


def undecodable(name: str, encoding: str, error: UnicodeError) -> DataError:
    return DataError(
        f"{name} is not all in the encoding {encoding} ({error}). Give the right one as encoding, "
        "or save it as UTF-8."
    )
